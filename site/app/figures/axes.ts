/** Axes, grid lines and colour bars. They hang outside the frame, in room that layout.ts leaves. */

import { pairs, range } from "d3";
import { levelColors, MUTED, paint, RULE, smoothShader } from "./colors";
import { COLORBAR, type PanelLayout, type Width } from "./layout";
import type { Shading } from "./spec";
import { type Attributes, type LineAnchor, placedAt, rectangle, svgElement, svgText } from "./svg";
import { type Ticks, widestLabel } from "./ticks";
import { round, type Scale, scaleOf, type View } from "./view";

const TICK = 4;
const PADDING = 4;
const SHADES = 64;
const CRISP = { "shape-rendering": "crispEdges" };
const AXIS_LINE = { stroke: MUTED, "stroke-opacity": 0.6, ...CRISP };

/** How a tick and its label lie on one side of a frame. */
type Side = {
  place(value: number, degrees?: number): string;
  tick: string;
  shift: string;
  align: "start" | "middle" | "end";
  anchor: LineAnchor;
};

function below({ x, y }: View, rotation: number): Side {
  const isTurned = Math.abs(rotation) >= 10;
  return {
    place: (value, degrees) => placedAt(x.place(value), y.length, degrees),
    tick: `M0,0v${TICK}`,
    shift: placedAt(0, TICK + PADDING + (isTurned ? 2 : 0)),
    align: isTurned ? (rotation > 0 ? "end" : "start") : "middle",
    anchor: isTurned ? "middle" : "top",
  };
}

/** The left side of a frame if `x` is 0, and otherwise the right side, which lies at `x`. */
function beside(x: number, y: Scale, rotation: number): Side {
  const outwards = x ? 1 : -1;
  const isUpright = Math.abs(rotation) > 60;
  return {
    place: (value, degrees) => placedAt(x, y.place(value), degrees),
    tick: `M0,0h${outwards * TICK}`,
    shift: placedAt(outwards * (TICK + PADDING), 0),
    align: isUpright ? "middle" : x ? "start" : "end",
    anchor: isUpright ? (rotation > 0 ? "bottom" : "top") : "middle",
  };
}

function drawTicks(document: Document, ticks: Ticks, side: Side, tags: Attributes): SVGElement[] {
  if (!ticks.values.length) return [];
  const strokes = ticks.values.map((value) =>
    svgElement(document, "path", { d: side.tick, transform: side.place(value) }),
  );
  const labels = ticks.values.map((value, i) =>
    svgText(document, ticks.labels[i] ?? "", side.place(value, ticks.rotation), side.anchor),
  );
  const style = { fill: MUTED, "text-anchor": side.align, transform: side.shift };
  return [
    svgElement(document, "g", { ...tags, ...AXIS_LINE }, strokes),
    svgElement(document, "g", { ...tags, ...style }, labels),
  ];
}

function line(document: Document, x1: number, y1: number, x2: number, y2: number): SVGElement {
  return svgElement(document, "line", {
    x1: round(x1),
    y1: round(y1),
    x2: round(x2),
    y2: round(y2),
  });
}

/** A panel's grid and axes, with x ticks for each of the given ranges of width. */
export function drawAxes(layout: PanelLayout, widths: Width[], view: View): SVGElement[] {
  const { panel } = layout;
  const { document, x, y } = view;
  if (!panel.framed) return [];
  const grid = (tags: Attributes, lines: SVGElement[]) =>
    svgElement(document, "g", { ...tags, stroke: RULE, ...CRISP }, lines);
  const parts: SVGElement[] = [];
  for (const width of widths) {
    const ticks = layout[width].x;
    const only = { "data-only": widths.length > 1 ? width : undefined };
    if (panel.x.grid) {
      const lines = ticks.values.map(x.place).map((at) => line(document, at, 0, at, y.length));
      parts.push(grid({ "data-grid": "x", ...only }, lines));
    }
    const side = below(view, ticks.rotation);
    parts.push(...drawTicks(document, ticks, side, { "data-axis": "x", ...only }));
  }
  if (panel.y.grid) {
    const lines = layout.y.values.map(y.place).map((at) => line(document, 0, at, x.length, at));
    parts.push(grid({ "data-grid": "y" }, lines));
  }
  const left = beside(0, y, layout.y.rotation);
  const edges = [
    line(document, 0, 0, 0, y.length),
    line(document, 0, y.length, x.length, y.length),
  ];
  return [
    ...parts,
    ...drawTicks(document, layout.y, left, { "data-axis": "y" }),
    svgElement(document, "g", { ...AXIS_LINE, "stroke-linecap": "square" }, edges),
  ];
}

/** A line for each contour, a band between each two filled contours, or else a smooth ramp. */
function drawShades(document: Document, shading: Shading, y: Scale, [low, high]: [number, number]) {
  const levels = shading.levels ?? [];
  const colors = levelColors(shading);
  const band = (from: number, to: number, fill?: string) => {
    // Each band reaches under the one before it, so that no seam shows.
    const box = rectangle(0, y.place(from) + 0.5, COLORBAR.width, y.place(to));
    return svgElement(document, "rect", { ...box, fill });
  };
  if (!levels.length) {
    const shade = smoothShader(shading);
    const edges = range(SHADES + 1).map((i) => low + ((high - low) * i) / SHADES);
    return pairs(edges, (a, b) => band(a, b, shade((a + b) / 2)?.formatHex()));
  }
  if (shading.filled) {
    return pairs(levels).map(([a, b], k) => band(a, b, paint(colors[k] ?? "none", true)));
  }
  return levels.map(y.place).map((at, k) => {
    const level = line(document, 0, at, COLORBAR.width, at);
    level.setAttribute("stroke", paint(colors[k] ?? "none"));
    return level;
  });
}

/** The contents of a panel's colour bar, which are none if it has no such bar. */
export function drawColorbar(layout: PanelLayout, height: number, document: Document) {
  if (!layout.panel.colorbar || !layout.colorbar) return [];
  const { axis, ticks } = layout.colorbar;
  const y = scaleOf(axis, height, true);
  const shades = drawShades(document, layout.panel.colorbar, y, axis.limits);
  const label = svgText(document, axis.label, placedAt(COLORBAR.width, height / 2, 90), "top");
  const beyond = placedAt(12 + widestLabel(ticks), 0);
  return [
    svgElement(document, "g", { "stroke-width": 3, ...CRISP }, shades),
    ...drawTicks(document, ticks, beside(COLORBAR.width, y, 0), { "data-axis": "color" }),
    svgElement(document, "g", { fill: MUTED, transform: beyond }, [label]),
  ];
}
