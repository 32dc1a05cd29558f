/** Values under a pointer, a finger or the arrow keys. */

import { plain } from "./labels";
import { probe } from "./probe";
import { element, type Frame, keyColor } from "./skeleton";
import { scalesOf } from "./view";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP = 12;
const CLEARANCE = 12;

export function followPointer(shown: Frame, body: HTMLElement): void {
  const { frame } = shown;
  const ring = element(document, "div", "figure-ring");
  const tip = element(document, "div", "figure-tip");
  const holder = element(document, "div", "figure-reading");
  frame.after(holder);
  let pointer: [number, number] | undefined;
  let pending = 0;

  function hide() {
    cancelAnimationFrame(pending);
    holder.replaceChildren();
  }

  function read(x: number, y: number) {
    const { panel } = shown.layout;
    return probe(panel, scalesOf(panel, [frame.clientWidth, frame.clientHeight]), x, y);
  }

  function showAt(x: number, y: number) {
    pointer = [x, y];
    const reading = read(x, y);
    if (!reading) return hide();
    const { mark, rows } = reading;
    tip.replaceChildren(
      ...(mark.label ? [element(document, "b", "", plain(mark.label))] : []),
      ...rows.map(([name = "", value = ""]) =>
        element(document, "div", "", element(document, "span", "", plain(name)), " ", plain(value)),
      ),
    );
    holder.replaceChildren(ring, tip);
    const atX = Math.max(0, Math.min(frame.clientWidth, reading.x));
    const atY = Math.max(0, Math.min(frame.clientHeight, reading.y));
    ring.style.translate = `${atX}px ${atY}px`;
    ring.style.borderColor = keyColor(mark);
    // Above the point, clear of a finger, unless that would leave the figure.
    const [inner, outer] = [frame.getBoundingClientRect(), body.getBoundingClientRect()];
    const { offsetWidth: width, offsetHeight: height } = tip;
    const left = Math.min(atX - width / 2, outer.right - inner.left - width);
    const above = atY - CLEARANCE - height;
    const top = above < outer.top - inner.top ? atY + CLEARANCE : above;
    tip.style.translate = `${Math.round(Math.max(outer.left - inner.left, left))}px ${Math.round(top)}px`;
  }

  function follow({ clientX, clientY }: PointerEvent) {
    holder.removeAttribute("role");
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(() => {
      const { left, top } = frame.getBoundingClientRect();
      showAt(clientX - left, clientY - top);
    });
  }

  frame.tabIndex = 0;
  frame.addEventListener("pointermove", follow);
  frame.addEventListener("pointerdown", follow);
  // A finger leaves whenever it lifts: its reading stays until the focus moves on.
  frame.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
  frame.addEventListener("pointercancel", hide);
  frame.addEventListener("blur", hide);
  frame.addEventListener("focus", () => holder.setAttribute("role", "status"));
  frame.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hide();
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    holder.setAttribute("role", "status");
    const { clientWidth: width, clientHeight: height } = frame;
    if (!pointer) return showAt(0, height / 2);
    // Go on until the reading changes, so that every press says something new.
    let [x, y] = pointer;
    const before = read(x, y);
    for (;;) {
      [x, y] = [x + KEY_STEP * arrow[0], y + KEY_STEP * arrow[1]];
      if (x < 0 || x > width + KEY_STEP || y < -KEY_STEP || y > height + KEY_STEP) {
        return showAt(...pointer);
      }
      const now = read(x, y);
      if (now?.mark !== before?.mark || `${now?.rows}` !== `${before?.rows}`) return showAt(x, y);
    }
  });
}
