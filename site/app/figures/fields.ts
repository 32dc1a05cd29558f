/** Contours and images. */

import { contours, greatest, type RGBColor, range, rgb, scaleLinear } from "d3";
import { bandOf, levelColors, midtone, paint, smoothShader } from "./colors";
import { type Layer, pathOf, stroked } from "./layers";
import { Polyline } from "./polyline";
import { Raster } from "./raster";
import { at, type Contour, type Picture } from "./spec";
import {
  type Attributes,
  halo,
  markAttributes,
  opacity,
  placedAt,
  svgElement,
  svgText,
} from "./svg";
import { formatValue } from "./ticks";
import { type Box, round, type Scale, type View } from "./view";

/** Past this many crossings of a level the field is noise, which is quicker to draw as pixels. */
const MAX_CROSSINGS = 40_000;
/** An image with few cells repeats them up to this many pixels, as some viewers blur it otherwise. */
const LEAST_PIXELS = 128;

/** From a value along an axis to a fractional index into the grid's `places`. */
export function gridIndex(places: Float64Array): (value: number) => number {
  return scaleLinear(places, range(places.length));
}

export function pictureLayer(raster: Raster, box: Box, view: View, tags: Attributes): Layer {
  const element = view.picture(raster, { ...box, ...tags });
  return { cost: 0, vector: () => element };
}

/** Where the span between two values shows in the frame, and whether all of it does. */
function visible(scale: Scale, first: number, last: number) {
  const [a, b] = [scale.edge(first), scale.edge(last)];
  const [start, end] = [Math.max(0, Math.min(a, b)), Math.min(scale.length, Math.max(a, b))];
  return { start, size: end - start, whole: Math.abs(a - b) < end - start + 0.01 };
}

type Sampler = { x: (value: number) => number; y: (value: number) => number };

/** Colour the mark's box pixel by pixel. `most` caps the pixels along an axis whose grid is even. */
function sampled(
  mark: Contour | Picture,
  view: View,
  index: Sampler,
  colorAt: (i: number, j: number, di: number, dj: number) => RGBColor | undefined,
  most?: { x: number; y: number },
): Layer[] {
  const [across, down] = (["x", "y"] as const).map((k) => {
    const scale = view[k];
    const { start, size, whole } = visible(scale, at(mark[k], 0), at(mark[k], mark[k].length - 1));
    const indexAt = (part: number) => index[k](scale.value(start + size * part));
    const even = whole && Math.abs(indexAt(0) + indexAt(1) - 2 * indexAt(0.5)) < 1e-6;
    const count = Math.min(Math.ceil(size * view.density), even && most ? most[k] : Infinity);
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
  const [x, y, width, height] = [across.start, down.start, across.size, down.size];
  const box = { x: round(x), y: round(y), width: round(width), height: round(height) };
  return [pictureLayer(raster, box, view, markAttributes(mark))];
}

/** From an image's axes to its columns and rows, whose centres are at a half. */
export function cellIndex({ x, y, values, columns }: Picture): Sampler {
  return { x: scaleLinear(x, [0, columns]), y: scaleLinear(y, [0, values.length / columns]) };
}

export function imageLayers(mark: Picture, view: View): Layer[] {
  const { values, columns } = mark;
  const shade = smoothShader(mark);
  const colorAt = (i: number, j: number) =>
    shade(at(values, Math.floor(j) * columns + Math.floor(i)));
  const pixels = (cells: number) => cells * Math.ceil(LEAST_PIXELS / cells);
  const resolution = { x: pixels(columns), y: pixels(values.length / columns) };
  return sampled(mark, view, cellIndex(mark), colorAt, resolution);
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
      const polyline = new Polyline(view.resolution);
      for (const ring of [...(rings[k] ?? []), ...(rings.at(stacked ? -1 : k + 1) ?? [])]) {
        for (const [i, j] of ring) polyline.add(px(i), py(j));
        polyline.lift();
      }
      const fill = {
        fill: paint(color, true),
        "fill-opacity": opacity(mark.alpha),
        "fill-rule": "evenodd",
      };
      const style = { ...fill, "data-level": levels[k] };
      return { cost: polyline.x.length, vector: () => pathOf(mark, polyline, view, style) };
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
  // A label at the edge of the frame would be cut off.
  const hasRoom = (point: [number, number]) =>
    onLevel(point) &&
    Math.abs(2 * px(point[0]) - view.x.length) < view.x.length - 40 &&
    Math.abs(2 * py(point[1]) - view.y.length) < view.y.length - 16;
  const labels = rings.flatMap((level, k) => {
    const candidates = level.map((ring) => ring.filter(hasRoom));
    const longest = greatest(candidates, (ring) => ring.length) ?? [];
    // Each label is further round its ring than the last, so that neighbours do not collide.
    const point = longest[Math.floor(longest.length * ((0.15 + 0.38 * k) % 1))];
    if (!point) return [];
    const place = placedAt(px(point[0]), py(point[1]));
    return [svgText(view.document, formatValue(at(levels, k)), place, "middle")];
  });
  const style = { "font-size": 11, fill: paint("black"), ...halo(4) };
  const group = svgElement(
    view.document,
    "g",
    { ...markAttributes(mark, "levels"), ...style },
    labels,
  );
  return [...lines, { cost: 0, vector: () => group }];
}
