/** Show one run's events under its cell. */

import { button, download, element, find, sizeInWords } from "../dom";
import type { Output, Picture, Rich } from "../python/messages";
import type { Control, RunEvent } from "../python/protocol";
import type { Controls } from "./controls";
import { isPicture, isShown, outputElement, passageIn } from "./elements";
import { type Figures, loadDrawing } from "./figures";
import { showRich } from "./rich";

/** Past this much text, output goes into blocks that are laid out only when scrolled to. */
const EAGER_TEXT = 20_000;
const BLOCK = /(?:[^\n]{0,200}\n){1,100}|[^\n]{1,5000}\n?/g;

const PLAIN = ["text", "error", "note", "file"] as const;
type Plain = Extract<RunEvent, { type: (typeof PLAIN)[number] }>;
/** What is held back, to be shown in one go. */
type Held = Plain | HTMLElement;

export class Results {
  error: Extract<Output, { type: "error" }> | undefined;
  private readonly output: HTMLElement;
  private readonly notes: HTMLElement;
  /** Each comes with the number of figures before it. */
  private waiting: [Held, number][] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isFresh = true;
  private isAbandoned = false;
  private declared: Control[] = [];
  private pictures = 0;
  private printed = 0;
  private drawing: Promise<unknown> = Promise.resolve();
  private rendering: Promise<unknown> | undefined;
  private readonly richById = new Map<string | undefined, HTMLElement>();
  private clearsNext = false;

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
    if (this.clearsNext && isShown(event)) this.clear();
    if (event.type === "restart") {
      this.declared = [];
      this.clear();
    } else if (event.type === "clear") {
      if (event.wait) this.clearsNext = true;
      else this.clear();
    } else if (event.type === "control") {
      this.declared.push(event.control);
    } else if (event.type === "rich") {
      this.render(event);
    } else if (isPicture(event)) {
      this.draw(event);
    } else if (isPlain(event)) {
      if (event.type === "error") this.error = event;
      this.hold(event);
    }
  }

  /** Put an element at the end of the text that is on show. */
  append(node: HTMLElement): void {
    passageIn(this.output, this.pictures).append(node);
  }

  /** Show all that is left. Controls that the run did not reach stay, unless it is `complete`. */
  async finish(complete: boolean): Promise<void> {
    if (this.rendering) await this.rendering;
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

  private clear(): void {
    [this.waiting, this.isFresh, this.pictures, this.clearsNext] = [[], true, 0, false];
    this.richById.clear();
  }

  private hold(held: Held): void {
    this.waiting.push([held, this.pictures]);
    this.timer ??= setTimeout(() => this.paint(), 30);
  }

  private paint(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isAbandoned) return;
    const { output } = this;
    const isAtEnd = () => output.scrollTop + output.clientHeight >= output.scrollHeight - 8;
    // Printed text is followed to its end, but a table is read from its top.
    const endsInText = !(this.waiting.at(-1)?.[0] instanceof HTMLElement);
    const follows = this.waiting.length > 0 && endsInText && (this.isFresh || isAtEnd());
    if (this.isFresh) {
      output.replaceChildren();
      this.notes.replaceChildren();
      [this.isFresh, this.printed] = [false, 0];
    }
    for (const [held, figures] of this.waiting.splice(0)) this.place(held, figures);
    if (follows && output.hasChildNodes()) output.scrollTop = output.scrollHeight;
  }

  /** Markup has its place at once, and fills it when it is ready. */
  private render(event: Rich): void {
    const earlier = this.richById.get(event.id);
    const box = earlier ?? element("div", { class: "rich" });
    if (event.id) this.richById.set(event.id, box);
    if (!earlier) this.hold(box);
    this.rendering = Promise.resolve(this.rendering)
      .then(() => (this.isAbandoned ? undefined : showRich(box, event)))
      .catch((error) => this.add({ type: "error", text: `A value could not be shown: ${error}` }));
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

  private place(held: Held, figures: number): void {
    if (held instanceof HTMLElement) {
      passageIn(this.output, figures).append(held);
    } else if (held.type === "file") {
      const label = `Download ${held.name} (${sizeInWords(held.bytes.length)})`;
      const name = held.name.split("/").at(-1) ?? "";
      this.addAction(label, () => download(name, held.bytes));
    } else if (held.type === "note") {
      this.notes.append(outputElement(held));
    } else if (held.type === "text" && this.printed + held.text.length > EAGER_TEXT) {
      this.printed = EAGER_TEXT;
      appendBlocks(passageIn(this.output, figures), held);
    } else {
      this.printed += held.type === "text" ? held.text.length : 0;
      passageIn(this.output, figures).append(outputElement(held));
    }
  }
}

function isPlain(event: RunEvent): event is Plain {
  return PLAIN.some((type) => type === event.type);
}

function appendBlocks(passage: HTMLElement, event: Extract<Output, { type: "text" }>): void {
  for (const [text] of event.text.matchAll(BLOCK)) {
    const last = passage.lastElementChild;
    const before = last?.matches(`.stream-${event.stream}`) ? (last.textContent ?? "") : "\n";
    if (last && !before.endsWith("\n") && before.length < 5000) {
      last.append(text); // A block must not begin in the middle of a line.
      continue;
    }
    const block = outputElement({ ...event, text });
    block.classList.add("block");
    block.style.containIntrinsicHeight = `auto ${(text.split("\n").length - 1 || 1) * 1.5}em`;
    passage.append(block);
  }
}
