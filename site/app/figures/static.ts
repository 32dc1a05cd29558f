/** A figure as HTML, made at build time. It fits any width with no script. */

import { crc32, deflateSync } from "node:zlib";
import { drawPanel } from "./draw";
import { typeset, withPlainFormulas } from "./formulas";
import { layOut, type Width } from "./layout";
import { caption, element, skeleton } from "./skeleton";
import { at, type FigureSpec, unpack } from "./spec";
import { svgElement } from "./svg";
import type { Pixels, Surface } from "./view";

/** A path that keeps more vertices than this is noisy, and is rounded to whole pixels. */
const JAGGED = 500;

function png({ width, height, data }: Pixels): string {
  const chunk = (type: string, body: Uint8Array) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
    bytes.writeUInt32BE(body.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const stride = 4 * width;
  const lines = Buffer.alloc((stride + 1) * height);
  // A cloud of blended points keeps 32 levels a channel: the loss cannot be seen, and it packs well.
  const blended = data.some((value, i) => i % 4 === 3 && value % 255 > 0);
  for (let i = 0; i < data.length; i++) {
    const value = at(data, i);
    lines[i + Math.floor(i / stride) + 1] = blended ? (value & 0xf8) | (value >> 5) : value;
  }
  const file = Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(lines, { level: 9 })),
    chunk("IEND", new Uint8Array()),
  ]);
  return `data:image/png;base64,${file.toString("base64")}`;
}

/** A path of straight lines as small steps, which compress far better than positions. */
function relative(d: string): string {
  const vertices = [...d.matchAll(/([ML])(-?[\d.]+),(-?[\d.]+)(Z?)/g)];
  if (vertices.map((match) => match[0]).join("") !== d) return d;
  const scale = vertices.length > JAGGED ? 1 : 10;
  let [x, y] = [0, 0];
  const steps = vertices.map(([, command, toX, toY, close]) => {
    const [dx, dy] = [Math.round(Number(toX) * scale) - x, Math.round(Number(toY) * scale) - y];
    [x, y] = [x + dx, y + dy];
    return `${command === "M" ? "m" : " "}${dx / scale} ${dy / scale}${close && "z"}`;
  });
  return steps.join("").replaceAll(" -", "-");
}

/**
 * Make a drawing fit a frame of any size. Text and markers keep their own size at
 * places given in per cent; lines and areas stretch, and figures.css keeps their strokes even.
 */
function makeFluid(svg: SVGElement, document: Document): void {
  const [width, height] = [Number(svg.getAttribute("width")), Number(svg.getAttribute("height"))];
  const percent = (value: unknown, whole: number) =>
    `${Math.round((Number(value) / whole) * 1000) / 10}%`;
  const clip = svg.querySelector(".figure-data");
  for (const group of [...svg.children, ...(clip?.children ?? [])]) {
    if (group === clip) continue;
    const placed = group.querySelectorAll("circle, [transform]");
    if (!placed.length) {
      const viewBox = `0 0 ${width} ${height}`;
      const stretched = svgElement(document, "svg", { viewBox, preserveAspectRatio: "none" });
      group.replaceWith(stretched);
      stretched.append(group);
      for (const path of group.querySelectorAll("path")) {
        path.setAttribute("d", relative(path.getAttribute("d") ?? ""));
      }
    }
    const room = group.getAttribute("data-room")?.split(" ");
    for (const node of placed) {
      const moved = /^translate\((.+?),(.+?)\)(?: rotate\((.+)\))?$/.exec(
        node.getAttribute("transform") ?? "",
      );
      if (moved) {
        const x = percent(moved[1], width);
        const kept = room ? `clamp(${room[0]}px,${x},100% - ${room[1]}px)` : x;
        const turn = moved[3] ? ` rotate(${moved[3]}deg)` : "";
        node.setAttribute(
          "style",
          `transform:translate(${kept},${percent(moved[2], height)})${turn}`,
        );
        node.removeAttribute("transform");
      } else {
        node.setAttribute("cx", percent(node.getAttribute("cx"), width));
        node.setAttribute("cy", percent(node.getAttribute("cy"), height));
      }
    }
  }
  for (const name of ["viewBox", "preserveAspectRatio", "width", "height"])
    svg.removeAttribute(name);
}

export function renderStatic(spec: FigureSpec, document: Document): string {
  const figure = withPlainFormulas(unpack(spec), document);
  const surface: Surface = {
    document,
    density: 1,
    resolution: 1.25,
    picture: (pixels, box) =>
      svgElement(document, "image", { ...box, preserveAspectRatio: "none", href: png(pixels) }),
  };
  const { body, frames } = skeleton(document, figure, layOut(figure));
  for (const { frame, layout } of frames) {
    const alike = JSON.stringify(layout.wide.x) === JSON.stringify(layout.narrow.x);
    const widths: Width[] = alike ? ["wide"] : ["wide", "narrow"];
    for (const svg of drawPanel(layout, [layout.width, layout.height], widths, surface)) {
      makeFluid(svg, document);
      frame.append(svg);
    }
  }
  typeset(body);
  const root = element(document, "figure", "figure", body, caption(document, figure));
  // linkedom leaves ampersands in attributes as they are, where a browser would read entities.
  for (const name of ["aria-label", "data-label"]) {
    for (const node of root.querySelectorAll(`[${name}]`)) {
      node.setAttribute(name, (node.getAttribute(name) ?? "").replaceAll("&", "&amp;"));
    }
  }
  return root.outerHTML;
}
