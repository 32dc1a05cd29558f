/** A curve that the reader sketches. Python is told only when the answer is asked for. */

import { gettext } from "../language";
import type { Handled, Point } from "../python/messages";
import { clip, Handle, valueAt } from "./handle";

const SVG = "http://www.w3.org/2000/svg";

export class Guess extends Handle<Extract<Handled, { kind: "guess" }>> {
  /** The height of the sketch at each knot that it has reached. */
  private heights: (number | undefined)[] = [];
  /** During a stroke, the pixels where the pointer last was. */
  private pen: Point | undefined;
  private readonly line = document.createElementNS(SVG, "path");
  private readonly dots = document.createElementNS(SVG, "path");

  constructor(row: HTMLElement) {
    super(row);
    const { layer, line, dots } = this;
    layer.dataset.empty = gettext("Draw your guess here");
    line.setAttribute("stroke-width", "2.5");
    dots.setAttribute("stroke-width", "6");
    layer.appendChild(document.createElementNS(SVG, "svg")).append(line, dots);
    layer.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      layer.setPointerCapture(event.pointerId);
      this.pen = this.pixelsOf(event);
      this.strokeTo(this.pen);
    };
    layer.onpointermove = (event) => event.isPrimary && this.strokeTo(this.pixelsOf(event));
    layer.addEventListener("lostpointercapture", () => {
      this.pen = undefined;
    });
  }

  paint(): void {
    const { frame, sketch, layer } = this;
    const isOpen = !this.points.length;
    layer.classList.toggle("open", isOpen);
    layer.classList.toggle("blank", !sketch.length);
    const places = frame ? sketch.map(([x, y]) => [frame.x.place(x), frame.y.place(y)]) : [];
    const seen = places.filter((place) => place.every(Number.isFinite));
    this.line.setAttribute("d", seen.length ? `M${seen.join("L")}` : "");
    this.dots.setAttribute("d", seen.map((place) => `M${place}h0`).join(""));
    (this.field("y") as HTMLInputElement).readOnly = !isOpen;
    const button = this.row.querySelector("button") as HTMLElement;
    const label = isOpen ? gettext("Show the answer") : gettext("Guess again");
    if (button.textContent !== label) button.textContent = label;
    const own = frame?.marks.find(({ control }) => control?.label === this.shape.label);
    if (!isOpen && own?.control?.remark) this.showStatus(own.control.remark);
  }

  protected enter(_name: string, value: number | undefined): void {
    this.heights[this.picker.selectedIndex] =
      value === undefined ? undefined : clip(value, this.shape.y);
  }

  protected act(): void {
    if (this.points.length) {
      [this.heights, this.points] = [[], []];
      this.showStatus();
    } else if (this.sketch.length < 2) {
      this.showStatus(
        gettext("Make a guess first: draw it, or enter heights at two places or more."),
      );
    } else {
      this.points = this.sketch;
    }
  }

  protected fill(): void {
    this.setField("y", this.heights[this.picker.selectedIndex]);
  }

  private get sketch(): Point[] {
    return this.shape.knots.flatMap((x, at): Point[] => {
      const y = this.heights[at];
      return y === undefined ? [] : [[x, y]];
    });
  }

  /** Set the knot that is nearest the pointer, and those that it has passed on its way. */
  private strokeTo([left, top]: Point): void {
    const { frame, pen, shape } = this;
    if (!frame || !pen) return;
    const places = shape.knots.map((x) => frame.x.place(x));
    const distances = places.map((place) => Math.abs(place - left) + 1 || Infinity);
    const nearest = distances.indexOf(Math.min(...distances));
    places.forEach((place, at) => {
      const part = (place - pen[0]) / (left - pen[0]);
      const isPassed = part >= 0 && part <= 1;
      // A knot that the pointer is leaving keeps the height at which it was crossed.
      const isAhead = at === nearest && (left === pen[0] || part > 1);
      if (!isPassed && !isAhead && (at !== nearest || this.heights[at] !== undefined)) return;
      const pixel = isPassed ? pen[1] + part * (top - pen[1]) : top;
      this.heights[at] = valueAt(pixel, frame.y, shape.y);
    });
    this.pen = [left, top];
    this.picker.selectedIndex = nearest;
    this.fill();
    this.paint();
  }
}
