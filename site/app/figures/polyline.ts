/** Thin a path to the vertices that can be seen. */

import type { Step } from "./spec";
import { round, type View } from "./view";

/** Simplifying is quadratic at worst, so it works on this many vertices at a time. */
const BATCH = 256;
/** A piece that keeps this many vertices is noise, which simplifying would not shorten. */
const TOO_NOISY = 200_000;
const OVERHANG = 20;

/** A path in pixels, with NaN between its pieces. */
export class Polyline {
  readonly x: number[] = [];
  readonly y: number[] = [];
  readonly #resolution: number;
  #xs: number[] = [];
  #ys: number[] = [];
  // The run of points in one narrow column, of which the first, the last and the extremes matter.
  #column = Number.NaN;
  #run = 0;
  #lowX = 0;
  #lowY = 0;
  #highX = 0;
  #highY = 0;
  #lowFirst = true;
  #lastX = 0;
  #lastY = 0;

  constructor(resolution: number) {
    this.#resolution = resolution;
  }

  add(x: number, y: number): void {
    const column = Math.floor(x / this.#resolution);
    if (column !== this.#column) {
      this.#endRun();
      this.#keep(x, y);
      this.#column = column;
      this.#lowX = this.#highX = x;
      this.#lowY = this.#highY = y;
    } else if (y < this.#lowY) {
      this.#lowX = x;
      this.#lowY = y;
      this.#lowFirst = false;
    } else if (y > this.#highY) {
      this.#highX = x;
      this.#highY = y;
      this.#lowFirst = true;
    }
    this.#run++;
    this.#lastX = x;
    this.#lastY = y;
  }

  /** The path as SVG's `d` attribute. */
  toString(): string {
    let [d, command] = ["", "M"];
    this.x.forEach((x, i) => {
      if (!Number.isNaN(x)) d += `${command}${x},${this.y[i]}`;
      command = Number.isNaN(x) ? "M" : "L";
    });
    return d;
  }

  /** End the present piece. */
  lift(): void {
    this.#endRun();
    this.#column = Number.NaN;
    const [xs, ys] = [this.#xs, this.#ys];
    if (!xs.length) return;
    if (this.x.length) this.#emit(Number.NaN, Number.NaN);
    this.#emit(xs[0] as number, ys[0] as number);
    const batch = xs.length < TOO_NOISY ? BATCH : 1;
    for (let i = 0; i < xs.length - 1; i += batch) {
      this.#simplify(i, Math.min(i + batch, xs.length - 1));
    }
    this.#xs = [];
    this.#ys = [];
  }

  #endRun(): void {
    if (this.#run > 1) {
      if (this.#lowFirst) this.#keep(this.#lowX, this.#lowY);
      this.#keep(this.#highX, this.#highY);
      if (!this.#lowFirst) this.#keep(this.#lowX, this.#lowY);
      this.#keep(this.#lastX, this.#lastY);
    }
    this.#run = 0;
  }

  #keep(x: number, y: number): void {
    const last = this.#xs.length - 1;
    if (last >= 0 && x === this.#xs[last] && y === this.#ys[last]) return;
    this.#xs.push(x);
    this.#ys.push(y);
  }

  #emit(x: number, y: number): void {
    this.x.push(round(x));
    this.y.push(round(y));
  }

  /** Douglas and Peucker's method: emit what is needed after `from`, up to and including `to`. */
  #simplify(from: number, to: number): void {
    const [xs, ys] = [this.#xs, this.#ys];
    const [x0, y0] = [xs[from] as number, ys[from] as number];
    const [dx, dy] = [(xs[to] as number) - x0, (ys[to] as number) - y0];
    const squared = dx * dx + dy * dy || 1;
    let worst = (this.#resolution / 6) ** 2;
    let split = 0;
    for (let i = from + 1; i < to; i++) {
      const px = (xs[i] as number) - x0;
      const py = (ys[i] as number) - y0;
      const along = Math.max(0, Math.min(1, (px * dx + py * dy) / squared));
      const distance = (px - along * dx) ** 2 + (py - along * dy) ** 2;
      if (distance > worst) {
        worst = distance;
        split = i;
      }
    }
    if (split) {
      this.#simplify(from, split);
      this.#simplify(split, to);
    } else this.#emit(xs[to] as number, ys[to] as number);
  }
}

export type Pen = { add(x: number, y: number): void; lift(): void };

/** A pen that lifts at gaps and draws only near the frame: browsers misdraw far-off vertices. */
export function clipped(pen: Pen, view: View): Pen {
  const [right, bottom] = [view.x.length + OVERHANG, view.y.length + OVERHANG];
  let lastX = Number.NaN;
  let lastY = Number.NaN;
  let wasInside = false;

  /** Slide (x, y) towards the other end of its segment until it is inside, if it ever is. */
  function enter(x: number, y: number, otherX: number, otherY: number) {
    const inX = Math.max(-OVERHANG, Math.min(right, x));
    const y1 = inX === x ? y : otherY + ((inX - otherX) / (x - otherX)) * (y - otherY);
    const inY = Math.max(-OVERHANG, Math.min(bottom, y1));
    const x1 = inY === y1 ? inX : otherX + ((inY - otherY) / (y - otherY)) * (x - otherX);
    const onSegment = (inX - x) * (inX - otherX) <= 0 && (inY - y) * (inY - otherY) <= 0;
    if (onSegment && x1 >= -OVERHANG && x1 <= right) pen.add(x1, inY);
  }

  return {
    add(x, y) {
      const inside = x >= -OVERHANG && x <= right && y >= -OVERHANG && y <= bottom;
      if (!wasInside) enter(lastX, lastY, x, y);
      if (inside) pen.add(x, y);
      else {
        enter(x, y, lastX, lastY);
        pen.lift();
      }
      lastX = x;
      lastY = y;
      wasInside = inside;
    },
    lift() {
      this.add(Number.NaN, Number.NaN);
    },
  };
}

/** A pen that joins points with horizontal and vertical steps. */
export function stepped(pen: Pen, step: Step | null | undefined): Pen {
  if (!step) return pen;
  let lastX = Number.NaN;
  let lastY = Number.NaN;
  return {
    add(x, y) {
      const riser = step === "pre" ? lastX : step === "post" ? x : (lastX + x) / 2;
      if (!Number.isNaN(lastX + lastY + x)) {
        pen.add(riser, lastY);
        pen.add(riser, y);
      }
      pen.add(x, y);
      lastX = x;
      lastY = y;
    },
    lift() {
      lastX = Number.NaN;
      pen.lift();
    },
  };
}
