/** Draw a panel's frame with Observable Plot. Its axes hang outside, in room left by layout.ts. */

import * as Plot from "@observablehq/plot";
import { pairs, range, sum } from "d3";
import { levelColors, MUTED, paint, RULE, smoothShader } from "./colors";
import { contourLayers, imageLayers, pictureLayer } from "./fields";
import { bandLayers, barLayers, type Layer, segmentLayers, seriesLayers } from "./layers";
import { KEY, type PanelLayout, type Width } from "./layout";
import { noteMarks } from "./notes";
import { Raster } from "./raster";
import type { Axis, Mark, Panel } from "./spec";
import type { Ticks } from "./ticks";
import {
  type Drawing,
  hasBackdrop,
  type Ruler,
  round,
  ruler,
  type Surface,
  svgElement,
  tagged,
  textWidth,
  type View,
} from "./view";

/** The cost that a panel's layers may have in all before they are drawn as pixels. */
const BUDGET = 40_000;
const KEY_SHADES = 64;

function layersOf(mark: Mark, view: View): Layer[] {
  switch (mark.kind) {
    case "line":
    case "points":
      return seriesLayers(mark, view);
    case "band":
      return bandLayers(mark, view);
    case "segments":
      return segmentLayers(mark, view);
    case "bars":
      return barLayers(mark, view);
    case "contour":
      return contourLayers(mark, view);
    case "image":
      return imageLayers(mark, view);
    case "text":
      return [];
  }
}

/** Turn the costly layers of a crowded panel into pictures, one for each unbroken run of them. */
function withinBudget(layers: Layer[], view: View): Layer[] {
  if (sum(layers, (layer) => layer.cost) <= BUDGET) return layers;
  const fair = BUDGET / 2 / layers.length;
  const box = { x: 0, y: 0, width: view.x.length, height: view.y.length };
  const runs: (Layer | Raster)[] = [];
  for (const layer of layers) {
    const last = runs.at(-1);
    const joins = last instanceof Raster && layers.length > 50;
    if (!layer.raster || (layer.cost <= fair && !joins)) runs.push(layer);
    else if (last instanceof Raster) layer.raster(last, view.density);
    else {
      const raster = new Raster(box.width * view.density, box.height * view.density);
      layer.raster(raster, view.density);
      runs.push(raster);
    }
  }
  return runs.map((run) => (run instanceof Raster ? pictureLayer(run, box, view, "crowd") : run));
}

function axisMark(name: "x" | "y", ticks: Ticks, only = "", options: Plot.AxisYOptions = {}) {
  const labels = new Map(ticks.values.map((value, i) => [value, ticks.labels[i]]));
  const axis = name === "x" ? (Plot.axisX as typeof Plot.axisY) : Plot.axisY;
  return axis(ticks.values, {
    text: (value: number) => labels.get(value),
    tickRotate: -ticks.rotation,
    ...{ label: null, color: MUTED, strokeOpacity: 0.6, tickSize: 4, tickPadding: 4 },
    ...tagged({ "data-axis": name, "data-only": only }),
    ...options,
  });
}

function scaleOptions({ log, limits }: Axis): Plot.ScaleOptions {
  return { type: log ? "log" : "linear", domain: limits, axis: null };
}

function plot(document: Document, width: number, height: number, options: Plot.PlotOptions) {
  const svg = Plot.plot({ document, width, height, margin: 0, ...options }) as SVGSVGElement;
  svg.querySelector("style")?.remove();
  for (const name of ["class", "font-family", "font-size"]) svg.removeAttribute(name);
  svg.setAttribute("preserveAspectRatio", "none");
  // The frame is one image to assistive technology, and Plot's labels are not allowed on groups.
  svg.setAttribute("aria-hidden", "true");
  for (const group of svg.querySelectorAll("[aria-label]")) {
    group.removeAttribute("aria-label");
    group.removeAttribute("aria-hidden");
  }
  return svg;
}

function drawKey({ panel: { colorbar }, key }: PanelLayout, height: number, document: Document) {
  if (!colorbar || !key) return [];
  const [low, high] = key.axis.limits;
  const levels = colorbar.levels ?? [];
  const literal = (value: (string | undefined)[]) => ({ value, scale: null });
  let shades: Plot.Markish;
  if (levels.length && !colorbar.filled) {
    const stroke = literal(levelColors(colorbar).map((color) => paint(color)));
    shades = Plot.ruleY(levels, { stroke, strokeWidth: 3 });
  } else {
    const edges = range(KEY_SHADES + 1).map((i) => low + ((high - low) * i) / KEY_SHADES);
    const bands = pairs(levels.length ? levels : edges);
    const shade = smoothShader(colorbar);
    const fill = levels.length
      ? levelColors(colorbar).map((color) => paint(color, true))
      : bands.map(([a, b]) => shade((a + b) / 2)?.formatHex());
    shades = Plot.rect(bands, {
      y1: "0",
      y2: "1",
      fill: literal(fill),
      insetBottom: -0.5,
      shapeRendering: "crispEdges",
    });
  }
  const beyond = 12 + Math.max(0, ...key.ticks.labels.map((label) => textWidth(label)));
  const svg = plot(document, KEY.width, height, {
    y: scaleOptions(key.axis),
    marks: [
      shades,
      axisMark("y", key.ticks, "", { anchor: "right", ...tagged({ "data-axis": "color" }) }),
      Plot.text([key.axis.label], {
        ...{ frameAnchor: "right", textAnchor: "middle", lineAnchor: "top", rotate: -90 },
        ...{ dx: Math.round(beyond), fill: MUTED },
      }),
    ],
  });
  svg.setAttribute("class", "figure-key");
  return [svg];
}

