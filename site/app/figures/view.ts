/** The frame that a panel is drawn in, and the way from data to its pixels. */

import type * as Plot from "@observablehq/plot";
import { plain } from "./labels";
import type { Raster } from "./raster";
import type { Axis, Dash, Panel } from "./spec";

/** CSS pixels to the typographer's point. */
export const POINT = 4 / 3;
const FAR = 1e5;

/** An element that is ready, or something for Plot to render. */
export type Drawing = SVGElement | Plot.Markish;

export type Attributes = Record<string, string | number | undefined>;

export type Box = { x: number; y: number; width: number; height: number };

/** What differs between the build and the page. */
export type Surface = {
  document: Document;
  /** Device pixels to the CSS pixel. */
  density: number;
  /** Detail finer than this many pixels is left out. */
  grain: number;
  /** How far Plot shifts what it strokes, to keep it crisp on a coarse screen. */
  offset: number;
  picture(raster: Raster, box: Box): SVGElement;
};

export type Ruler = {
  length: number;
  /** The pixel of a value, or NaN if it has no place on the axis. */
  place(value: number): number;
  /** The same for the edge of an area, which a log axis takes to run off its low end. */
  edge(value: number): number;
  fraction(part: number): number;
  value(pixel: number): number;
};

export type View = Surface & {
  x: Ruler;
  y: Ruler;
  /** An opaque image lies under the marks, so their colours do not follow the theme. */
  fixed: boolean;
};

export function ruler({ log, limits }: Axis, length: number, upwards: boolean): Ruler {
  const [first, last] = log ? [Math.log(limits[0]), Math.log(limits[1])] : limits;
  const [start, span] = upwards ? [last, first - last] : [first, last - first];
  const place = (value: number) => {
    const pixel = (((log ? Math.log(value) : value) - start) / span) * length;
    if (Number.isFinite(pixel)) return pixel;
    return Number.isFinite(value) && !log ? Math.sign(pixel) * 1e300 : Number.NaN;
  };
  return {
    length,
    place,
    edge: (value) =>
      log && value <= 0 ? -Math.sign(span) * FAR : Math.max(-FAR, Math.min(FAR, place(value))),
    fraction: (part) => (upwards ? 1 - part : part) * length,
    value(pixel) {
      const along = start + (pixel / length) * span;
      return log ? Math.exp(along) : along;
    },
  };
}

export function hasBackdrop(panel: Panel): boolean {
  return panel.marks.some(
    (mark) =>
      mark.alpha > 0.6 && (mark.kind === "image" || (mark.kind === "contour" && mark.filled)),
  );
}

/** A channel that is in pixels already, so that Plot's scales leave it alone. */
export function pixels(value: number[]): Plot.ChannelValueSpec {
  return { value, scale: null };
}

export function round(pixel: number): number {
  return Math.round(pixel * 10) / 10;
}

const DASHES = { "-": [], "--": [3.5, 2.5], "-.": [5, 2, 1, 2], ":": [0.01, 2.2] };

export function strokeStyle(color: string, points: number, dash: Dash | null | undefined) {
  const width = round(points * POINT);
  const dashes = DASHES[dash ?? "-"].map((part) => round(part * Math.max(width, 1.4)));
  return {
    stroke: color,
    strokeWidth: width,
    strokeDasharray: dashes.join(" ") || undefined,
    strokeLinecap: dash === "--" || dash === "-." ? "butt" : "round",
  };
}

/** Mark options that put attributes on what Plot draws. */
export function tagged(attributes: Attributes): Pick<Plot.MarkOptions, "render"> {
  return {
    render(index, scales, values, dimensions, context, next) {
      const node = next?.(index, scales, values, dimensions, context) ?? null;
      for (const [name, value] of Object.entries(attributes)) {
        if (value) node?.setAttribute(name, String(value));
      }
      return node;
    },
  };
}

export function svgElement(
  document: Document,
  name: string,
  attributes: Attributes = {},
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(key, String(value));
  }
  return element;
}

/** A generous guess at the width of text, which cannot be measured at build time. */
export function textWidth(text: string, size = 12): number {
  let widest = 0;
  for (const line of plain(text).split("\n")) {
    let ems = 0;
    for (const letter of line) {
      ems += " .,:;'|iljtfr()".includes(letter)
        ? 0.36
        : /[mwMW%\u2e80-\u{1ffff}]/u.test(letter)
          ? 1
          : 0.64;
    }
    widest = Math.max(widest, ems);
  }
  return widest * size;
}
