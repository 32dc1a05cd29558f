/** Show one run's events under its cell. */

import { button, download, element, find, sizeInWords } from "../dom";
import type { Output } from "../python/events";
import type { Control, RunEvent } from "../python/protocol";
import type { Controls } from "./controls";
import { outputElement } from "./elements";
import { type Figures, loadDrawing, type Picture } from "./figures";

/** Past this much text, output goes into blocks that are laid out only when scrolled to. */
const EAGER_TEXT = 20_000;
const BLOCK = /(?:[^\n]{0,200}\n){1,100}|[^\n]{1,5000}\n?/g;

/** What is held back, to be shown in one go. */
type Held = Exclude<RunEvent, Picture | { type: "restart" | "verdict" }>;

export class Results {
  error: Extract<Output, { type: "error" }> | undefined;
  private readonly output: HTMLElement;
  private readonly notes: HTMLElement;
  private waiting: Held[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isFresh = true;
  private isAbandoned = false;
  private declared: Control[] = [];
  private pictures = 0;
  private printed = 0;
  private drawing: Promise<unknown> = Promise.resolve();

  /** The old text stays up for `patience` milliseconds, so that a quick run does not flicker. */
  constructor(
    cell: HTMLElement,
    private readonly figures: Figures,
    private readonly controls: Controls,
    private readonly patience: number,
  ) {
    this.output = find("[data-output]", cell);
    this.notes = find(".notes", cell);
  }

  begin(): void {
    this.timer = setTimeout(() => this.paint(), this.patience);
  }

  add(event: RunEvent): void {
    if (event.type === "restart") {
      [this.waiting, this.isFresh, this.pictures] = [[], true, 0];
    } else if (event.type === "figure" || event.type === "image") {
      this.draw(event);
    } else if (event.type !== "verdict") {
      if (event.type === "error") this.error = event;
      this.waiting.push(event);
      this.timer ??= setTimeout(() => this.paint(), 30);
    }
  }

  /** Show all that is left. Controls that the run did not reach stay, unless it is `complete`. */
  async finish(complete: boolean): Promise<void> {
    if (this.isAbandoned) return;
    this.paint();
    this.controls.show(this.declared, complete);
    await this.drawing;
    if (!this.isAbandoned) this.figures.keepFirst(this.pictures);
  }

  /** A newer run has taken the cell over. */
  abandon(): void {
    this.isAbandoned = true;
  }

  addAction(label: string, act: () => unknown): void {
    if (this.isFresh) this.paint();
    this.notes.append(element("p", {}, button(label, act)));
  }

  /** What a screen reader is told. */
  summary(): string {
    const figures = this.pictures === 1 ? "One figure." : `${this.pictures} figures.`;
    if (this.error) return `${this.error.text.split("\n").at(-1)} ${this.error.hint ?? ""}`;
    return `${this.output.textContent?.slice(0, 400)} ${this.pictures ? figures : ""}`;
  }

  private paint(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isAbandoned) return;
    const { output } = this;
    const isAtEnd = () => output.scrollTop + output.clientHeight >= output.scrollHeight - 8;
    const follows = this.isFresh || isAtEnd();
    if (this.isFresh) {
      output.replaceChildren();
      this.notes.replaceChildren();
      [this.isFresh, this.declared, this.printed] = [false, [], 0];
    }
    for (const event of this.waiting.splice(0)) this.place(event);
    if (follows && output.hasChildNodes()) output.scrollTop = output.scrollHeight;
  }

  /** A picture goes over the old one with no flicker, so it is drawn while Python finishes. */
  private draw(picture: Picture): void {
    const at = this.pictures++;
    this.drawing = this.drawing
      .then(() => (picture.type === "figure" ? loadDrawing() : undefined))
      .then(() => (this.isAbandoned ? undefined : this.figures.show(picture, at)))
      .catch((error) => {
        this.add({ type: "error", text: `The figure could not be drawn: ${error.message}` });
        this.paint();
      });
  }

  private place(event: Held): void {
    if (event.type === "control") {
      this.declared.push(event.control);
    } else if (event.type === "file") {
      const label = `Download ${event.name} (${sizeInWords(event.bytes.length)})`;
      const name = event.name.split("/").at(-1) ?? "";
      this.addAction(label, () => download(name, event.bytes));
    } else if (event.type === "note") {
      this.notes.append(outputElement(event));
    } else if (event.type === "text" && this.printed + event.text.length > EAGER_TEXT) {
      this.printed = EAGER_TEXT;
      this.appendBlocks(event);
    } else {
      this.printed += event.type === "text" ? event.text.length : 0;
      this.output.append(outputElement(event));
    }
  }

  private appendBlocks(event: Extract<Output, { type: "text" }>): void {
    for (const [text] of event.text.matchAll(BLOCK)) {
      const last = this.output.lastElementChild;
      const before = last?.matches(`.stream-${event.stream}`) ? (last.textContent ?? "") : "\n";
      if (last && !before.endsWith("\n") && before.length < 5000) {
        last.append(text); // A block must not begin in the middle of a line.
        continue;
      }
      const block = outputElement({ ...event, text });
      block.classList.add("block");
      block.style.containIntrinsicHeight = `auto ${(text.split("\n").length - 1 || 1) * 1.5}em`;
      this.output.append(block);
    }
  }
}
