/** What points and guesses share: a row of fields, and a layer over the figure's frame. */

import type { framesIn } from "../figures/live";
import type { Scale } from "../figures/view";
import type { Field, Handled, Point } from "../python/messages";

export type Frame = ReturnType<typeof framesIn>[number];

export abstract class Handle<Shape extends Handled = Handled> {
  /** It is for pointers alone. The row does the same by keyboard and screen reader. */
  readonly layer = document.createElement("div");
  frame: Frame | undefined;
  readonly shape: Shape;
  protected readonly picker: HTMLSelectElement;
  private readonly position: HTMLInputElement;
  private readonly status: HTMLElement;
  private readonly hint: string;

  constructor(protected readonly row: HTMLElement) {
    this.shape = JSON.parse(row.dataset.shape ?? "{}");
    this.picker = row.querySelector("select") as HTMLSelectElement;
    this.position = row.querySelector("[type=hidden]") as HTMLInputElement;
    this.status = row.querySelector("[role=status]") as HTMLElement;
    this.hint = this.status.textContent ?? "";
    this.layer.className = "handles";
    this.layer.ariaHidden = "true";
    row.addEventListener("keydown", (event) => this.stepField(event));
  }

  /** Bring the layer and the row up to date. */
  abstract paint(): void;
  /** Take in a number from a field. */
  protected abstract enter(name: string, value: number | undefined): void;
  protected abstract act(action: string): void;
  /** Show the chosen point's numbers in the fields. */
  protected abstract fill(): void;

  /** Act on a button, a field or the picker. A field is tidied once its number `isFinal`. */
  operate(part: HTMLElement, isFinal: boolean): void {
    if (part instanceof HTMLInputElement && !isFinal) {
      this.enter(part.name, part.value ? part.valueAsNumber : undefined);
    } else {
      if (part.dataset.act) this.act(part.dataset.act);
      this.fill();
    }
    this.paint();
  }

  /** The points that the program is given. */
  protected get points(): Point[] {
    return JSON.parse(this.position.value);
  }

  protected set points(points: Point[]) {
    if (JSON.stringify(points) === this.position.value) return;
    this.position.value = JSON.stringify(points);
    this.position.dispatchEvent(new Event("input", { bubbles: true }));
  }

  protected showStatus(words = this.hint): void {
    if (this.status.textContent !== words) this.status.textContent = words;
  }

  protected field(name: string): HTMLInputElement | null {
    return this.row.querySelector(`[name=${name}]`);
  }

  protected setField(name: string, value: number | undefined): void {
    const field = this.field(name);
    if (field) field.value = value === undefined ? "" : String(tidy(value));
  }

  /** Where a pointer is, in pixels from the frame's corner. */
  protected pixelsOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.layer.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** A field takes any number, so the size of an arrow key's step is set here. */
  private stepField(event: KeyboardEvent): void {
    const steps = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 }[event.key];
    const input = event.target;
    if (!steps || !(input instanceof HTMLInputElement) || input.readOnly) return;
    event.preventDefault();
    const field = Reflect.get(this.shape, input.name) as Field;
    const from = input.value ? input.valueAsNumber + steps * field.step : middleOf(field);
    this.setField(input.name, clip(from, field));
    this.operate(input, false);
  }
}

export function clip(value: number, { low, high }: Field): number {
  return Math.min(Math.max(value, low), high);
}

export function middleOf({ low, high, step }: Field): number {
  return step ? tidy(Math.round((low + high) / 2 / step) * step) : low;
}

/** The value at a pixel, with no more digits than a pixel can tell apart. */
export function valueAt(pixel: number, ruler: Scale, field: Field): number {
  const value = ruler.value(pixel);
  const unit = 10 ** Math.floor(Math.log10(Math.abs(ruler.value(pixel + 1) - value)));
  return clip(tidy(Math.round(value / unit) * unit || value), field);
}

function tidy(value: number): number {
  return Number(value.toPrecision(12));
}
