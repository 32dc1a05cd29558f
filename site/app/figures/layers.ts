/** Lines, points, bands, segments and bars, as SVG or, when crowded, as pixels. */

import { group, type RGBColor, range } from "d3";
import { midtone, paint, smoothShader } from "./colors";
import { radiusOf, shapeOf } from "./markers";
import { clipped, type Pen, Polyline, stepped } from "./polyline";
import { type Raster, type Stamp, stamp } from "./raster";
import { at, type Band, type Bars, type Dash, type Mark, type Segments, type Series } from "./spec";
import {
  type Attributes,
  markAttributes,
  opacity,
  placedAt,
  rectangle,
  strokeAttributes,
  svgElement,
} from "./svg";
import { POINT, round, type Scales, type View } from "./view";

/** One thing to draw. `cost` is about the number of vertices that it puts in the page. */
export type Layer = {
  cost: number;
  vector(): SVGElement;
  /** Draw the same as pixels, `scale` of them to the CSS pixel. */
  raster?(raster: Raster, scale: number): void;
};

/** What an element costs, in vertices. */
const ELEMENT = 10;
const MAX_RECTANGLES = 2500;
const MAX_STAMP_RADIUS = 40;

type Stroke = { color: string; width: number; dash: Dash | null | undefined };

export function pathOf(mark: Mark, polyline: Polyline, { document }: View, style: Attributes) {
  const path = svgElement(document, "path", { d: polyline.toString() || undefined });
  const attributes = { ...markAttributes(mark), "stroke-linejoin": "round", ...style };
  return svgElement(document, "g", attributes, [path]);
}

/** The line that `draw` makes with a pen, in pixels. */
export function stroked(mark: Mark, view: View, style: Stroke, draw: (pen: Pen) => void): Layer {
  const polyline = new Polyline(view.resolution);
  const pen = clipped(polyline, view);
  draw(pen);
  pen.lift();
  return {
    cost: polyline.x.length,
    vector: () =>
      pathOf(mark, polyline, view, {
        fill: "none",
        ...strokeAttributes(paint(style.color, view.fixed), style.width, style.dash),
        "stroke-opacity": opacity(mark.alpha),
        ...(mark.kind === "segments" && style.dash !== ":" && { "stroke-linecap": "butt" }),
      }),
    raster(raster, scale) {
      const color = midtone(style.color);
      const radius = Math.min((style.width * POINT * scale) / 2, MAX_STAMP_RADIUS);
      raster.stroke(polyline, scale, stamp(undefined, radius), color, mark.alpha * color.opacity);
    },
  };
}

function colorAt({ color, colors }: { color: string; colors?: string[] }, i: number): string {
  return colors?.[i % colors.length] ?? color;
}

function memoised<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}