type Size = [width: number, height: number];

function viewOf({ panel }: PanelLayout, [width, height]: Size, surface: Surface): View {
  const [x, y] = [ruler(panel.x, width, false), ruler(panel.y, height, true)];
  return { ...surface, x, y, fixed: hasBackdrop(panel) };
}

/** The grid and the axes, with x ticks for the given ranges of width. */
function guideMarks(layout: PanelLayout, widths: Width[]): Plot.Markish[] {
  const { panel, y } = layout;
  if (!panel.framed) return [];
  const faint = { stroke: RULE, strokeOpacity: 1, shapeRendering: "crispEdges" };
  const edge = { stroke: MUTED, strokeOpacity: 0.6, shapeRendering: "crispEdges" };
  return [
    widths.map((range) => {
      const only = widths.length > 1 ? range : "";
      const { x } = layout[range];
      const tags = tagged({ "data-grid": "x", "data-only": only });
      const grid = panel.x.grid ? Plot.ruleX(x.values, { ...faint, ...tags }) : null;
      return [grid, axisMark("x", x, only)];
    }),
    panel.y.grid ? Plot.ruleY(y.values, { ...faint, ...tagged({ "data-grid": "y" }) }) : null,
    axisMark("y", y),
    Plot.frame({ anchor: "left", ...edge }),
    Plot.frame({ anchor: "bottom", ...edge }),
  ];
}

function plotIn({ x, y }: Panel, view: View, marks: Plot.Markish[]): SVGSVGElement {
  const scales = { x: scaleOptions(x), y: scaleOptions(y) };
  return plot(view.document, view.x.length, view.y.length, { ...scales, marks });
}

function isReady(drawing: Drawing): drawing is SVGElement {
  return "nodeType" in Object(drawing);
}

function rendered(drawings: Drawing[], panel: Panel, view: View): Element[] {
  if (drawings.every(isReady)) return drawings;
  const marks = drawings.map((drawing) => (isReady(drawing) ? () => drawing : drawing));
  return [...plotIn(panel, view, marks).children];
}

/** The panel's data, and over them its notes. */
function drawMarks(panel: Panel, view: View): Element[] {
  const marks = panel.marks.toSorted((a, b) => a.zorder - b.zorder);
  const layers = marks.flatMap((mark) => layersOf(mark, view));
  const data = withinBudget(layers, view).map((layer) => layer.vector());
  const notes = marks.flatMap((mark) => (mark.kind === "text" ? noteMarks(mark, view) : []));
  // An inner svg element clips the data to the frame, and unlike a clipPath needs no id.
  const clip = svgElement(view.document, "svg", { class: "figure-data" });
  clip.append(...rendered(data, panel, view));
  return [clip, ...rendered(notes, panel, view)];
}

/** The frame's SVG and that of its colour bar. */
export function drawPanel(layout: PanelLayout, size: Size, widths: Width[], surface: Surface) {
  const view = viewOf(layout, size, surface);
  const frame = plotIn(layout.panel, view, guideMarks(layout, widths));
  frame.setAttribute("class", "figure-plot");
  frame.append(...drawMarks(layout.panel, view));
  return [frame, ...drawKey(layout, size[1], surface.document)];
}

/** Text that is equal for two panels when their guides and colour bars look the same. */
export function guidesOf(layout: PanelLayout, size: Size, width: Width, surface: Surface): string {
  const { panel, key } = layout;
  const view = viewOf(layout, size, surface);
  const placed = (ticks: Ticks, along: Ruler) => ({
    ...ticks,
    values: ticks.values.map((value) => round(along.place(value))),
  });
  const ticks = [placed(layout[width].x, view.x), placed(layout.y, view.y)];
  return JSON.stringify([
    size,
    ticks,
    panel.framed,
    panel.x.grid,
    panel.y.grid,
    panel.colorbar,
    key,
  ]);
}

/** Replace the marks in what `drawPanel` made, and keep its guides. */
export function redrawMarks(frame: Element, layout: PanelLayout, size: Size, surface: Surface) {
  const clip = frame.querySelector(".figure-data") as Element;
  while (clip.nextSibling) clip.nextSibling.remove();
  clip.replaceWith(...drawMarks(layout.panel, viewOf(layout, size, surface)));
}
