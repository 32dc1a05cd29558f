/** A figure as a file that stands alone: always in the light theme, on white. */

import { download } from "../dom";
import { gettext } from "../language";
import { INK, MUTED, PAPER, standalone } from "./colors";
import { toCsv } from "./csv";
import { isolated, mapLabels, plain } from "./labels";
import { element } from "./skeleton";
import type { Figure, FigureSpec } from "./spec";
import { svgElement } from "./svg";
import { round } from "./view";

type Source = { figure: Figure; body: HTMLElement };

const BORDER = 12;
const PNG_SCALE = 3;

/** The lines into which the browser has broken a text node, and where each lies. */
function linesOf(node: Node): { text: string; box: DOMRect }[] {
  const range = document.createRange();
  const lines: { text: string; box: DOMRect }[] = [];
  let offset = 0;
  for (const letter of node.textContent ?? "") {
    range.setStart(node, offset);
    offset += letter.length;
    range.setEnd(node, offset);
    const box = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && box.top < line.box.top + line.box.height / 2) {
      line.text += letter;
      if (box.width) line.box.x = Math.min(line.box.x, box.x); // Text may run from right to left.
    } else if (letter.trim()) lines.push({ text: letter, box });
  }
  return lines;
}

function copyDrawing(drawing: Element): Element {
  const copy = drawing.cloneNode(true) as Element;
  const canvases = drawing.querySelectorAll("canvas");
  copy.querySelectorAll("foreignObject").forEach((holder, i) => {
    const image = svgElement(document, "image", {
      preserveAspectRatio: "none",
      style: "image-rendering:optimizeSpeed;image-rendering:pixelated",
    });
    for (const { name, value } of holder.attributes) image.setAttribute(name, value);
    image.setAttributeNS(
      "http://www.w3.org/1999/xlink",
      "xlink:href",
      canvases[i]?.toDataURL() ?? "",
    );
    holder.replaceWith(image);
  });
  copy.removeAttribute("aria-hidden");
  return copy;
}

export function toSvg({ figure, body }: { figure: FigureSpec; body: HTMLElement }) {
  const outer = body.getBoundingClientRect();
  const [width, height] = [
    Math.ceil(outer.width + 2 * BORDER),
    Math.ceil(outer.height + 2 * BORDER),
  ];
  const corner = ({ left, top }: DOMRect, down = 0) => ({
    x: round(left - outer.left + BORDER),
    y: round(top - outer.top + BORDER + down),
  });
  const svg = svgElement(document, "svg", {
    ...{ width, height, viewBox: `0 0 ${width} ${height}`, "font-size": 12 },
    "font-family": getComputedStyle(body).fontFamily,
  });
  const description = svgElement(document, "desc");
  description.append(figure.panels.flatMap((panel) => panel.summary).join(" "));
  svg.append(description, svgElement(document, "rect", { width, height, fill: PAPER }));

  for (const drawing of body.querySelectorAll(".figure-frame > svg, li > svg")) {
    const copy = copyDrawing(drawing);
    const place = { ...corner(drawing.getBoundingClientRect()), overflow: "visible" };
    for (const [name, value] of Object.entries(place)) copy.setAttribute(name, String(value));
    svg.append(copy);
  }
  for (const words of body.querySelectorAll(".figure-words")) {
    const { fontSize, fontWeight } = getComputedStyle(words);
    const fill = words.matches(".figure-x, .figure-y") ? MUTED : INK;
    const texts = [...words.childNodes].filter((node) => node instanceof Text);
    for (const formula of words.children) {
      const box = formula.getBoundingClientRect();
      const place = { ...corner(box), width: round(box.width), height: round(box.height) };
      const viewBox = formula.getAttribute("viewBox") ?? "";
      const copy = svgElement(document, "svg", { ...place, viewBox, fill, overflow: "visible" });
      copy.append(...formula.cloneNode(true).childNodes);
      svg.append(copy);
    }
    for (const { text, box } of texts.flatMap(linesOf)) {
      const style = { "font-size": fontSize, "font-weight": fontWeight, fill };
      const line = svgElement(document, "text", { ...corner(box, 0.8 * box.height), ...style });
      line.append(isolated(text));
      svg.append(line);
    }
  }
  for (const name of ["fill", "stroke"]) {
    for (const node of svg.querySelectorAll(`[${name}]`)) {
      node.setAttribute(name, standalone(node.getAttribute(name) ?? ""));
    }
  }
  const markup = new XMLSerializer().serializeToString(svg);
  return { blob: new Blob([markup], { type: "image/svg+xml" }), width, height };
}

async function toPng(source: Source): Promise<Blob> {
  const { blob, width, height } = toSvg(source);
  const image = new Image();
  image.src = URL.createObjectURL(blob);
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * width, PNG_SCALE * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

const FORMATS: Record<string, (source: Source) => Blob | Promise<Blob>> = {
  SVG: (source) => toSvg(source).blob,
  PNG: toPng,
  CSV: ({ figure }) => toCsv(mapLabels(figure, plain)),
};

function fileName({ title, panels: [first] }: Figure): string {
  const words = plain(title || first?.title || first?.y.label || "").match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join("-").toLowerCase()].slice(0, 50).join("") || "figure";
}

/** Buttons that save whichever figure is current when they are pressed. */
export function downloadButtons(current: () => Source): HTMLElement {
  const buttons = Object.entries(FORMATS).map(([format, make]) => {
    const button = element(document, "button", "", format);
    button.setAttribute("type", "button");
    button.setAttribute("aria-label", gettext("Download {format}", { format }));
    button.addEventListener("click", async () => {
      const source = current();
      download(`${fileName(source.figure)}.${format.toLowerCase()}`, await make(source));
    });
    return button;
  });
  return element(document, "div", "figure-downloads", ...buttons);
}
