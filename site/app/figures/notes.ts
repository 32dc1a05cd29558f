/** Text and arrows. */

import { paint } from "./colors";
import { textWidth } from "./labels";
import type { Note, Place } from "./spec";
import {
  halo,
  markAttributes,
  opacity,
  placedAt,
  strokeAttributes,
  svgElement,
  svgText,
} from "./svg";
import { POINT, round, type View } from "./view";

type Point = [x: number, y: number];

const LEADING = 1.2;
/** An arrow stops `gap` pixels short. Its head is `angle` radians to each side of its shaft. */
const ARROW = { gap: 3, angle: 0.44, head: 6 };
/** How far outside the frame text may go. */
const OUTSIDE = 14;
const ALIGNED = { left: [0, "start"], center: [0.5, "middle"], right: [1, "end"] } as const;
const RAISED = {
  top: [0, "top"],
  center: [0.5, "middle"],
  bottom: [1, "bottom"],
  baseline: [1, "bottom"],
} as const;

function locate({ x, y, inAxes }: Place, view: View): Point {
  return inAxes ? [view.x.fraction(x), view.y.fraction(y)] : [view.x.place(x), view.y.place(y)];
}

/** The path of an arrow, whose head is `head` pixels long. */
function arrowPath(from: Point, [x, y]: Point, head: number): string {
  const [dx, dy] = [x - from[0], y - from[1]];
  const [length, angle] = [Math.hypot(dx, dy), Math.atan2(dy, dx)];
  const back = ([x, y]: Point, distance: number, turn: number): Point => [
    x - distance * Math.cos(angle + turn),
    y - distance * Math.sin(angle + turn),
  ];
  const tip = back([x, y], Math.min(ARROW.gap, length), 0);
  const barb = (turn: number) => back(tip, Math.min(head, length / 3), turn);
  const strokes = [[from, tip], ...(head ? [[barb(ARROW.angle), tip, barb(-ARROW.angle)]] : [])];
  return strokes.map((stroke) => `M${stroke.map((point) => point.map(round)).join("L")}`).join("");
}

export function drawNote(note: Note, view: View): SVGElement[] {
  const { document } = view;
  const [placeX, placeY] = locate(note.at, view);
  const inView = (x: number, y: number) =>
    Math.abs(x / view.x.length - 0.5) < 0.65 && Math.abs(y / view.y.length - 0.5) < 0.65;
  if (!inView(placeX, placeY)) return [];

  const size = round(note.size * 1.3);
  const [width, height] = [
    textWidth(note.text, size),
    LEADING * size * note.text.split("\n").length,
  ];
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

  const attributes = {
    ...markAttributes(note),
    "data-room": `${least} ${spare}`,
    transform: dx || dy ? placedAt(dx, dy) : undefined,
    ...{ "text-anchor": textAnchor, "font-size": size, "font-weight": note.bold ? 600 : undefined },
    ...{ fill: paint(note.color, view.fixed), opacity: opacity(note.alpha) },
    ...(!view.fixed && note.color !== "white" && halo(3)),
  };
  const lines = svgText(document, note.text, placedAt(x, y, note.rotation), lineAnchor, LEADING);
  const text = svgElement(document, "g", attributes, [lines]);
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
  const start: Point = [fromX + part * (toX - fromX), fromY + part * (toY - fromY)];
  const d = arrowPath(
    start,
    [toX, toY],
    note.arrow.head ? ARROW.head * Math.max(1, note.arrow.width * POINT) : 0,
  );
  const style = {
    ...markAttributes(note, "arrow"),
    ...strokeAttributes(paint(note.arrow.color, view.fixed), note.arrow.width),
    ...{ fill: "none", "stroke-linejoin": "round", opacity: opacity(note.alpha) },
  };
  return [svgElement(document, "g", style, [svgElement(document, "path", { d })]), text];
}
