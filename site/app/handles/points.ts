/** Points that the reader drags, adds and removes. */

import { gettext } from "../language";
import type { Handled, Point } from "../python/messages";
import { clip, Handle, middleOf, valueAt } from "./handle";

export class Points extends Handle<Extract<Handled, { kind: "points" }>> {
  /** During a drag, the pixels from the pointer to its point. */
  private offset: Point | undefined;

  constructor(row: HTMLElement) {
    super(row);
    const { layer } = this;
    layer.onpointerdown = (event) => this.grab(event);
    layer.onpointermove = (event) => this.drag(event);
    layer.addEventListener("lostpointercapture", () => {
      this.offset = undefined;
    });
    layer.ondblclick = () => this.after(() => this.act("remove"));
  }

  /** Add a point where the frame has been pressed. */
  addAt(event: MouseEvent): void {
    const point = this.pointAt(this.pixelsOf(event));
    if (point) this.after(() => this.add(point));
  }

  paint(): void {
    const { layer, points, frame } = this;
    while (layer.children.length > points.length) layer.lastElementChild?.remove();
    points.forEach(([x, y], at) => {
      const grip = (layer.children[at] ??
        layer.appendChild(document.createElement("div"))) as HTMLElement;
      const [left = -1, top = -1] = [frame?.x.place(x), frame?.y.place(y)];
      const isWithin = (pixel: number, length = 0) => pixel > -1 && pixel < length + 1;
      grip.hidden = !(isWithin(left, frame?.x.length) && isWithin(top, frame?.y.length));
      grip.className = at === this.picker.selectedIndex ? "grip chosen" : "grip";
      Object.assign(grip.style, { left: `${left}px`, top: `${top}px` });
    });
  }

  protected enter(name: string, value: number | undefined): void {
    const point = this.points[this.picker.selectedIndex];
    if (!point || value === undefined) return;
    const { x, y } = this.shape;
    this.move(name === "x" ? [clip(value, x), point[1]] : [point[0], clip(value, y)]);
  }

  protected act(action: string): void {
    const { points, shape, picker } = this;
    const at = picker.selectedIndex;
    if (action === "add") {
      this.add([middleOf(shape.x), middleOf(shape.y)]);
    } else if (points.length <= shape.fewest) {
      this.showStatus(gettext("There can be no fewer than {fewest}.", { fewest: shape.fewest }));
    } else {
      this.points = points.toSpliced(at, 1);
      picker.remove(points.length - 1);
      picker.selectedIndex = Math.min(at, points.length - 2);
      this.showStatus(
        gettext("Removed a point, which leaves {count}.", { count: points.length - 1 }),
      );
    }
  }

  protected fill(): void {
    const [x, y] = this.points[this.picker.selectedIndex] ?? [];
    this.setField("x", x);
    this.setField("y", y);
  }

  private add(point: Point): void {
    const { points, shape, picker } = this;
    if (points.length >= shape.most) {
      this.showStatus(gettext("There can be no more than {most}.", { most: shape.most }));
      return;
    }
    this.points = [...points, point];
    const number = points.length + 1;
    picker.add(new Option(gettext("point {number}", { number }), undefined, false, true));
    this.showStatus(gettext("Added point {number}. Press a point twice to remove it.", { number }));
  }

  private move(point: Point): void {
    this.points = this.points.with(this.picker.selectedIndex, point);
  }

  /** Grips overlap, so it is the nearest point that is taken. */
  private grab(event: PointerEvent): void {
    const { frame } = this;
    if (!frame || event.button || !event.isPrimary) return;
    const [left, top] = this.pixelsOf(event);
    const offsets = this.points.map(
      ([x, y]): Point => [frame.x.place(x) - left, frame.y.place(y) - top],
    );
    const distances = offsets.map((offset) => Math.hypot(...offset) + 1 || Infinity);
    const nearest = distances.indexOf(Math.min(...distances));
    this.offset = offsets[nearest];
    (event.target as Element).setPointerCapture(event.pointerId);
    this.after(() => {
      this.picker.selectedIndex = nearest;
    });
  }

  private drag(event: PointerEvent): void {
    if (!this.offset || !event.isPrimary) return;
    const [left, top] = this.pixelsOf(event);
    const point = this.pointAt([left + this.offset[0], top + this.offset[1]]);
    if (point) this.after(() => this.move(point));
  }

  private pointAt([left, top]: Point): Point | undefined {
    const { frame, shape } = this;
    if (!frame) return undefined;
    const within = (pixel: number, length: number) => Math.min(Math.max(pixel, 0), length);
    return [
      valueAt(within(left, frame.x.length), frame.x, shape.x),
      valueAt(within(top, frame.y.length), frame.y, shape.y),
    ];
  }

  private after(change: () => void): void {
    change();
    this.fill();
    this.paint();
  }
}
