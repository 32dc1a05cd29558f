/** Typeset the formulas in a figure. This brings KaTeX and its fonts, so it loads only for them. */

import { max } from "d3";
import { ParseError, renderToString } from "katex";
import { gettext } from "../language";
import { END, FORMULA, isRightToLeft, mapLabels, PLAIN, START } from "./labels";
import { toPlainText } from "./linear";
import type { Figure } from "./spec";
import { svgElement } from "./svg";
import { type Box, boxOf, type Canvas, EM, ems, pageText, row } from "./tex-boxes";

/** `above` and `below` are measured from the baseline. */
type Formula = Box & { above: number; below: number; plain: string };

/** KaTeX's letters are small beside a sans-serif of the same size. */
const SIZE = 1.18 * EM;
/** What matplotlib's TeX has and KaTeX's lacks. */
const MACROS = {
  "\\mathdefault": "\\mathsf",
  "\\mathregular": "\\mathsf",
  "\\mathbfit": "\\boldsymbol",
  "\\/": "\\,",
};
const MOST_KEPT = 500;

/** Under a slider most formulas stay as they were. */
const kept = new Map<string, Formula>();

function formulaOf(tex: string, document: Document): Formula {
  const formula = kept.get(tex) ?? setWithKatex(tex, document);
  if (kept.size > MOST_KEPT) kept.clear();
  kept.set(tex, formula);
  return formula;
}

function setWithKatex(tex: string, document: Document): Formula {
  const holder = document.createElement("div");
  const uncommented = tex.replace(/(?<!\\)%/g, "\\%");
  holder.innerHTML = renderToString(uncommented, {
    strict: "ignore",
    macros: { ...MACROS },
    maxSize: 20,
  });
  const struts = [...holder.querySelectorAll(".katex-base > .katex-strut")];
  const depth = (strut: Element) => -ems(strut, "vertical-align");
  const html = holder.querySelector(".katex-html") as Element;
  return {
    ...boxOf(html, { font: "mathrm", size: SIZE, align: 0 }),
    above: SIZE * (max(struts, (strut) => ems(strut, "height") - depth(strut)) ?? 0),
    below: SIZE * (max(struts, depth) ?? 0),
    plain: toPlainText(holder.querySelector("math") as Element),
  };
}

/** Add a plain version to each formula. One that cannot be read is shown as typed, with the reason. */
export function withPlainFormulas(figure: Figure, document: Document): Figure {
  const explain = (_: string, tex: string) => {
    try {
      return START + tex + PLAIN + formulaOf(tex, document).plain + END;
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      return gettext("{formula} (cannot be typeset: {reason})", {
        formula: `$${tex}$`,
        reason: error.rawMessage,
      });
    }
  };
  return mapLabels(figure, (label) => label.replace(FORMULA, explain));
}

/** The words and the formulas of a label, in turn. */
function partsOf(label: string, document: Document): (string | Formula)[] {
  return label.split(FORMULA).flatMap((part, i): (string | Formula)[] => {
    if (i % 3 === 1) return [formulaOf(part, document)];
    return i % 3 === 0 && part ? [part] : [];
  });
}

function drawn(box: Box, x: number, y: number, document: Document): Element[] {
  const canvas: Canvas = { document, path: "", others: [] };
  box.draw(canvas, x, y, 0);
  return [...canvas.others, svgElement(document, "path", { d: canvas.path })];
}

/** A formula as an inline element of HTML text. */
function inline(formula: Formula, document: Document): Element {
  const [width, above, below] = [formula.width, formula.above, formula.below].map((length) =>
    Math.max(1, Math.ceil(length)),
  ) as [number, number, number];
  const svg = svgElement(document, "svg", {
    ...{
      class: "figure-formula",
      role: "img",
      "aria-label": formula.plain.trim() || gettext("an empty formula"),
    },
    ...{ viewBox: `0 ${-above} ${width} ${above + below}`, fill: "currentColor" },
    // Outlines have no hinting, and without this their hairlines would fade.
    ...{ stroke: "currentColor", "stroke-width": EM / 70 },
    style: `width:${width / EM}em;vertical-align:${-below / EM}em`,
  });
  svg.append(...drawn(formula, 0, 0, document));
  return svg;
}

/** The value that a text has for an attribute, or takes from a group around it. */
function inherited(text: Element, name: string): string | undefined {
  return text.closest(`[${name}]`)?.getAttribute(name) ?? undefined;
}

/** A drawing to take the place of an SVG text, which has a tspan a line if it has several. */
function inPlaceOf(text: Element, document: Document): Element {
  const size = Number(inherited(text, "font-size") ?? 12);
  const anchor = { start: 0, end: 1 }[inherited(text, "text-anchor") ?? ""] ?? 0.5;
  const scaled = svgElement(document, "g", {
    class: "figure-formula",
    transform: `scale(${size / EM})`,
    "stroke-width": (Number(inherited(text, "stroke-width") ?? 1) * EM) / size,
  });
  for (const line of text.children.length ? text.children : [text]) {
    const label = line.textContent?.replace(/^\u2067|\u200f\u2069$/g, "") ?? "";
    const parts = partsOf(label, document);
    if (isRightToLeft(label)) parts.reverse();
    const box = row(parts.map((part) => (typeof part === "string" ? pageText(part) : part)));
    const y = EM * Number.parseFloat(line.getAttribute("y") ?? "0");
    scaled.append(...drawn(box, -anchor * box.width, y, document));
  }
  const group = svgElement(document, "g");
  for (const { name, value } of text.attributes) if (name !== "y") group.setAttribute(name, value);
  group.append(scaled);
  return group;
}

/** Draw the formulas that still stand as text under `root`. */
export function typeset(root: Element): void {
  const document = root.ownerDocument;
  for (const node of root.querySelectorAll(".figure-words, text")) {
    const label = node.textContent ?? "";
    if (!label.includes(START)) continue;
    if (node.localName === "text") node.replaceWith(inPlaceOf(node, document));
    else {
      const parts = partsOf(label, document);
      node.replaceChildren(...parts.map((p) => (typeof p === "string" ? p : inline(p, document))));
    }
  }
}
