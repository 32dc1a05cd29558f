/**
 * The room around each panel, and its ticks. These follow from the spec alone, for two ranges of
 * width, and figures.css does the rest: so the build and the page give a figure the same height.
 */

import { max, sum } from "d3";
import { textWidth } from "./labels";
import type { Axis, Figure, Panel } from "./spec";
import { chooseTicks, type Ticks, widestLabel } from "./ticks";

export type Width = "wide" | "narrow";

/** The least width of each range. figures.css changes over at the same place. */
const LEAST = { wide: 560, narrow: 290 };
const COLUMN = 700;
const PIXELS_PER_INCH = 115;
const GAP = 16;
const RIGHT = 16;
/** The room under a frame that a figure's usual height allows for. */
const USUAL_BOTTOM = 60;
export const COLORBAR = { gap: 12, width: 12 };

export type PanelLayout = {
  panel: Panel;
  left: number;
  right: number;
  /** The frame's size in a text column of full width, near enough. */
  width: number;
  height: number;
  y: Ticks;
  colorbar: { axis: Axis; ticks: Ticks } | null;
} & Record<Width, { x: Ticks; tickRoom: number; bottom: number }>;

export type Layout = { panels: PanelLayout[]; style: Record<string, string> };

function colorbarAxis({ colorbar }: Panel, height: number): PanelLayout["colorbar"] {
  if (!colorbar) return null;
  const { levels, label } = colorbar;
  let [low, high] = levels ? [levels[0] ?? 0, levels.at(-1) ?? 1] : colorbar.scale.limits;
  if (low === high)
    [low, high] = [low - (Math.abs(low) || 1) / 10, high + (Math.abs(low) || 1) / 10];
  const plain = { log: false, whole: false, names: null, rotation: 0, grid: false };
  const axis: Axis = { ...plain, label, limits: [low, high], ticks: levels ?? null };
  return { axis, ticks: chooseTicks(axis, height, true) };
}

export function layOut(figure: Figure): Layout {
  const { size, rows, columns, panels } = figure;
  const down = Math.min(rows.length, new Set(panels.map((p) => p.cell[0])).size + 1);
  const along = Math.min(columns.length, new Set(panels.map((p) => p.cell[1])).size + 1);
  const stackedAlong = panels.length > 6 ? 2 : 1;
  const stackedDown = Math.ceil(panels.length / stackedAlong);

  let width = Math.min(COLUMN, Math.max(320 * along, size ? size[0] * PIXELS_PER_INCH : COLUMN));
  const natural = size
    ? (width * size[1]) / size[0]
    : down > 1
      ? 240 * down
      : along > 1
        ? 290
        : 360;
  const height = Math.max(190 * down, Math.min(natural, 300 + 260 * down));
  const stackedRow = panels.length > 1 ? 220 : Math.max(190, Math.min(290, height * 0.8));
  const share = (tracks: number[], from: number, to: number) =>
    sum(tracks.slice(from, to)) / sum(tracks);

  const planned = panels.map((panel) => {
    const [top, , bottom] = panel.cell;
    const tall = Math.max(110, height * share(rows, top, bottom) - 80);
    // Equal axes may leave the frame much lower than its room.
    const least = Math.min(tall, stackedRow - 60, panel.shape ? 200 / panel.shape : tall);
    const y = chooseTicks(panel.y, panel.y.ticks ? least : Math.min(tall, 1.3 * least), true);
    return {
      panel,
      tall,
      y,
      colorbar: colorbarAxis(panel, least),
      left: Math.max(36, widestLabel(y) + 10),
    };
  });

  const laidOut = planned.map(({ panel, tall, y, colorbar, ...own }): PanelLayout => {
    const [, first, , last] = panel.cell;
    const aligned = planned.filter((p) => p.panel.cell[1] === first && p.left < own.left + 30);
    const left = panel.framed ? (max(aligned, (p) => p.left) ?? 0) : RIGHT;
    const right = colorbar
      ? COLORBAR.gap +
        COLORBAR.width +
        8 +
        widestLabel(colorbar.ticks) +
        (colorbar.axis.label ? 20 : 0)
      : RIGHT;
    const part = share(columns, first, last);
    const frame = (whole: number, high: number) =>
      Math.max(30, Math.min(whole - left - right, high * (panel.shape ?? Infinity)));
    const below = (length: number) => {
      const x = chooseTicks(panel.x, length, false);
      const tilt = Math.abs(Math.sin((x.rotation * Math.PI) / 180));
      const lines = max(x.labels, (label) => label.split("\n").length) ?? 1;
      const tickRoom = panel.framed ? Math.ceil(12 + 12 * lines + tilt * widestLabel(x)) : 4;
      const labelLines = sum(panel.x.label.split("\n"), (line) =>
        Math.ceil(textWidth(line, 13) / (length + 2 * RIGHT)),
      );
      return { x, tickRoom, bottom: tickRoom + 18 * labelLines };
    };
    if (panel.shape && panels.length === 1) {
      width = Math.min(width, Math.max(300, Math.round(tall * panel.shape + left + right + 20)));
    }
    const drawn = frame((width + GAP) * part - GAP, tall);
    return {
      ...{ panel, left, right, y, colorbar },
      width: Math.round(drawn),
      height: Math.max(1, Math.round(panel.shape ? drawn / panel.shape : tall)),
      wide: below(frame((Math.min(width, LEAST.wide) + GAP) * part - GAP, tall)),
      narrow: below(frame((LEAST.narrow + GAP) / stackedAlong - GAP, stackedRow - 70)),
    };
  });

  // Frames that stand side by side end level.
  for (const { panel, wide } of laidOut) {
    const beside = laidOut.filter((other) => other.panel.cell[2] === panel.cell[2]);
    wide.bottom = max(beside, (other) => other.wide.bottom) ?? 0;
  }

  // Long, turned names make the figure taller, and leave its frames their height.
  const excess = (width: Width) =>
    Math.max(0, ...laidOut.map((panel) => panel[width].bottom - USUAL_BOTTOM));

  const least = Math.min(...rows);
  const rowTracks = (ratios: number[]) => ratios.map((r) => `auto ${r / least}fr`).join(" ");
  return {
    panels: laidOut,
    style: {
      "--width": `${width < COLUMN ? `${Math.round(width)}px` : "100%"}`,
      "--height": `${Math.round(height + excess("wide"))}px`,
      "--rows": rowTracks(rows),
      "--columns": columns.map((c) => `minmax(0,${c / Math.min(...columns)}fr)`).join(" "),
      "--stacked-height": `${Math.round(stackedRow * stackedDown + excess("narrow"))}px`,
      "--stacked-rows": `${stackedDown}`,
      "--stacked-columns": `${stackedAlong}`,
    },
  };
}
