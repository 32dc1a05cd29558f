/**
 * KaTeX's HTML as SVG. KaTeX has placed everything already, in inline styles, and this does the
 * little that katex.css leaves to a browser: so a formula has one known size, in the build too.
 */

import { max, sum } from "d3";
import { type FontName, fontFor, glyphOf } from "./glyphs";
import { isolated, textWidth } from "./labels";
import { svgElement } from "./svg";

/** The units of a drawing to one em of the text around it. */
export const EM = 200;

/** `draw` puts the box's baseline at y. A rule or a root stretches to the width `room`. */
export type Box = { width: number; draw(on: Canvas, x: number, y: number, room: number): void };
export type Canvas = { document: Document; path: string; others: Element[] };
type Style = { font: FontName; size: number; align: number };

/** KaTeX's sizes 1 to 11. */
const SIZES = [0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.44, 1.728, 2.074, 2.488];
const CENTRED = ".mfrac, .op-limits, .katex-accent, .col-align-c, .x-arrow, .mover, .munder";
const FLUSH_LEFT = ".msupsub, .svg-align, .col-align-l";
const FULL_WIDTH = ".frac-line, .overline-line, .underline-line, .hide-tail, .katex-stretchy";
/** The margins that katex.css gives, in ems. */
const MARGINS: Record<string, [number, number]> = {
  nulldelimiter: [0.12, 0],
  "katex-root": [0.2778, -0.5556],
  "x-arrow-pad": [0.5, 0.5],
};
/** Where the pieces of a long arrow or brace start, and their widths, as parts of the whole. */
const PIECES: Record<string, [number, number]> = {
  "halfarrow-left": [0, 0.502],
  "halfarrow-right": [0.498, 0.502],
  "brace-left": [0, 0.251],
  "brace-center": [0.25, 0.5],
  "brace-right": [0.749, 0.251],
};
/** Boxes with no width, and the part of their contents that hangs to the left. */
const OVERLAPS: Record<string, number> = {
  rlap: 0,
  clap: 0.5,
  llap: 1,
  "accent-body": 0,
};
/** A page's sans-serif fonts are about this much wider than KaTeX's. */
const WIDER = 1.08;
/** A thinner rule would fade on a coarse screen. */
const THINNEST = EM / 16;

/** An inline style of KaTeX's, in ems. */
export function ems(node: Element | null, property: string): number {
  const pattern = new RegExp(`(?:^|;)${property}:(-?[\\d.]+)em`);
  return Number(pattern.exec(node?.getAttribute("style") ?? "")?.[1] ?? 0);
}

function byClass<T>(table: Record<string, T>, node: Element): T | undefined {
  return Object.entries(table).find(([name]) => node.classList.contains(name))?.[1];
}

export function row(boxes: Box[]): Box {
  return {
    width: sum(boxes, (box) => box.width),
    draw(on, x, y, room) {
      for (const box of boxes) {
        box.draw(on, x, y, room);
        x += box.width;
      }
    },
  };
}

/** Text in the page's own font, held to an estimate of its width. */
export function pageText(text: string, size = EM): Box {
  const widthOf = (letter: string) =>
    WIDER * (glyphOf(letter, "textsf", size)?.width ?? textWidth(letter, size) / WIDER);
  const width = Math.round(sum(text, widthOf));
  return {
    width,
    draw(on, x, y) {
      const node = svgElement(on.document, "text", {
        ...{ x: Math.round(x), y: Math.round(y), "font-size": size, "text-anchor": "start" },
        ...{ textLength: width, lengthAdjust: "spacingAndGlyphs", style: "white-space:pre" },
      });
      node.append(isolated(text));
      if (text) on.others.push(node);
    },
  };
}

function letters(text: string, { font, size }: Style): Box {
  const boxes = [...text.replaceAll("\u200b", "")].map((letter): Box => {
    const glyph = glyphOf(letter, font, size);
    if (!glyph) return pageText(letter, size);
    return { width: glyph.width, draw: (on, x, y) => (on.path += glyph.path(x, y)) };
  });
  return row(boxes);
}

