/** Find the value that lies nearest to a place in a frame. */

import { gettext, pgettext } from "../language";
import { namedStatistics } from "./boxplot";
import { cellIndex, gridIndex } from "./fields";
import { ends } from "./layers";
import { at, type Bars, type Box, type Mark, type Panel, type Segments } from "./spec";
import { formatOn, formatValue } from "./ticks";
import type { Scales } from "./view";

/** `distance` ranks readings: it is in pixels for points, and larger for what lies behind them. */
export type Reading = { mark: Mark; x: number; y: number; distance: number; rows: string[][] };

const WITHIN_BAR = 12;
const WITHIN_FIELD = 16;

/** The index whose distance is least, and that distance. */
function nearest(count: number, distanceOf: (i: number) => number): [number, number] {
  let [best, least] = [-1, Infinity];
  for (let i = 0; i < count; i++) {
    const distance = distanceOf(i);
    if (distance < least) {
      best = i;
      least = distance;
    }
  }
  return [best, least];
}

function outside(value: number, a: number, b: number): number {
  return Math.max(Math.min(a, b) - value, value - Math.max(a, b), 0);
}

function readMark(mark: Mark, panel: Panel, view: Scales, px: number, py: number): Reading | null {
  const row = (k: "x" | "y", first: number, last = first) => {
    const [from, to] = [formatOn(panel[k], first), formatOn(panel[k], last)];
    const isSingle = Object.is(first + 0, last + 0);
    return [panel[k].label || k, isSingle ? from : gettext("{from} to {to}", { from, to })];
  };
  const field = (x: number, y: number, value: number) => ({
    ...{ mark, x: view.x.place(x), y: view.y.place(y), distance: WITHIN_FIELD },
    rows: [
      row("x", x),
      row("y", y),
      [panel.colorbar?.label || gettext("value"), formatValue(value, 4)],
    ],
  });

  function readBetween(mark: Bars | Segments): Reading | null {
    const [i, distance] = nearest(mark.x.length, (i) => {
      const [x, y, x2, y2] = ends(mark, i, view);
      return Math.hypot(outside(px, x, x2), outside(py, y, y2));
    });
    if (i < 0) return null;
    const [x, y, x2, y2] = ends(mark, i, view);
    const span = (k: "x" | "y") => row(k, at(mark[k], i), at(mark[`${k}2`], i));
    if (mark.kind === "segments" || mark.across) {
      const rows = (["x", "y"] as const).filter((k) => k !== mark.across).map(span);
      const within = (v: number, a: number, b: number) =>
        Math.max(Math.min(a, b), Math.min(Math.max(a, b), v));
      const behind = mark.kind === "bars" ? 2 * WITHIN_FIELD : 6;
      return {
        mark,
        x: within(px, x, x2),
        y: within(py, y, y2),
        distance: 2 * distance + behind,
        rows,
      };
    }
    const [along, up] = mark.horizontal ? (["y", "x"] as const) : (["x", "y"] as const);
    const length = mark.lengths?.[i] ?? at(mark[`${up}2`], i) - at(mark[up], i);
    const rows = [mark.centres ? row(along, at(mark.centres, i)) : span(along), row(up, length)];
    const tip = mark.horizontal ? { x: x2, y: (y + y2) / 2 } : { x: (x + x2) / 2, y: y2 };
    return { mark, ...tip, distance: distance + WITHIN_BAR, rows };
  }

  function readBox(box: Box): Reading | null {
    const { at: place, horizontal, n, statistics } = box;
    if (!n) return null;
    const [along, up] = horizontal ? (["y", "x"] as const) : (["x", "y"] as const);
    const pointer = { x: px, y: py };
    const reach = Object.values(statistics).map((value) => view[up].edge(value));
    const [centre, median] = [view[along].place(place), view[up].edge(statistics.median ?? 0)];
    const beyond = outside(pointer[up], Math.min(...reach), Math.max(...reach));
    const rows = namedStatistics(box).map(([name, v]) => [name, formatOn(panel[up], v)]);
    return {
      mark,
      ...(horizontal ? { x: median, y: centre } : { x: centre, y: median }),
      distance: Math.hypot(pointer[along] - centre, beyond),
      rows: [
        row(along, place),
        [pgettext("how many a box has", "values"), formatValue(n)],
        ...rows,
      ],
    };
  }

  if (mark.box) return readBox(mark.box);
  if (mark.boxPart === "line") return null;
  switch (mark.kind) {
    case "line":
    case "points":
    case "band": {
      // Along a line, the pointer picks the x and need only be near in y.
      const slack = mark.kind === "points" ? 1 : 0.05;
      const [i, squared] = nearest(mark.x.length, (i) => {
        const x = view.x.place(at(mark.x, i));
        const y = view.y.place(at(mark.y, i));
        const seen = x > -1 && x < view.x.length + 1 && y > -1 && y < view.y.length + 1;
        return seen ? (x - px) ** 2 + slack * (y - py) ** 2 : Infinity;
      });
      if (i < 0) return null;
      const [x, y] = [at(mark.x, i), at(mark.y, i)];
      const rows = [row("x", x), mark.kind === "band" ? row("y", y, at(mark.y2, i)) : row("y", y)];
      if (mark.kind !== "band" && mark.values) {
        rows.push([panel.colorbar?.label || gettext("value"), formatValue(at(mark.values, i), 4)]);
      }
      const place = { x: view.x.place(x), y: view.y.place(y) };
      const ranked = (Math.sqrt(squared) + Math.hypot(place.x - px, place.y - py)) / 2;
      return { mark, ...place, distance: ranked + (mark.kind === "band" ? WITHIN_BAR : 0), rows };
    }
    case "bars":
    case "segments":
      return readBetween(mark);
    case "contour": {
      const i = Math.round(gridIndex(mark.x)(view.x.value(px)));
      const j = Math.round(gridIndex(mark.y)(view.y.value(py)));
      if (!(i in mark.x && j in mark.y)) return null;
      return field(at(mark.x, i), at(mark.y, j), at(mark.values, j * mark.x.length + i));
    }
    case "image": {
      const index = cellIndex(mark);
      const [i, j] = [Math.floor(index.x(view.x.value(px))), Math.floor(index.y(view.y.value(py)))];
      const k = j * mark.columns + i;
      if (i < 0 || i >= mark.columns || !(k in mark.values)) return null;
      return field(...cellCentre(mark, k), at(mark.values, k));
    }
    case "text":
      return null;
  }
}

/** The place of an image's kth value. */
export function cellCentre(mark: Mark & { kind: "image" }, k: number): [number, number] {
  const { x, y, columns, values } = mark;
  const along = (edges: Float64Array, i: number, count: number) =>
    at(edges, 0) + (i + 0.5) * ((at(edges, 1) - at(edges, 0)) / count);
  return [
    along(x, k % columns, columns),
    along(y, Math.floor(k / columns), values.length / columns),
  ];
}

export function probe(panel: Panel, view: Scales, x: number, y: number): Reading | undefined {
  const readings = panel.marks.map((mark) => readMark(mark, panel, view, x, y)).reverse();
  const [best] = nearest(readings.length, (i) => readings[i]?.distance ?? Infinity);
  return readings[best] ?? undefined;
}
