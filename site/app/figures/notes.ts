/** Text and arrows. */

import * as Plot from "@observablehq/plot";
import { PAPER, paint } from "./colors";
import type { Note, Place } from "./spec";
import { hooks } from "./svg";
import { POINT, pixels, round, textWidth, type View } from "./view";

/** How far outside the frame text may go. */
const OUTSIDE = 14;
const ALIGNED = { left: [0, "start"], center: [0.5, "middle"], right: [1, "end"] } as const;
const RAISED = {
  top: [0, "top"],
  center: [0.5, "middle"],
  bottom: [1, "bottom"],
  baseline: [1, "bottom"],
} as const;

function locate({ x, y, inAxes }: Place, view: View): [number, number] {
  return inAxes ? [view.x.fraction(x), view.y.fraction(y)] : [view.x.place(x), view.y.place(y)];
}

export function noteMarks(note: Note, view: View): Plot.Markish[] {
  const [placeX, placeY] = locate(note.at, view);
  const inView = (x: number, y: number) =>
    Math.abs(x / view.x.length - 0.5) < 0.65 && Math.abs(y / view.y.length - 0.5) < 0.65;
  if (!inView(placeX, placeY)) return [];

  const size = round(note.size * 1.3);
  const [width, height] = [textWidth(note.text, size), 1.2 * size * note.text.split("\n").length];
  const [before, textAnchor] = ALIGNED[note.ha];
  const [above, lineAnchor] = RAISED[note.va];
  const dx = round(note.offset[0] * POINT);
  const dy = round(-note.offset[1] * POINT - (note.va === "bottom" ? size / 4 : 0));
  // Text that would run off a narrow page slides back in.
  const reach = note.rotation ? 0 : width;
  const least = Math.round(before * reach - dx - 2 * OUTSIDE);
  const spare = Math.round((1 - before) * reach + dx - OUTSIDE);
  const x = round(Math.max(least, Math.min(view.x.length - spare, placeX)));
  const y = round(Math.max(-OUTSIDE, Math.min(view.y.length + OUTSIDE, placeY)));

  const text = Plot.text([note.text], {
    ...{ x: pixels([x]), y: pixels([y]), dx, dy, textAnchor, lineAnchor, lineHeight: 1.2 },
    fontSize: size,
    fontWeight: note.bold ? 600 : undefined,
    rotate: -note.rotation,
    fill: paint(note.color, view.fixed),
    opacity: note.alpha,
    ...(!view.fixed && note.color !== "white" && { stroke: PAPER, strokeWidth: 3 }),
    ...hooks(note, "text", { "data-room": `${least} ${spare}` }),
  });
  if (!note.arrow) return [text];
  const [toX, toY] = locate(note.arrow.to, view);
  if (!inView(toX, toY)) return [text];

  // The arrow leaves the text's box on the way from its middle to the target.
  const [midX, midY] = [x + dx + (0.5 - before) * width, y + dy + (0.5 - above) * height];
  const exit = Math.min(
    (width / 2 + 2) / Math.abs(toX - midX),
    (height / 2 + 4) / Math.abs(toY - midY),
  );
  const part = note.text ? Math.min(1, exit) : 0;
  const [fromX, fromY] = note.text ? [midX, midY] : [x + dx, y + dy];
  const arrow = Plot.arrow([0], {
    x1: pixels([round(fromX + part * (toX - fromX))]),
    y1: pixels([round(fromY + part * (toY - fromY))]),
    x2: pixels([round(toX)]),
    y2: pixels([round(toY)]),
    stroke: paint(note.arrow.color, view.fixed),
    strokeWidth: round(note.arrow.width * POINT),
    headLength: note.arrow.head ? 9 : 0,
    headAngle: 50,
    insetEnd: 3,
    opacity: note.alpha,
    ...hooks(note, "arrow"),
  });
  return [arrow, text];
}