function pointLayer(mark: Series, marker: string, view: View): Layer {
  const { x, y, areas, values, scale, face, alpha } = mark;
  const shape = shapeOf(marker);
  const shade = scale && smoothShader({ kind: mark.kind, scale });
  const radius = (i: number) => radiusOf(marker, areas ? Math.sqrt(at(areas, i)) : mark.size);
  // A face of its own colour is outlined in the colour of the series.
  const edge = mark.edge === "none" ? null : (mark.edge ?? (face ? mark.color : null));
  const edgeWidth = mark.edgeWidth * POINT;

  const shown: number[] = [];
  for (let i = 0; i < x.length; i++) {
    const r = radius(i);
    const near =
      Math.abs(2 * view.x.place(at(x, i)) - view.x.length) < view.x.length + 3 * r &&
      Math.abs(2 * view.y.place(at(y, i)) - view.y.length) < view.y.length + 3 * r;
    if (near && r > 0 && r < 1e4 && (!values || Number.isFinite(values[i]))) shown.push(i);
  }

  function vector() {
    const css = memoised((name: string) => paint(name, view.fixed));
    const fill = (i: number) =>
      (values && shade?.(at(values, i))?.formatHex()) ?? css(face ?? colorAt(mark, i));
    const polygon = memoised((r: number) => {
      const corners = shape?.map(([dx, dy]) => `${round(r * dx)},${round(r * dy)}`);
      return `M${corners?.join("L")}Z`;
    });
    const isMixed = values || mark.colors;
    const points = shown.map((i) => {
      const [cx, cy] = [round(view.x.place(at(x, i))), round(view.y.place(at(y, i)))];
      const [r, own] = [round(radius(i)), isMixed && fill(i)];
      return shape
        ? svgElement(view.document, "path", {
            transform: placedAt(cx, cy),
            d: polygon(r),
            fill: own,
          })
        : svgElement(view.document, "circle", { cx, cy, r, fill: own });
    });
    const style = {
      fill: isMixed ? undefined : fill(0),
      "fill-opacity": opacity(alpha),
      ...(edge && {
        stroke: css(edge),
        "stroke-width": round(edgeWidth),
        "stroke-opacity": opacity(alpha),
      }),
    };
    return svgElement(view.document, "g", { ...markAttributes(mark, "points"), ...style }, points);
  }

  function raster(raster: Raster, scale: number) {
    const tone = memoised(midtone);
    const half = (edgeWidth * scale) / 2;
    const faces = memoised((r: number) => stamp(shape, r));
    const edges = memoised((r: number) => stamp(shape, r + half, r - half));
    // An opaque point hides any earlier one at the same pixel, so only the last need be drawn.
    const opaque = alpha === 1 && !areas && face !== "none";
    const last = new Int32Array(opaque ? raster.width * raster.height : 0);
    const px = shown.map((i) => view.x.place(at(x, i)) * scale);
    const py = shown.map((i) => view.y.place(at(y, i)) * scale);
    const cell = (k: number) => Math.floor(at(py, k)) * raster.width + Math.floor(at(px, k));
    for (let k = 0; opaque && k < shown.length; k++) last[cell(k)] = k;
    const draw = (outline: Stamp, k: number, color: RGBColor) =>
      raster.drawStamp(outline, at(px, k), at(py, k), color, alpha * color.opacity);
    shown.forEach((i, k) => {
      if (opaque && at(last, cell(k)) > k) return;
      const r = Math.min(Math.round(4 * radius(i) * scale) / 4, MAX_STAMP_RADIUS);
      draw(faces(r), k, (values && shade?.(at(values, i))) ?? tone(face ?? colorAt(mark, i)));
      if (edge) draw(edges(r), k, tone(edge));
    });
  }

  return { cost: ELEMENT * shown.length, vector, raster };
}

export function seriesLayers(mark: Series, view: View): Layer[] {
  const { x, y, color, dash, marker } = mark;
  const layers = marker ? [pointLayer(mark, marker, view)] : [];
  if (!dash) return layers;
  const curve = stroked(mark, view, { color, dash, width: mark.width ?? 1.5 }, (straight) => {
    const pen = stepped(straight, mark.step);
    for (let i = 0; i < x.length; i++) pen.add(view.x.place(at(x, i)), view.y.place(at(y, i)));
  });
  return [curve, ...layers];
}

function outline({ edge, width }: Band | Bars, view: View) {
  return edge ? strokeAttributes(paint(edge, view.fixed), width, "-") : {};
}

export function bandLayers(mark: Band, view: View): Layer[] {
  const polyline = new Polyline(view.resolution);
  const forwards = stepped(polyline, mark.step);
  const mirrored = mark.step && ({ pre: "post", post: "pre", mid: "mid" } as const)[mark.step];
  const backwards = stepped(polyline, mirrored);
  const x = (i: number) => view.x.edge(at(mark.x, i));
  const top = (i: number) => view.y.edge(at(mark.y, i));
  const bottom = (i: number) => view.y.edge(at(mark.y2, i));
  for (let start = 0, end = 0; start < mark.x.length; start = ++end) {
    for (; !Number.isNaN(x(end) + top(end) + bottom(end)); end++) forwards.add(x(end), top(end));
    for (let i = end - 1; i >= start; i--) backwards.add(x(i), bottom(i));
    if (end > start) polyline.add(x(start), top(start));
    forwards.lift();
    backwards.lift();
  }
  const style = { fill: paint(mark.color, view.fixed), opacity: opacity(mark.alpha) };
  const vector = () => pathOf(mark, polyline, view, { ...style, ...outline(mark, view) });
  return [{ cost: polyline.x.length, vector }];
}

