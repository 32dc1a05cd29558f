/** Figures in the page: drawn at their real size, with values on hover and downloads. */

import { downloadButtons } from "./downloads";
import { axesKey, drawPanel, redrawMarks } from "./draw";
import { followPointer } from "./hover";
import { hasFormulas } from "./labels";
import { layOut, type Width } from "./layout";
import { caption, type Frame, skeleton, updateCaption } from "./skeleton";
import { type Figure, type FigureSpec, unpack } from "./spec";
import { svgElement } from "./svg";
import { type Size, type Surface, scalesOf } from "./view";

export { toSvg } from "./downloads";

type Shown = {
  figure: Figure;
  hasFormulas: boolean;
  body: HTMLElement;
  /** The markup of the body before anything was drawn in it. */
  outline: string;
  frames: (Frame & { axes?: string })[];
  room?: Room;
};
type Room = { sizes: Size[]; width: Width };

const shown = new WeakMap<Element, Shown>();

/** The spec that each element was last asked to show, while the code for formulas loads. */
const awaited = new WeakMap<Element, FigureSpec>();
let formulas: typeof import("./formulas") | undefined;

const resizing = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const state = shown.get(target);
    if (!target.isConnected) resizing.unobserve(target);
    else if (state) fit(state);
  }
});

/** A canvas shows at once, where an image would be blank for a frame while it loaded. */
const picture: Surface["picture"] = ({ width, height, data }, box) => {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
  const holder = svgElement(document, "foreignObject", box);
  holder.append(canvas);
  return holder;
};

function measure({ frames, body }: Shown): Room {
  // A figure that is hidden has no size yet, and is drawn again when it gets one.
  const sizes = frames.map(
    ({ frame, layout }): Size => [
      frame.clientWidth || layout.width,
      frame.clientHeight || layout.height,
    ],
  );
  return { sizes, width: getComputedStyle(body).getPropertyValue("--narrow") ? "narrow" : "wide" };
}

function draw(state: Shown, room: Room): void {
  state.room = room;
  const density = Math.min(devicePixelRatio, 2);
  const surface = { document, density, resolution: 0.5, picture };
  state.frames.forEach((part, at) => {
    const { frame, layout } = part;
    const size = room.sizes[at] ?? [1, 1];
    const axes = axesKey(layout, size, room.width);
    if (axes === part.axes) redrawMarks(frame, layout, size, surface);
    else frame.replaceChildren(...drawPanel(layout, size, [room.width], surface));
    part.axes = axes;
    if (state.hasFormulas) formulas?.typeset(frame);
  });
  state.body.dispatchEvent(new Event("drawn", { bubbles: true }));
}

/** The frames of a figure that has been drawn here, with their marks and their scales. */
export function framesIn(figure: Element) {
  const { frames = [], room } = shown.get(figure) ?? {};
  return frames.map(({ frame, layout: { panel } }, at) => {
    return { frame, marks: panel.marks, ...scalesOf(panel, room?.sizes[at] ?? [1, 1]) };
  });
}

function fit(state: Shown): void {
  const room = measure(state);
  if (JSON.stringify(room) !== JSON.stringify(state.room)) draw(state, room);
}

/**
 * Draw into an attached figure element, in place of whatever figure it held. That is done at once,
 * unless these are the first formulas that the page has met.
 */
export async function show(target: HTMLElement, spec: FigureSpec): Promise<void> {
  const figure = unpack(spec);
  awaited.delete(target);
  if (!hasFormulas(figure)) return render(target, figure, false);
  if (!formulas) {
    awaited.set(target, spec);
    formulas = await import("./formulas");
    if (awaited.get(target) !== spec) return;
  }
  render(target, formulas.withPlainFormulas(figure, document), true);
}

function render(target: HTMLElement, figure: Figure, hasFormulas: boolean): void {
  const { body, frames } = skeleton(document, figure, layOut(figure));
  const next: Shown = { figure, hasFormulas, body, frames, outline: outlineOf(body) };
  const before = shown.get(target);
  // The foot stays, so that an open description stays open and a focused button keeps the focus.
  updateCaption(target, figure);
  if (before?.room && before.outline === next.outline) update(before, before.room, next);
  else replace(target, next);
}

/** Under a slider it is mostly the marks that change, and the page need not be laid out again. */
function update(state: Shown, room: Room, next: Shown): void {
  state.figure = next.figure;
  state.hasFormulas = next.hasFormulas;
  state.frames.forEach((part, at) => {
    const { frame, layout } = next.frames[at] as Frame;
    part.layout = layout;
    part.frame.setAttribute("aria-label", frame.getAttribute("aria-label") ?? "");
  });
  for (const reading of state.body.querySelectorAll(".figure-reading")) reading.replaceChildren();
  draw(state, room);
}

function replace(target: HTMLElement, state: Shown): void {
  const { figure, body, frames } = state;
  shown.set(target, state);
  if (state.hasFormulas) formulas?.typeset(body);
  target.classList.add("figure");
  const old = target.querySelector(".figure-body");
  if (old) old.replaceWith(body);
  else target.replaceChildren(body, caption(document, figure));
  if (!target.querySelector(".figure-downloads")) {
    const buttons = downloadButtons(() => shown.get(target) ?? state);
    target.querySelector(".figure-foot")?.append(buttons);
  }
  for (const frame of frames) followPointer(frame, body);
  fit(state);
  resizing.observe(target);
}

/** A body's markup without its frames' ARIA labels, which change with the data but take no room. */
function outlineOf(body: HTMLElement): string {
  return body.outerHTML.replace(/ role="img" aria-label="[^"]*"/g, "");
}
