/** A cell's controls. They stay in place from run to run, so a drag is never broken. */

import { find, findAll, pause } from "../dom";
import type { Handles } from "../handles/handles";
import { gettext } from "../language";
import { notify } from "../notices";
import type { Control, Position, Repeatable } from "../python/messages";
import { controlElement, shapeOf } from "./elements";
import { type Figures, loadDrawing } from "./figures";

const PLAY_MS = 8000;
const SLOWEST_STEP_MS = 450;
const MOST_PLAY_STEPS = 200;

type Input = HTMLInputElement | HTMLSelectElement;

export class Controls {
  /** Where the reader has moved controls to, by label. */
  positions: Record<string, Position> = Object.create(null);
  /** The starting value of each control that has been moved. */
  starts: Record<string, Position> = Object.create(null);
  /** A new object for each press of Play. A loop ends when this is no longer its own object. */
  private playing: { button: HTMLElement } | undefined;
  /** The controls on show are the build's, which may not match the reader's edited code. */
  private isStored = true;
  private handles: Promise<Handles> | undefined;

  /** `rerun` settles once the latest positions have been drawn. */
  constructor(
    private readonly box: HTMLElement,
    private readonly figures: Figures,
    private readonly rerun: () => Promise<void>,
    private readonly isEdited: () => boolean,
  ) {
    box.addEventListener("input", ({ target }) => {
      if (this.playing?.button.parentElement?.contains(target as Node)) this.pause();
      if ((target as Element).matches(".handled :not([type=hidden])")) this.operate(target);
      else this.moved(target as Input);
    });
    box.addEventListener("change", ({ target }) => this.operate(target, true));
    box.addEventListener("focusin", ({ target }) => {
      if ((target as Element).closest(".handled")) this.useHandles(() => figures.hydrate());
    });
    figures.box.addEventListener("drawn", () => this.showHandles());
    box.addEventListener("click", ({ target }) => {
      if ((target as Element).matches("button")) this.operate(target);
      const button = (target as Element).closest<HTMLElement>(".play");
      if (button === this.playing?.button) this.pause();
      else if (button) this.play(button);
    });
  }

  /** Show these controls. With `complete`, remove all the others. */
  show(controls: Control[], complete: boolean): void {
    const rows = findAll(".control", this.box);
    const wanted = controls.map(
      (control) =>
        rows.find((row) => row.dataset.shape === shapeOf(control) || updateSlider(row, control)) ??
        controlElement(control),
    );
    this.isStored = false;
    const labels = controls.map(({ label }) => label);
    for (const row of rows) {
      if (!wanted.includes(row) && (complete || labels.includes(shapeIn(row).label))) row.remove();
    }
    wanted.forEach((row, at) => {
      if (!row.isConnected) this.box.insertBefore(row, this.box.children[at] ?? null);
    });
    this.showHandles();
  }

  /** Put every control at its start, and forget that it was moved. */
  reset(): void {
    this.pause();
    this.isStored = true;
    for (const row of findAll(".control:not(.repeatable)", this.box)) {
      find<Input>("input, select", row).value = JSON.stringify(shapeIn(row).start);
    }
    this.positions = Object.create(null);
    this.starts = Object.create(null);
    if (this.handles) this.useHandles(() => this.figures.hydrate());
  }

  pause(): void {
    if (this.playing) this.playing.button.textContent = gettext("Play");
    this.playing = undefined;
  }

  private showHandles(): void {
    if (this.handles || this.box.querySelector(".handled")) this.useHandles((all) => all.show());
  }

  private operate(target: EventTarget | null, isFinal = false): void {
    const part = target as HTMLElement;
    if (part.closest(".handled")) this.useHandles((all) => all.operate(part, isFinal));
  }

  /** The code for drag_points and draw_guess loads when one is first drawn or touched. */
  private useHandles(use: (handles: Handles) => unknown): void {
    this.handles ??= Promise.all([import("../handles/handles"), loadDrawing()]).then(
      ([{ Handles }, { framesIn }]) => new Handles(this.box, this.figures.box, framesIn),
    );
    this.handles.then(use, ({ message }) => {
      this.handles = undefined;
      notify(
        "handles",
        gettext("The figure's controls could not load. {reason}", { reason: message }),
      );
    });
  }

  private moved(input: Input): Promise<void> {
    const row = input.closest(".control") as HTMLElement;
    const { label, start } = shapeIn(row);
    this.positions[label] = JSON.parse(input.value);
    if (!this.isStored || !this.isEdited()) this.starts[label] = start;
    row.querySelector(".reading")?.replaceChildren(input.value);
    return this.rerun();
  }

  private async play(button: HTMLElement): Promise<void> {
    this.pause();
    const playing = { button };
    this.playing = playing;
    button.textContent = gettext("Pause");
    const range = find<HTMLInputElement>("input", button.parentElement as HTMLElement);
    const [min, max, step] = [Number(range.min), Number(range.max), Number(range.step)];
    const stride = Math.ceil((max - min) / step / MOST_PLAY_STEPS);
    const interval = Math.min(SLOWEST_STEP_MS, (PLAY_MS * stride * step) / (max - min));
    const isAtEnd = () => range.valueAsNumber + step * 0.999 > max;
    let next = isAtEnd() ? min : range.valueAsNumber + stride * step;
    while (this.playing === playing) {
      range.valueAsNumber = next;
      await Promise.all([this.moved(range), pause(interval)]);
      if (this.playing === playing && (isAtEnd() || !button.isConnected)) this.pause();
      next = range.valueAsNumber + stride * step;
    }
  }
}

/** Update a slider's range in place, so that a drag goes on. Return false if `row` is another control. */
function updateSlider(row: HTMLElement, control: Control): boolean {
  const old = shapeIn(row);
  if (old.kind !== "slider" || control.kind !== "slider") return false;
  if (old.label !== control.label || old.play !== control.play) return false;
  const { low: min, high: max, step, value } = control;
  const range = find<HTMLInputElement>("input", row);
  const isMoved = value !== control.start;
  Object.assign(range, { min, max, step }, isMoved ? {} : { value });
  find(".reading", row).replaceChildren(range.value);
  row.dataset.shape = shapeOf(control);
  return true;
}

function shapeIn(row: HTMLElement): Exclude<Control, Repeatable> {
  return JSON.parse(row.dataset.shape ?? "{}");
}
