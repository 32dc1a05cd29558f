/** Make SVG elements. All places are in pixels. */

import { PAPER } from "./colors";
import { isolated, plain } from "./labels";
import type { Dash, Mark } from "./spec";
import { POINT, round } from "./view";

export type Attributes = Record<string, string | number | undefined>;

export function svgElement(
  document: Document,
  name: string,
  attributes: Attributes = {},
  children: Iterable<Node | string> = [],
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const key in attributes) {
    if (attributes[key] !== undefined) element.setAttribute(key, String(attributes[key]));
  }
  for (const child of children) element.append(child);
  return element;
}

/** The attributes by which tests and style sheets find a mark. */
export function markAttributes(mark: Mark, kind: string = mark.kind): Attributes {
  return { "data-mark": kind, "data-label": plain(mark.label) || undefined };
}

const DASHES = { "-": [], "--": [3.5, 2.5], "-.": [5, 2, 1, 2], ":": [0.01, 2.2] };

export function strokeAttributes(color: string, points: number, dash?: Dash | null): Attributes {
  const width = round(points * POINT);
  const dashes = DASHES[dash ?? "-"].map((part) => round(part * Math.max(width, 1.4)));
  return {
    stroke: color,
    "stroke-width": width,
    "stroke-dasharray": dashes.join(" ") || undefined,
    "stroke-linecap": dash === "--" || dash === "-." ? "butt" : "round",
  };
}

/** An outline in the page's colour, which keeps text readable over lines. */
export function halo(width: number): Attributes {
  return {
    stroke: PAPER,
    "stroke-width": width,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  };
}

/** An opacity as an attribute, which is left out if it changes nothing. */
export function opacity(alpha: number): number | undefined {
  return alpha === 1 ? undefined : alpha;
}

/** A transform that moves to a place and turns anticlockwise. static.ts reads this form back. */
export function placedAt(x: number, y: number, degrees = 0): string {
  return `translate(${round(x)},${round(y)})${degrees ? ` rotate(${-degrees})` : ""}`;
}

/** The attributes of a rectangle between two corners. */
export function rectangle(x: number, y: number, x2: number, y2: number): Attributes {
  const [left, top] = [round(Math.min(x, x2)), round(Math.min(y, y2))];
  const [right, bottom] = [round(Math.max(x, x2)), round(Math.max(y, y2))];
  return { x: left, y: top, width: round(right - left), height: round(bottom - top) };
}

/** The part of a text that lies at its place. */
export type LineAnchor = "top" | "middle" | "bottom";

/** The height of a capital letter, in ems. */
const CAPITAL = 0.71;

/** Text of one or more lines, which are `leading` ems apart. */
export function svgText(
  document: Document,
  text: string,
  transform: string,
  anchor: LineAnchor,
  leading = 1,
): SVGElement {
  const lines = text.split("\n").map(isolated);
  const rest = (lines.length - 1) * leading;
  const first = { top: CAPITAL, middle: 0.32 - rest / 2, bottom: -rest }[anchor];
  const y = (line: number) => `${Number((first + line * leading).toFixed(2))}em`;
  if (lines.length === 1) return svgElement(document, "text", { transform, y: y(0) }, lines);
  const spans = lines.map((line, i) => svgElement(document, "tspan", { x: 0, y: y(i) }, [line]));
  return svgElement(document, "text", { transform }, spans);
}