/** The pixels of the two ends of a segment, or of opposite corners of a bar. */
export function ends(mark: Segments | Bars, i: number, view: Scales) {
  const x = mark.across === "x" ? view.x.fraction : view.x.edge;
  const y = mark.across === "y" ? view.y.fraction : view.y.edge;
  return [x(at(mark.x, i)), y(at(mark.y, i)), x(at(mark.x2, i)), y(at(mark.y2, i))] as const;
}

function byColor(mark: Segments | Bars): [string, number[]][] {
  return [...group(range(mark.x.length), (i) => colorAt(mark, i))];
}

function rule(pen: Pen, x: number, y: number, x2: number, y2: number): void {
  pen.add(x, y);
  pen.add(x2, y2);
  pen.lift();
}

export function segmentLayers(mark: Segments, view: View): Layer[] {
  const { dash, width } = mark;
  const cap = mark.cap * POINT;
  if (!dash) return [];
  return byColor(mark).map(([color, indices]) =>
    stroked(mark, view, { color, width, dash }, (pen) => {
      for (const i of indices) {
        const [x, y, x2, y2] = ends(mark, i, view);
        rule(pen, x, y, x2, y2);
        if (!cap) continue;
        const [dx, dy] = x === x2 ? [cap, 0] : [0, cap];
        rule(pen, x - dx, y - dy, x + dx, y + dy);
        rule(pen, x2 - dx, y2 - dy, x2 + dx, y2 + dy);
      }
    }),
  );
}

/** Bars too many to be wider than a pixel or so, as one stroke along the middle of each. */
function thinBars(mark: Bars, view: View): Layer[] {
  const [x, y, x2, y2] = ends(mark, 0, view);
  const width = Math.max(1, Math.abs(mark.horizontal ? y2 - y : x2 - x) || 0) / POINT;
  return byColor(mark).map(([color, indices]) =>
    stroked(mark, view, { color, width, dash: "-" }, (pen) => {
      for (const i of indices) {
        const [x, y, x2, y2] = ends(mark, i, view);
        if (mark.horizontal && x !== x2) rule(pen, x, (y + y2) / 2, x2, (y + y2) / 2);
        if (!mark.horizontal && y !== y2) rule(pen, (x + x2) / 2, y, (x + x2) / 2, y2);
      }
    }),
  );
}

export function barLayers(mark: Bars, view: View): Layer[] {
  const near = (pixel: number, length: number) => round(Math.max(-9, Math.min(length + 9, pixel)));
  const boxes = [];
  for (let i = 0; i < mark.x.length; i++) {
    const box = ends(mark, i, view).map((v, k) => near(v, (k % 2 ? view.y : view.x).length));
    const [x, y, x2, y2] = box as [number, number, number, number];
    const outside = (a: number, b: number) =>
      a === b && (a < 0 || a > Math.max(view.x.length, view.y.length));
    if (!Number.isNaN(x + y + x2 + y2) && !outside(x, x2) && !outside(y, y2)) {
      boxes.push({ i, x, y, x2, y2 });
    }
    if (boxes.length > MAX_RECTANGLES) return thinBars(mark, view);
  }
  const thickness = boxes.map((b) => Math.abs(mark.horizontal ? b.y2 - b.y : b.x2 - b.x));
  const gap = mark.parted && !mark.edge && Math.max(...thickness) > 6 ? 0.5 : 0;
  const inset = (a: number, b: number) => Math.sign(b - a) * Math.min(gap, Math.abs(b - a) / 2);
  const css = memoised((name: string) => paint(name, view.fixed));
  const rectangles = boxes.map(({ i, x, y, x2, y2 }) => {
    const [dx, dy] = mark.horizontal ? [0, inset(y, y2)] : [inset(x, x2), 0];
    const fill = mark.colors && css(colorAt(mark, i));
    return svgElement(view.document, "rect", {
      ...rectangle(x + dx, y + dy, x2 - dx, y2 - dy),
      fill,
    });
  });
  // Snapping to pixels hides the seams between bars that touch, but would lose very thin ones.
  const snaps = mark.parted !== undefined || thickness.every((t) => t > 3);
  const attributes = {
    ...markAttributes(mark),
    fill: css(mark.color),
    opacity: opacity(mark.alpha),
    "shape-rendering": snaps ? "crispEdges" : undefined,
    ...outline(mark, view),
  };
  return [{ cost: 0, vector: () => svgElement(view.document, "g", attributes, rectangles) }];
}
