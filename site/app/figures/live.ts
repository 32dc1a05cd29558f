/** Figures in the page: drawn at their real size, with values on hover and downloads. */

import { downloadButtons } from "./downloads";
import { drawPanel } from "./draw";
import { followPointer } from "./hover";
import { layOut } from "./layout";
import { caption, type Frame, skeleton, summary } from "./skeleton";
import { type Figure, type FigureSpec, unpack } from "./spec";
import { type Surface, svgElement } from "./view";

type Room = { sizes: [number, number][]; narrow: boolean };
type Shown = { figure: Figure; body: HTMLElement; frames: Frame[]; room?: Room };

const shown = new WeakMap<Element, Shown>();

const resizing = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const state = shown.get(target);
    if (!target.isConnected) resizing.unobserve(target);
    else if (state) draw(state);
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
  const sizes = frames.map(({ frame, layout }): [number, number] => [
    frame.clientWidth || layout.width,
    frame.clientHeight || layout.height,
  ]);
  return { sizes, narrow: getComputedStyle(body).getPropertyValue("--narrow") !== "" };
}

function draw(state: Shown, room = measure(state)): void {
  if (JSON.stringify(room) === JSON.stringify(state.room)) return;
  state.room = room;
  const { sizes, narrow } = room;
  const surface = { document, density: Math.min(devicePixelRatio, 2), grain: 0.5, picture };
  state.frames.forEach(({ frame, layout }, i) => {
    const widths = [narrow ? "narrow" : "wide"] as const;
    frame.replaceChildren(...drawPanel(layout, sizes[i] ?? [1, 1], [...widths], surface));
  });
}

/** Draw into an attached figure element, in place of whatever figure it held. */
export function show(target: HTMLElement, spec: FigureSpec): void {
  const figure = unpack(spec);
  const { body, frames } = skeleton(document, figure, layOut(figure));
  const state = { figure, body, frames };
  const before = shown.get(target)?.room;
  shown.set(target, state);
  target.classList.add("figure");

  // The foot stays, so that an open description stays open and a focused button keeps the focus.
  const old = target.querySelector(".figure-body");
  if (old) {
    old.replaceWith(body);
    target.querySelector(".figure-summary")?.replaceWith(summary(document, figure));
  } else target.replaceChildren(body, caption(document, figure));
  if (!target.querySelector(".figure-downloads")) {
    const buttons = downloadButtons(() => shown.get(target) ?? state);
    target.querySelector(".figure-foot")?.append(buttons);
  }

  for (const frame of frames) followPointer(frame, body);
  // Under a slider the room seldom changes, and a right guess saves one layout of the page.
  if (before?.sizes.length === frames.length) draw(state, before);
  draw(state);
  resizing.observe(target);
}
