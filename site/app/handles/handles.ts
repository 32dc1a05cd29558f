/** Put a cell's points and guesses on its figures. This loads on first use. */

import type { framesIn } from "../figures/live";
import { Guess } from "./guess";
import type { Frame, Handle } from "./handle";
import styles from "./handles.late.css";
import { Points } from "./points";

document.head.appendChild(document.createElement("style")).append(styles);

export class Handles {
  private readonly byRow = new Map<Element, Handle>();
  /** The one that was last touched, which gets any new point in a frame that has several. */
  private latest: Handle | undefined;

  constructor(
    private readonly controls: HTMLElement,
    private readonly figures: HTMLElement,
    private readonly framesOf: typeof framesIn,
  ) {
    figures.addEventListener("click", (event) => {
      const pressed = (event.target as Element).closest(".figure-frame");
      const here = [...this.byRow.values()].filter(
        (handle): handle is Points => handle instanceof Points && handle.frame?.frame === pressed,
      );
      // A screen reader's click on the figure has no coordinates.
      if (event.detail) (here.find((handle) => handle === this.latest) ?? here[0])?.addAt(event);
    });
  }

  /** Lay each control over the frame that has its mark. Layers survive a redraw, so a drag goes on. */
  show(): void {
    for (const [row, { layer }] of this.byRow) {
      if (row.isConnected) continue;
      layer.remove();
      this.byRow.delete(row);
    }
    const frames = [...this.figures.children].flatMap(this.framesOf);
    for (const row of this.controls.querySelectorAll<HTMLElement>(".handled")) {
      const handle = this.handleOf(row);
      const isOwn = ({ marks }: Frame) =>
        marks.some(({ control }) => control?.label === handle.shape.label);
      handle.frame = frames.find(isOwn);
      if (handle.frame) cover(handle.frame, handle.layer);
      else handle.layer.remove();
      handle.paint();
    }
  }

  operate(part: HTMLElement, isFinal: boolean): void {
    const row = part.closest<HTMLElement>(".handled");
    if (!row?.isConnected) return;
    this.latest = this.handleOf(row);
    this.latest.operate(part, isFinal);
  }

  private handleOf(row: HTMLElement): Handle {
    const known = this.byRow.get(row);
    if (known) return known;
    const { kind } = JSON.parse(row.dataset.shape ?? "{}");
    const handle = kind === "points" ? new Points(row) : new Guess(row);
    handle.layer.addEventListener("pointerdown", () => {
      this.latest = handle;
    });
    this.byRow.set(row, handle);
    return handle;
  }
}

function cover({ frame }: Frame, layer: HTMLElement): void {
  const figure = frame.closest("figure") as HTMLElement;
  if (layer.parentElement !== figure) figure.append(layer);
  const [inner, outer] = [frame.getBoundingClientRect(), figure.getBoundingClientRect()];
  Object.assign(layer.style, {
    left: `${inner.left - outer.left - figure.clientLeft}px`,
    top: `${inner.top - outer.top}px`,
    width: `${inner.width}px`,
    height: `${inner.height}px`,
  });
}
