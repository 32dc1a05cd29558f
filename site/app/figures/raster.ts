/** Pixels, for marks with too many parts to be elements. It needs no canvas, so the build can use it. */

import { polygonContains, type RGBColor } from "d3";
import type { Polygon } from "./markers";
import type { Polyline } from "./polyline";

/** How much of each pixel around a centre a marker covers, as (dx, dy, cover) triples. */
export type Stamp = Float32Array;

const SAMPLES = [-1 / 3, 0, 1 / 3];

/** The part of a marker that lies between two radii. */
export function stamp(shape: Polygon | undefined, outer: number, inner = 0): Stamp {
  const within = (x: number, y: number, radius: number) =>
    radius > 0 &&
    (shape ? polygonContains(shape, [x / radius, y / radius]) : Math.hypot(x, y) <= radius);
  const reach = Math.ceil(outer * 1.4);
  const triples: number[] = [];
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      let hits = 0;
      for (const y of SAMPLES) {
        for (const x of SAMPLES) {
          if (within(dx + x, dy + y, outer) && !within(dx + x, dy + y, inner)) hits++;
        }
      }
      if (hits) triples.push(dx, dy, hits / 9);
    }
  }
  return Float32Array.from(triples);
}

export class Raster {
  readonly width: number;
  readonly height: number;
  /** RGBA, not premultiplied. */
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  #visited?: Uint8Array;
  #cover?: Float32Array;

  constructor(width: number, height: number) {
    this.width = Math.max(1, Math.round(width));
    this.height = Math.max(1, Math.round(height));
    this.data = new Uint8ClampedArray(4 * this.width * this.height);
  }

  /** Lay a colour over the pixel at an index. */
  blend(index: number, { r, g, b }: RGBColor, alpha: number): void {
    const { data } = this;
    const i = 4 * index;
    // The middle of a dense cloud is its colour already, and most of the work lands there.
    if (data[i + 3] === 255 && data[i] === r && data[i + 1] === g && data[i + 2] === b) return;
    const total = alpha + ((data[i + 3] as number) / 255) * (1 - alpha);
    const share = alpha / total;
    const kept = 1 - share;
    data[i] = r * share + (data[i] as number) * kept;
    data[i + 1] = g * share + (data[i + 1] as number) * kept;
    data[i + 2] = b * share + (data[i + 2] as number) * kept;
    data[i + 3] = 255 * total;
  }

  drawStamp(shape: Stamp, x: number, y: number, color: RGBColor, alpha: number): void {
    const { width, height } = this;
    const column = Math.floor(x);
    const row = Math.floor(y);
    for (let k = 0; k < shape.length && alpha > 0; k += 3) {
      const i = column + (shape[k] as number);
      const j = row + (shape[k + 1] as number);
      if (i >= 0 && i < width && j >= 0 && j < height) {
        this.blend(j * width + i, color, alpha * (shape[k + 2] as number));
      }
    }
  }

  /** Draw a path with a brush. Like a stroke in SVG, it does not darken where it crosses itself. */
  stroke({ x, y }: Polyline, scale: number, brush: Stamp, color: RGBColor, alpha: number): void {
    const { width, height } = this;
    this.#visited ??= new Uint8Array(width * height);
    this.#cover ??= new Float32Array(width * height);
    const [visited, cover] = [this.#visited, this.#cover];
    const centres: number[] = [];
    for (let k = 1; k < x.length; k++) {
      const x0 = (x[k - 1] as number) * scale;
      const y0 = (y[k - 1] as number) * scale;
      const dx = (x[k] as number) * scale - x0;
      const dy = (y[k] as number) * scale - y0;
      const steps = Math.ceil(Math.max(Math.abs(dx), Math.abs(dy), 1));
      const [stepX, stepY] = [dx / steps, dy / steps];
      for (let s = 0; s <= steps; s++) {
        const i = x0 + s * stepX;
        const j = y0 + s * stepY;
        const index = (j | 0) * width + (i | 0);
        if (i >= 0 && i < width && j >= 0 && visited[index] === 0) {
          visited[index] = 1;
          centres.push(index);
        }
      }
    }
    const covered: number[] = [];
    for (const centre of centres) {
      visited[centre] = 0;
      for (let k = 0; k < brush.length; k += 3) {
        const i = (centre % width) + (brush[k] as number);
        const index = centre + (brush[k + 1] as number) * width + (brush[k] as number);
        if (i < 0 || i >= width || index < 0 || index >= cover.length) continue;
        if (cover[index] === 0) covered.push(index);
        cover[index] = Math.max(cover[index] as number, brush[k + 2] as number);
      }
    }
    for (const index of covered) {
      if (alpha > 0) this.blend(index, color, alpha * (cover[index] as number));
      cover[index] = 0;
    }
  }
}
