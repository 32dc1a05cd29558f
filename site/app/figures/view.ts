/** The frame that a panel is drawn in, and the way from data to its pixels. */

import type { Axis, Panel } from "./spec";

/** CSS pixels to the typographer's point. */
export const POINT = 4 / 3;
const FAR = 1e5;

export type Size = [width: number, height: number];
/** RGBA, row by row, not premultiplied. */
export type Pixels = { width: number; height: number; data: Uint8ClampedArray<ArrayBuffer> };
export type Box = { x: number; y: number; width: number; height: number };

/** What differs between the build and the page. */
export type Surface = {
  document: Document;
  /** Device pixels to the CSS pixel. */
  density: number;
  /** Detail finer than this many pixels is left out. */
  resolution: number;
  /** An element that shows pixels. The attributes include its box. */
  picture(pixels: Pixels, attributes: Box): SVGElement;
};

/** Converts between values on an axis and pixels along it. */
export type Scale = {
  length: number;
  /** The pixel of a value, or NaN if it has no place on the axis. */
  place(value: number): number;
  /** The same for the edge of an area, which a log axis takes to run off its low end. */
  edge(value: number): number;
  fraction(part: number): number;
  value(pixel: number): number;
};

export type Scales = { x: Scale; y: Scale };

export type View = Surface &
  Scales & {
    /** An opaque image lies under the marks, so their colours do not follow the theme. */
    fixed: boolean;
  };

export function scaleOf({ log, limits }: Axis, length: number, upwards: boolean): Scale {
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

export function scalesOf({ x, y }: Panel, [width, height]: Size): Scales {
  return { x: scaleOf(x, width, false), y: scaleOf(y, height, true) };
}

export function round(pixel: number): number {
  return Math.round(pixel * 10) / 10;
}
