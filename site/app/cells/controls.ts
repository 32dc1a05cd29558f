/** A cell's sliders and choices. They stay in place from run to run, so a drag is never broken. */

import { find, findAll, pause } from "../dom";
import type { Control } from "../python/protocol";
import { controlElement, shapeOf } from "./elements";

const PLAY_MS = 8000;
const SLOWEST_STEP_MS = 450;
const MOST_PLAY_STEPS = 200;

type Input = HTMLInputElement | HTMLSelectElement;

export class Controls {
  /** Where the reader has moved controls to, by label. */
  positions: Record<string, number> = Object.create(null);
  /** And the value that each of those started at. */
  starts: Record<string, number> = Object.create(null);
  /** A new object for each press of Play, so that an earlier one's loop knows that it is over. */
  private playing: { button: HTMLElement } | undefined;
  /** The rows came with the page, and may be for other code than the reader has. */
  private isStored = true;

  /** `rerun` settles once the latest positions have been drawn. */
  constructor(
    private readonly box: HTMLElement,
    private readonly rerun: () => Promise<void>,
    private readonly isEdited: () => boolean,
  ) {
    box.addEventListener("input", ({ target }) => {
      if (this.playing?.button.parentElement?.contains(target as Node)) this.pause();
      this.moved(target as Input);
    });
    box.addEventListener("click", ({ target }) => {
      const button = (target as Element).closest<HTMLElement>(".play");
      if (button === this.playing?.button) this.pause();
      else if (button) this.play(button);
    });
  }

  /** Show these controls. With `complete`, there are no others. */
  show(controls: Control[], complete: boolean): void {
    const rows = findAll(".control", this.box);
    const wanted = controls.map(
      (control) =>
        rows.find((row) => row.dataset.shape === shapeOf(control) || reshape(row, control)) ??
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
  }

  /** Put every control at its start, and forget that it was moved. */
  reset(): void {
    this.pause();
    this.isStored = true;
    for (const row of findAll(".control", this.box)) {
      find<Input>("input, select", row).value = String(shapeIn(row).start);
    }
    this.positions = Object.create(null);
    this.starts = Object.create(null);
  }

  pause(): void {
    if (this.playing) this.playing.button.textContent = "Play";
    this.playing = undefined;
  }

  private moved(input: Input): Promise<void> {
    const row = input.closest(".control") as HTMLElement;
    const { label, start } = shapeIn(row);
    this.positions[label] = Number(input.value);
    if (!this.isStored || !this.isEdited()) this.starts[label] = start;
    row.querySelector(".reading")?.replaceChildren(input.value);
    return this.rerun();
  }

  private async play(button: HTMLElement): Promise<void> {
    this.pause();
    const playing = { button };
    this.playing = playing;
    button.textContent = "Pause";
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

/** Give a slider other numbers, without breaking a drag. Return false if `row` is not that slider. */
function reshape(row: HTMLElement, control: Control): boolean {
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

function shapeIn(row: HTMLElement): Control {
  return JSON.parse(row.dataset.shape ?? "{}");
}
