/** The HTML around the drawings: titles, legends, axis labels and the summary. */

import { gettext, ngettext } from "../language";
import { levelColors, paint, smoothShader } from "./colors";
import type { Layout, PanelLayout } from "./layout";
import { radiusOf, shapeOf } from "./markers";
import type { Figure, Mark, Panel } from "./spec";
import { type Attributes, strokeAttributes, svgElement } from "./svg";
import { round } from "./view";

const MAX_LEGEND = 24;

export function element(
  document: Document,
  tag: string,
  className: string,
  ...children: (Node | string)[]
): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function labelOf(document: Document, className: string, text: string): HTMLElement[] {
  return text ? [element(document, "div", `figure-words ${className}`, text)] : [];
}

function setStyle(target: HTMLElement, style: Record<string, string>): void {
  const declarations = Object.entries(style).map(([name, value]) => `${name}:${value}`);
  target.setAttribute("style", declarations.join(";"));
}

/** The colour that stands for a whole mark. */
export function keyColor(mark: Mark): string {
  if (mark.kind === "contour") {
    const colors = levelColors(mark);
    return paint(colors[colors.length >> 1] ?? "black");
  }
  if (!("scale" in mark) || !mark.scale) return paint((mark as { color: string }).color);
  const [low, high] = mark.scale.limits;
  return (
    smoothShader({ kind: mark.kind, scale: mark.scale })((low + high) / 2)?.formatHex() ?? "none"
  );
}

function swatch(document: Document, mark: Mark): SVGElement {
  const color = keyColor(mark);
  const add = (name: string, attributes: Attributes) =>
    svg.append(svgElement(document, name, attributes));
  const svg = svgElement(document, "svg", { width: 22, height: 12, "aria-hidden": "true" });
  const opacity = Math.max(mark.alpha, 0.25);
  const edge = "edge" in mark && mark.edge ? paint(mark.edge) : undefined;
  if (mark.kind === "contour" ? !mark.filled : "dash" in mark && mark.dash) {
    const { dash, width = 1 } = mark as Mark & { kind: "line" };
    add("path", { d: "M1 6H21", opacity, ...strokeAttributes(color, Math.min(width, 4), dash) });
  } else if (mark.kind !== "points") {
    add("rect", { x: 3, width: 16, height: 12, rx: 2, fill: color, stroke: edge, opacity });
  }
  if ("marker" in mark && mark.marker) {
    const r = round(Math.max(2, Math.min(4.5, radiusOf(mark.marker, mark.size))));
    const fill = mark.face ? paint(mark.face) : color;
    const style = { fill, stroke: edge ?? (mark.face ? color : undefined), opacity };
    const corners = shapeOf(mark.marker)?.map(([x, y]) => [round(11 + r * x), round(6 + r * y)]);
    if (corners) add("polygon", { points: corners.join(" "), ...style });
    else add("circle", { cx: 11, cy: 6, r, ...style });
  }
  return svg;
}

function legendOf(document: Document, { marks, legend, legendTitle }: Panel): HTMLElement[] {
  // A label given in a loop, to marks that look alike, is listed once.
  const named = legend.flatMap((index) => marks[index] ?? []);
  const looks = (m: Mark) => [
    m.label,
    m.kind,
    keyColor(m),
    "dash" in m && m.dash,
    "marker" in m && m.marker,
  ];
  const distinct = [...new Map(named.map((mark) => [looks(mark).join(), mark])).values()];
  if (!distinct.length) return [];
  const item = (text: string, ...key: Node[]) =>
    element(document, "li", "", ...key, ...labelOf(document, "", text));
  const more = distinct.length - MAX_LEGEND;
  const items = [
    ...(legendTitle ? [item(`${legendTitle}:`)] : []),
    ...distinct.slice(0, MAX_LEGEND).map((mark) => item(mark.label, swatch(document, mark))),
    ...(more > 0 ? [item(ngettext("and {n} more", "and {n} more", more))] : []),
  ];
  return [element(document, "ul", "figure-legend", ...items)];
}

function panelParts(document: Document, layout: PanelLayout) {
  const { panel, left, right, wide, narrow } = layout;
  const frame = element(document, "div", "figure-frame");
  frame.setAttribute("role", "img");
  frame.setAttribute("aria-label", panel.summary.slice(0, 2).join(" "));
  const box = element(
    document,
    "div",
    "figure-box",
    frame,
    ...labelOf(document, "figure-x", panel.x.label),
  );
  const keys = [...labelOf(document, "figure-y", panel.y.label), ...legendOf(document, panel)];
  const head = element(
    document,
    "div",
    "figure-head",
    ...labelOf(document, "figure-heading", panel.title),
    ...(keys.length ? [element(document, "div", "figure-keys", ...keys)] : []),
  );
  const root = element(
    document,
    "div",
    "figure-panel",
    head,
    element(document, "div", "figure-room", box),
  );
  const [top, first, bottom, last] = panel.cell;
  setStyle(root, {
    "--area": `${2 * top + 1}/${first + 1}/${2 * bottom + 1}/${last + 1}`,
    "--left": `${left}px`,
    "--right": `${right}px`,
    "--ticks": `${wide.tickRoom}px`,
    "--bottom": `${wide.bottom}px`,
    "--stacked-ticks": `${narrow.tickRoom}px`,
    "--stacked-bottom": `${narrow.bottom}px`,
    ...(panel.shape && { "--shape": Math.max(0.02, Math.min(50, panel.shape)).toFixed(4) }),
  });
  if (panel.shape) box.classList.add("figure-shaped");
  return { root, frame, layout };
}

export type Frame = { frame: HTMLElement; layout: PanelLayout };

/** Everything above the caption, and the empty frames in it. */
export function skeleton(document: Document, figure: Figure, layout: Layout) {
  const parts = layout.panels.map((panel) => panelParts(document, panel));
  const grid = element(document, "div", "figure-grid", ...parts.map(({ root }) => root));
  const body = element(
    document,
    "div",
    "figure-body",
    ...labelOf(document, "figure-title", figure.title),
    grid,
  );
  setStyle(body, layout.style);
  return { body, frames: parts as Frame[] };
}

function summary(document: Document, { panels }: Figure): HTMLElement {
  const paragraphs = panels.map((panel) => element(document, "p", "", panel.summary.join(" ")));
  return element(document, "div", "figure-summary", ...paragraphs);
}

/** Put a new figure's description in a caption. Its elements are kept if possible, as that is quicker. */
export function updateCaption(caption: Element, figure: Figure): void {
  const old = caption.querySelector(".figure-summary");
  if (old?.children.length !== figure.panels.length) {
    old?.replaceWith(summary(caption.ownerDocument, figure));
    return;
  }
  figure.panels.forEach((panel, at) => {
    (old.children[at]?.firstChild as Text).data = panel.summary.join(" ");
  });
}

export function caption(document: Document, figure: Figure): HTMLElement {
  const opener = element(document, "summary", "", gettext("Description"));
  const details = element(document, "details", "", opener, summary(document, figure));
  return element(document, "div", "figure-foot", details);
}