/** Things above one another. Each stands on a strut, and is raised by its `top`. */
function stack(node: Element, style: Style): Box {
  const levels = [...(node.querySelector(".vlist")?.children ?? [])].map((level) => ({
    box: boxOf(level, style),
    align:
      level.matches(FLUSH_LEFT) || level.lastElementChild?.matches(FULL_WIDTH) ? 0 : style.align,
    down: ems(level.firstElementChild, "height") * style.size,
  }));
  const width = max(levels, ({ box }) => box.width) ?? 0;
  return {
    width,
    draw(on, x, y) {
      for (const { box, align, down } of levels) {
        box.draw(on, x + align * (width - box.width), y + down, width);
      }
    },
  };
}

function rule(thickness: number): Box {
  const height = Math.round(Math.max(thickness, THINNEST));
  return {
    width: 0,
    draw(on, x, y, room) {
      const top = y - (thickness + height) / 2;
      on.path += `M${Math.round(x)} ${Math.round(top)}h${Math.round(room)}v${height}h${-Math.round(room)}z`;
    },
  };
}

/** A root, a wide accent or a tall bracket, which KaTeX gives as an SVG that its span crops. */
function picture(svg: Element, holder: Element, size: number): Box {
  const [start, part] = byClass(PIECES, holder) ?? [0, 1];
  const height = Math.round(ems(holder, "height") * size);
  const own = ems(holder, "width") * size;
  return {
    width: own,
    draw(on, x, y, room) {
      const copy = svgElement(on.document, "svg", {
        ...{ x: Math.round(x + start * room), y: Math.round(y - height), height },
        width: Math.round(own || part * room),
        viewBox: svg.getAttribute("viewBox") ?? undefined,
        preserveAspectRatio: svg.getAttribute("preserveAspectRatio") ?? undefined,
        style: "overflow:hidden;stroke:none",
      });
      for (const path of svg.querySelectorAll("path")) {
        copy.append(svgElement(on.document, "path", { d: path.getAttribute("d") ?? "" }));
      }
      on.others.push(copy);
    },
  };
}

function styleOf(node: Element, outer: Style): Style {
  const [, from, to] = /reset-size(\d+) size(\d+)/.exec(node.className) ?? [];
  const scale = (SIZES[Number(to) - 1] ?? 1) / (SIZES[Number(from) - 1] ?? 1);
  let { align } = outer;
  if (node.matches(CENTRED)) align = 0.5;
  else if (node.matches(FLUSH_LEFT)) align = 0;
  else if (node.matches(".col-align-r")) align = 1;
  return { font: fontFor(node.classList) ?? outer.font, size: outer.size * scale, align };
}

function contentOf(node: Element, style: Style): Box {
  const { size } = style;
  const first = node.firstElementChild;
  const thickness = ems(node, "border-bottom-width");
  if (node.matches(".vlist-t")) return stack(node, style);
  if (first?.localName === "svg") return picture(first, node, size);
  if (thickness) return rule(thickness * size);
  const inner = [...node.childNodes].map((child) =>
    child.nodeType === child.TEXT_NODE
      ? letters(child.textContent ?? "", style)
      : boxOf(child as Element, style),
  );
  return row(inner);
}

export function boxOf(node: Element, outer: Style): Box {
  const style = styleOf(node, outer);
  const length = (property: string) => ems(node, property) * style.size;
  const content = contentOf(node, style);
  const [left = 0, right = 0] = byClass(MARGINS, node)?.map((side) => side * style.size) ?? [];
  const before = left + length("margin-left") + length("padding-left");
  const after = right + length("margin-right");
  const hanging = byClass(OVERLAPS, node);
  const width = hanging === undefined ? length("width") || content.width : 0;
  const isHidden = node.getAttribute("style")?.includes("color:transparent");
  return {
    width: before + width + after,
    draw(on, x, y, room) {
      const along = before + length("left") - (hanging ?? 0) * content.width;
      if (!isHidden) content.draw(on, x + along, y + length("top"), room - before - after);
    },
  };
}
