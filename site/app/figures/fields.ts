/** Contours and images. */

import * as Plot from "@observablehq/plot";
import { contours, greatest, type RGBColor, range, rgb, scaleLinear } from "d3";
import { bandOf, levelColors, midtone, PAPER, paint, smoothShader } from "./colors";
import { type Layer, stroked } from "./layers";
import { Raster } from "./raster";
import { at, type Contour, type Picture } from "./spec";
import { hooks, path } from "./svg";
import { formatValue } from "./ticks";
import { Trace } from "./trace";
import { type Box, pixels, type Ruler, round, type View } from "./view";

/** Past this many crossings of a level the field is noise, which is quicker to draw as pixels. */
const MAX_CROSSINGS = 40_000;
const MAX_CELLS = 400;

/** From a value along an axis to a fractional index into the grid's `places`. */
export function gridIndex(places: Float64Array): (value: number) => number {
  return scaleLinear(places, range(places.length));
}

export function pictureLayer(raster: Raster, box: Box, view: View, kind: string): Layer {
  const element = view.picture(raster, box);
  element.setAttribute("data-mark", kind);
  return { cost: 0, vector: () => element };
}

/** Where the span between two values shows in the frame, and whether all of it does. */
function visible(ruler: Ruler, first: number, last: number) {
  const [a, b] = [ruler.edge(first), ruler.edge(last)];
  const [start, end] = [Math.max(0, Math.min(a, b)), Math.min(ruler.length, Math.max(a, b))];
  return { start, size: end - start, whole: Math.abs(a - b) < end - start + 0.01 };
}

type Sampler = { x: (value: number) => number; y: (value: number) => number };

/** Colour the mark's box pixel by pixel. `cells` caps the resolution where the grid is even. */
function sampled(
  mark: Contour | Picture,
  view: View,
  index: Sampler,
  colorAt: (i: number, j: number, di: number, dj: number) => RGBColor | undefined,
  cells?: { x: number; y: number },
): Layer[] {
  const [across, down] = (["x", "y"] as const).map((k) => {
    const ruler = view[k];
    const { start, size, whole } = visible(ruler, at(mark[k], 0), at(mark[k], mark[k].length - 1));
    const indexAt = (part: number) => index[k](ruler.value(start + size * part));
    const even = whole && Math.abs(indexAt(0) + indexAt(1) - 2 * indexAt(0.5)) < 1e-6;
    const count = Math.min(Math.ceil(size * view.density), even && cells ? cells[k] : Infinity);
    return { start, size, indices: range(count + 1).map((n) => indexAt((n + 0.5) / count)) };
  });
  if (!across || !down || across.size <= 0 || down.size <= 0) return [];
  const raster = new Raster(across.indices.length - 1, down.indices.length - 1);
  for (let row = 0; row < raster.height; row++) {
    const j = at(down.indices, row);
    const dj = at(down.indices, row + 1) - j;
    for (let column = 0; column < raster.width; column++) {
      const i = at(across.indices, column);
      const color = colorAt(i, j, at(across.indices, column + 1) - i, dj);
      if (color) raster.blend(row * raster.width + column, color, mark.alpha * color.opacity);
    }
  }
  const box = { x: across.start, y: down.start, width: across.size, height: down.size };
  return [pictureLayer(raster, box, view, mark.kind)];
}

/** From an image's axes to its columns and rows, whose centres are at a half. */
export function cellIndex({ x, y, values, columns }: Picture): Sampler {
  return { x: scaleLinear(x, [0, columns]), y: scaleLinear(y, [0, values.length / columns]) };
}

export function imageLayers(mark: Picture, view: View): Layer[] {
  const { values, columns } = mark;
  const shade = smoothShader(mark);
  const rows = values.length / columns;
  if (values.length > MAX_CELLS) {
    const colorAt = (i: number, j: number) =>
      shade(at(values, Math.floor(j) * columns + Math.floor(i)));
    return sampled(mark, view, cellIndex(mark), colorAt, { x: columns, y: rows });
  }
  const cells = range(values.length).filter((k) => Number.isFinite(values[k]));
  const [x, y] = [scaleLinear([0, columns], mark.x), scaleLinear([0, rows], mark.y)];
  const xs = (d: number) => pixels(cells.map((k) => round(view.x.edge(x((k % columns) + d)))));
  const ys = (d: number) =>
    pixels(cells.map((k) => round(view.y.edge(y(Math.floor(k / columns) + d)))));
  const vector = () =>
    Plot.rect(cells, {
      ...{ x1: xs(0), x2: xs(1), y1: ys(0), y2: ys(1) },
      fill: { value: cells.map((k) => shade(at(values, k))?.formatHex()), scale: null },
      opacity: mark.alpha,
      shapeRendering: "crispEdges",
      ...hooks(mark),
    });
  return [{ cost: 0, vector }];
}

/** The field's height at fractional grid indices. */
function heightAt({ x, y, values }: Contour, i: number, j: number): number {
  const column = Math.max(0, Math.min(x.length - 2, Math.floor(i)));
  const row = Math.max(0, Math.min(y.length - 2, Math.floor(j)));
  const k = row * x.length + column;
  const u = i - column;
  const near = at(values, k) * (1 - u) + at(values, k + 1) * u;
  const far = at(values, k + x.length) * (1 - u) + at(values, k + x.length + 1) * u;
  return near + (far - near) * (j - row);
}

