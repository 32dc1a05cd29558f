/** Draw a panel: its axes, its marks and its colour bar. */

import { sum } from "d3";
import { drawAxes, drawColorbar } from "./axes";
import { contourLayers, imageLayers, pictureLayer } from "./fields";
import { bandLayers, barLayers, type Layer, segmentLayers, seriesLayers } from "./layers";
import { COLORBAR, type PanelLayout, type Width } from "./layout";
import { drawNote } from "./notes";
import { Raster } from "./raster";
import type { Mark, Panel } from "./spec";
import { svgElement } from "./svg";
import { hasBackdrop, round, type Size, type Surface, scalesOf, type View } from "./view";

/** The cost that a panel's layers may have in all before they are drawn as pixels. */
const BUDGET = 40_000;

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
  return runs.map((run) =>
    run instanceof Raster ? pictureLayer(run, box, view, { "data-mark": "crowd" }) : run,
  );
}

/** The panel's data, and over them its notes. */
function drawMarks(panel: Panel, view: View): Element[] {
  const marks = panel.marks.toSorted((a, b) => a.zorder - b.zorder);
  const layers = marks.flatMap((mark) => layersOf(mark, view));
  const data = withinBudget(layers, view).map((layer) => layer.vector());
  const notes = marks.flatMap((mark) => (mark.kind === "text" ? drawNote(mark, view) : []));
  // An inner svg element clips the data to the frame, and unlike a clipPath needs no id.
  return [svgElement(view.document, "svg", { class: "figure-data" }, data), ...notes];
}

function drawing(document: Document, name: string, [width, height]: Size, parts: Element[]) {
  const attributes = {
    ...{ class: name, width, height, viewBox: `0 0 ${width} ${height}` },
    ...{ preserveAspectRatio: "none", "text-anchor": "middle" },
    "aria-hidden": "true", // The frame around it is one image to assistive technology.
  };
  return svgElement(document, "svg", attributes, parts);
}

/** The frame's SVG and that of its colour bar. */
export function drawPanel(layout: PanelLayout, size: Size, widths: Width[], surface: Surface) {
  const { panel } = layout;
  const { document } = surface;
  const view = { ...surface, ...scalesOf(panel, size), fixed: hasBackdrop(panel) };
  const parts = [...drawAxes(layout, widths, view), ...drawMarks(panel, view)];
  const plot = drawing(document, "figure-plot", size, parts);
  const colorbar = drawColorbar(layout, size[1], document);
  if (!colorbar.length) return [plot];
  return [plot, drawing(document, "figure-key", [COLORBAR.width, size[1]], colorbar)];
}

/** Text that is equal for two panels when their axes and colour bars look the same. */
export function axesKey(layout: PanelLayout, size: Size, width: Width): string {
  const { panel, colorbar } = layout;
  const { x, y } = scalesOf(panel, size);
  const ticks = [
    { ...layout[width].x, values: layout[width].x.values.map(x.place).map(round) },
    { ...layout.y, values: layout.y.values.map(y.place).map(round) },
  ];
  const grids = [panel.x.grid, panel.y.grid];
  return JSON.stringify([size, ticks, panel.framed, grids, panel.colorbar, colorbar]);
}

/** Replace the marks in what `drawPanel` made, and keep its axes. */
export function redrawMarks(frame: Element, { panel }: PanelLayout, size: Size, surface: Surface) {
  const clip = frame.querySelector(".figure-data") as Element;
  while (clip.nextSibling) clip.nextSibling.remove();
  const view = { ...surface, ...scalesOf(panel, size), fixed: hasBackdrop(panel) };
  clip.replaceWith(...drawMarks(panel, view));
}
