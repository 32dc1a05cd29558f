/** Show one run's events under its cell. */

import { button, download, element, find, sizeInWords } from "../dom";
import { gettext, ngettext } from "../language";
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
/** Output that is buffered until the next paint. */
type Buffered = Plain | HTMLElement;

export class Results {
  error: Extract<Output, { type: "error" }> | undefined;
  private readonly output: HTMLElement;
  private readonly notes: HTMLElement;
  /** Each comes with the number of figures before it. */
  private buffered: [Buffered, number][] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isOldShown = true;
  private isAbandoned = false;
  private declared: Control[] = [];
  private pictures = 0;
  private printed = 0;
  private drawing: Promise<unknown> = Promise.resolve();
  private rendering: Promise<unknown> | undefined;
  private readonly richById = new Map<string | undefined, HTMLElement>();
  private clearsNext = false;

  /** The old text stays up for `delay` milliseconds, so that a quick run does not flicker. */
  constructor(
    cell: HTMLElement,
    private readonly figures: Figures,
    private readonly controls: Controls,
    private readonly delay: number,
  ) {
    this.output = find("[data-output]", cell);
    this.notes = find(".notes", cell);
  }

  begin(): void {
    this.timer = setTimeout(() => this.paint(), this.delay);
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
      this.buffer(event);
    }
  }

  /** Put an element at the end of the text that is on show. */
  append(node: HTMLElement): void {
    passageIn(this.output, this.pictures).append(node);
  }

  /** Show the remaining output. Unless the run is `complete`, keep controls that it did not reach. */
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
    if (this.isOldShown) this.paint();
    this.notes.append(element("p", {}, button(label, act)));
  }

  /** What a screen reader is told. */
  summary(): string {
    const figures = ngettext("{n} figure.", "{n} figures.", this.pictures);
    if (this.error) return `${this.error.text.split("\n").at(-1)} ${this.error.hint ?? ""}`;
    return `${this.output.textContent?.slice(0, 400)} ${this.pictures ? figures : ""}`;
  }

  private clear(): void {
    [this.buffered, this.isOldShown, this.pictures, this.clearsNext] = [[], true, 0, false];
    this.richById.clear();
  }

  private buffer(item: Buffered): void {
    this.buffered.push([item, this.pictures]);
    this.timer ??= setTimeout(() => this.paint(), 30);
  }

  private paint(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isAbandoned) return;
    const { output } = this;
    const isAtEnd = () => output.scrollTop + output.clientHeight >= output.scrollHeight - 8;
    // Printed text is followed to its end, but a table is read from its top.
    const endsInText = !(this.buffered.at(-1)?.[0] instanceof HTMLElement);
    const follows = this.buffered.length > 0 && endsInText && (this.isOldShown || isAtEnd());
    if (this.isOldShown) {
      output.replaceChildren();
      this.notes.replaceChildren();
      [this.isOldShown, this.printed] = [false, 0];
    }
    for (const [item, figures] of this.buffered.splice(0)) this.place(item, figures);
    if (follows && output.hasChildNodes()) output.scrollTop = output.scrollHeight;
  }

  /** Reserve a box for rich output at once, and fill it when the renderer has loaded. */
  private render(event: Rich): void {
    const earlier = this.richById.get(event.id);
    const box = earlier ?? element("div", { class: "rich" });
    if (event.id) this.richById.set(event.id, box);
    if (!earlier) this.buffer(box);
    this.rendering = Promise.resolve(this.rendering)
      .then(() => (this.isAbandoned ? undefined : showRich(box, event)))
      .catch((error) => {
        const text = gettext("A value could not be shown: {reason}", { reason: String(error) });
        this.add({ type: "error", text });
      });
  }

  /** A picture replaces the old one without flicker, so it is drawn at once and not buffered. */
  private draw(picture: Picture): void {
    const at = this.pictures++;
    this.drawing = this.drawing
      .then(() => (picture.type === "figure" ? loadDrawing() : undefined))
      .then(() => (this.isAbandoned ? undefined : this.figures.show(picture, at)))
      .catch((error) => {
        const text = gettext("The figure could not be drawn: {reason}", { reason: error.message });
        this.add({ type: "error", text });
        this.paint();
      });
  }

  private place(item: Buffered, figures: number): void {
    if (item instanceof HTMLElement) {
      passageIn(this.output, figures).append(item);
    } else if (item.type === "file") {
      const size = sizeInWords(item.bytes.length);
      const label = gettext("Download {name} ({size})", { name: item.name, size });
      const name = item.name.split("/").at(-1) ?? "";
      this.addAction(label, () => download(name, item.bytes));
    } else if (item.type === "note") {
      this.notes.append(outputElement(item));
    } else if (item.type === "text" && this.printed + item.text.length > EAGER_TEXT) {
      this.printed = EAGER_TEXT;
      appendBlocks(passageIn(this.output, figures), item);
    } else {
      this.printed += item.type === "text" ? item.text.length : 0;
      passageIn(this.output, figures).append(outputElement(item));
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