function isNoisy({ values, levels, x }: Contour): boolean {
  const bands = values.map((value) => bandOf(levels, value));
  let crossings = 0;
  for (let k = x.length; k < bands.length; k++) {
    const band = at(bands, k);
    crossings += Math.abs(band - at(bands, k - 1)) + Math.abs(band - at(bands, k - x.length));
  }
  return crossings > MAX_CROSSINGS;
}

function noiseLayers(mark: Contour, view: View): Layer[] {
  const { levels, filled } = mark;
  const colors = levelColors(mark).map((c) => (filled ? rgb(paint(c, true)) : midtone(c)));
  const band = (i: number, j: number) => {
    const height = heightAt(mark, i, j);
    return Number.isFinite(height) ? bandOf(levels, height) : Number.NaN;
  };
  return sampled(mark, view, { x: gridIndex(mark.x), y: gridIndex(mark.y) }, (i, j, di, dj) => {
    const here = band(i, j);
    if (filled) return colors[here];
    const [beside, below] = [band(i + di, j), band(i, j + dj)];
    return here === beside && here === below ? undefined : colors[Math.max(here, beside, below)];
  });
}

type Ring = [number, number][];

export function contourLayers(mark: Contour, view: View): Layer[] {
  if (isNoisy(mark)) return noiseLayers(mark, view);
  const { x, y, levels } = mark;
  const values = mark.values.map((v) => (Number.isFinite(v) ? v : Number.NaN));
  const generator = contours().size([x.length, y.length]);
  // d3 puts the value at index i at i + 0.5, and closes its rings half a cell outside the grid.
  const rings = levels.map((level, k): Ring[] => {
    const top = mark.filled && k === levels.length - 1;
    const threshold = top ? level + Math.abs(level) * 1e-15 + Number.MIN_VALUE : level;
    const polygons = generator.contour(values as unknown as number[], threshold).coordinates;
    return polygons.flat().map((ring) => (ring as Ring).map(([i, j]) => [i - 0.5, j - 0.5]));
  });
  const [toX, toY] = [x, y].map((v) => scaleLinear(range(v.length), v).clamp(true));
  const px = (i: number) => view.x.edge(toX?.(i) ?? 0);
  const py = (j: number) => view.y.edge(toY?.(j) ?? 0);
  const colors = levelColors(mark);

  if (mark.filled) {
    return colors.map((color, k) => {
      // Opaque bands are stacked, which leaves no seams. Others have the next band cut out.
      const stacked = mark.alpha === 1 && colors.every((c) => midtone(c).opacity === 1);
      const trace = new Trace(view.grain);
      for (const ring of [...(rings[k] ?? []), ...(rings.at(stacked ? -1 : k + 1) ?? [])]) {
        for (const [i, j] of ring) trace.add(px(i), py(j));
        trace.lift();
      }
      const fill = { fill: paint(color, true), fillOpacity: mark.alpha, fillRule: "evenodd" };
      const style = { ...fill, "data-level": levels[k] };
      return { cost: trace.x.length, vector: () => path(mark, trace, view, style) };
    });
  }

  const known = (i: number, j: number) => !Number.isNaN(at(values, j * x.length + i));
  const onLevel = ([i, j]: [number, number]) =>
    i >= 0 &&
    i <= x.length - 1 &&
    known(Math.floor(i), Math.floor(j)) &&
    known(Math.ceil(i), Math.ceil(j));
  const lines = colors.map((color, k) => {
    const negative = mark.colors?.length === 1 && at(levels, k) < 0;
    const style = { color, width: mark.width ?? 1, dash: mark.dash ?? (negative ? "--" : "-") };
    return stroked(mark, view, style as Parameters<typeof stroked>[2], (pen) => {
      for (const ring of rings[k] ?? []) {
        for (const point of ring) {
          if (onLevel(point)) pen.add(px(point[0]), py(point[1]));
          else pen.lift();
        }
        pen.lift();
      }
    });
  });
  if (!mark.numbered) return lines;
  const numbers = rings.flatMap((level, k) => {
    const longest =
      greatest(
        level.map((ring) => ring.filter(onLevel)),
        (ring) => ring.length,
      ) ?? [];
    // Each label is further round its ring than the last, so that neighbours do not collide.
    const point = longest[Math.floor(longest.length * ((0.15 + 0.38 * k) % 1))];
    return point ? [{ k, x: round(px(point[0])), y: round(py(point[1])) }] : [];
  });
  const vector = () =>
    Plot.text(numbers, {
      x: pixels(numbers.map((n) => n.x)),
      y: pixels(numbers.map((n) => n.y)),
      text: numbers.map((n) => formatValue(at(levels, n.k))),
      ...{ fontSize: 11, fill: paint("black"), stroke: PAPER, strokeWidth: 4 },
      ...hooks(mark, "levels"),
    });
  return [...lines, { cost: 0, vector }];
}
