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
  private playing: HTMLElement | undefined;

  /** `rerun` settles once the latest positions have been drawn. */
  constructor(
    private readonly box: HTMLElement,
    private readonly rerun: () => Promise<void>,
  ) {
    box.addEventListener("input", ({ target }) => {
      if (this.playing?.parentElement?.contains(target as Node)) this.pause();
      this.moved(target as Input);
    });
    box.addEventListener("click", ({ target }) => {
      const button = (target as Element).closest<HTMLElement>(".play");
      if (button === this.playing) this.pause();
      else if (button) this.play(button);
    });
  }

  /** Show these controls. With `complete`, there are no others. */
  show(controls: Control[], complete: boolean): void {
    const rows = findAll(".control", this.box);
    const wanted = controls.map(
      (control) =>
        rows.find((row) => row.dataset.shape === shapeOf(control)) ?? controlElement(control),
    );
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
    for (const row of findAll(".control", this.box)) {
      find<Input>("input, select", row).value = String(shapeIn(row).start);
    }
    this.positions = Object.create(null);
    this.starts = Object.create(null);
  }

  pause(): void {
    if (this.playing) this.playing.textContent = "Play";
    this.playing = undefined;
  }

  private moved(input: Input): Promise<void> {
    const row = input.closest(".control") as HTMLElement;
    const { label, start } = shapeIn(row);
    this.positions[label] = Number(input.value);
    this.starts[label] = start;
    row.querySelector(".reading")?.replaceChildren(input.value);
    return this.rerun();
  }

  private async play(button: HTMLElement): Promise<void> {
    this.pause();
    this.playing = button;
    button.textContent = "Pause";
    const range = find<HTMLInputElement>("input", button.parentElement as HTMLElement);
    const [min, max, step] = [Number(range.min), Number(range.max), Number(range.step)];
    const stride = Math.ceil((max - min) / step / MOST_PLAY_STEPS);
    const interval = Math.min(SLOWEST_STEP_MS, (PLAY_MS * stride * step) / (max - min));
    const isAtEnd = () => range.valueAsNumber + step * 0.999 > max;
    let next = isAtEnd() ? min : range.valueAsNumber + stride * step;
    while (this.playing === button) {
      range.valueAsNumber = next;
      await Promise.all([this.moved(range), pause(interval)]);
      if (this.playing === button && (isAtEnd() || !button.isConnected)) this.pause();
      next = range.valueAsNumber + stride * step;
    }
  }
}

function shapeIn(row: HTMLElement): { label: string; start: number } {
  return JSON.parse(row.dataset.shape ?? "{}");
}
