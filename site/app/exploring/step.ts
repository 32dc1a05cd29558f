/** Move forwards and backwards through a recorded run of a cell. */

import { button, element, find, findAll } from "../dom";
import { formatNumber, gettext, pgettext } from "../language";
import type { Step } from "../python/messages";
import type { RunEvent } from "../python/protocol";
import { errorIn, Panel, type PanelOptions, sinceCleared } from "./panel";

/** Only this many characters of the output are shown, from its end. */
const LONGEST_TEXT = 10_000;

export function step(options: PanelOptions): Promise<void> {
  return new Stepper(options).record();
}

class Stepper {
  private readonly panel: Panel;
  private readonly lines: HTMLElement[];
  private readonly range = element("input", {
    type: "range",
    min: 1,
    "aria-label": pgettext("noun", "Step"),
  });
  private readonly status = element(
    "p",
    { role: "status", class: "tool-words" },
    gettext("Recording"),
  );
  private readonly listing = scroller(gettext("Code"), "tool-code");
  private readonly variables = scroller(gettext("Variables"), "tool-variables");
  private readonly output = scroller(gettext("Output so far"), "tool-output");
  private readonly next = button(pgettext("debugger", "Next"), () => this.go(this.at + 1));
  private events: RunEvent[] = [];
  private steps: Step[] = [];
  private at = 0;
  /** The events that hold the figures, by a step's `drawings`. */
  private readonly drawings = new Map<number, RunEvent[]>([[0, []]]);
  private drawn = 0;
  private isDrawing = false;
  private readonly rich = new Map<RunEvent, HTMLElement>();

  constructor(private readonly options: PanelOptions) {
    const { section, closer } = options;
    this.panel = new Panel(options, gettext("Steps"), section.querySelector("[data-action=step]"));
    const { root, program, close, pictures } = this.panel;
    this.lines = program.code.split("\n").map((text, at) => {
      const style = `--indent:${Math.min(text.search(/\S|$/), 16)}ch`;
      return element("div", { "data-line": at + 1, style }, text);
    });
    this.output.dataset.empty = gettext("No output yet");
    this.listing.append(...this.lines);
    this.range.value = "1";
    this.range.oninput = () => this.go(this.range.valueAsNumber - 1);
    const back = button(pgettext("debugger", "Back"), () => this.go(this.at - 1));
    const over = button(pgettext("debugger", "Over"), () => this.go(this.afterCalls()));
    over.title = gettext("Go to the next line without entering any function");
    this.next.className = "primary";
    root.append(
      element("div", { class: "tool-bar" }, back, this.next, over, this.range, close),
      this.status,
      element("div", { class: "tool-sides" }, this.listing, this.variables),
      this.output,
      pictures,
    );
    root.style.setProperty("--lines", String(this.lines.length));
    find(".offer", section).after(root);
    // The finished run's results are hidden, or they would look like this step's.
    const results = findAll("[data-output], .figures", section);
    for (const part of results) part.style.display = "none";
    closer.signal.addEventListener("abort", () => {
      for (const part of results) part.style.display = "";
    });
    this.next.focus({ preventScroll: true });
    root.scrollIntoView({ block: "nearest" });
  }

  async record(): Promise<void> {
    this.events = await this.panel.run({ tool: { name: "step" } });
    this.steps = this.events.filter((event) => event.type === "step");
    const last = this.steps.at(-1);
    if (last && !last.lines) this.drawings.set(last.drawings, this.events);
    this.range.max = String(this.steps.length || 1);
    this.panel.root.dataset.ended = "";
    if (last) return this.go(0);
    this.status.textContent = gettext("There are no steps to show.");
    this.showOutput(this.events);
  }

  private go(wanted: number): void {
    const { steps, events } = this;
    this.at = Math.max(0, Math.min(wanted, steps.length - 1));
    const step = steps[this.at];
    if (!step) return;
    const isLast = step === steps.at(-1);
    const [first, last] = step.lines ?? [0, 0];
    const count = { number: formatNumber(this.at + 1), total: formatNumber(steps.length) };
    this.range.value = String(this.at + 1);
    this.range.ariaValueText = gettext("{number} of {total}", count);

    const soFar = isLast ? events : events.slice(0, events.indexOf(step));
    const failed = step.lines ? undefined : errorIn(events)?.line;
    this.lines.forEach((line, at) => {
      line.classList.toggle("current", (first <= at + 1 && at + 1 <= last) || at + 1 === failed);
    });
    centre(this.lines[(failed ?? first) - 1], this.listing);
    this.showVariables(step);
    this.showOutput(soFar);

    const changes = step.variables.flatMap(([name, value, isChanged]) =>
      isChanged ? gettext("{name} is {value}.", { name, value }) : [],
    );
    const since = soFar.slice(events.indexOf(steps[this.at - 1] as Step) + 1);
    const said = since.flatMap((event) => ("text" in event ? event.text : [])).join("");
    const code = step.outcome ? "" : (this.lines[first - 1]?.textContent ?? "");
    const spoken = [
      code,
      ...changes,
      said && gettext("Output: {text}", { text: said.slice(-400) }),
    ].join(" ");
    this.status.replaceChildren(
      `${gettext("Step {number} of {total}.", count)} ${placeOf(step, Boolean(errorIn(events)))} `,
      element("span", { class: "unseen" }, spoken),
    );
    this.showFigures();
  }

  /** The first later step that is not within a call made from this one. */
  private afterCalls(): number {
    const depth = this.steps[this.at]?.calls.length ?? 0;
    const found = this.steps.findIndex(({ calls }, at) => at > this.at && calls.length <= depth);
    return found < 0 ? this.steps.length : found;
  }

  private showVariables({ variables }: Step): void {
    const rows = variables.map(([name, value, isChanged]) =>
      element(
        "div",
        { class: isChanged && "changed" },
        element("dt", {}, name),
        element("dd", {}, value),
      ),
    );
    this.variables.replaceChildren(
      rows.length ? element("dl", {}, ...rows) : gettext("No variables yet"),
    );
    centre(
      rows.findLast((row) => row.className),
      this.variables,
    );
  }

  private showOutput(events: RunEvent[]): void {
    const { outputElement, showRich } = this.options;
    const parts: HTMLElement[] = [];
    let room = LONGEST_TEXT;
    for (const event of sinceCleared(events).reverse()) {
      if (room <= 0) break;
      if (event.type === "text") {
        parts.push(outputElement({ ...event, text: event.text.slice(-room) }));
        room -= event.text.length;
      } else if (event.type === "error" || event.type === "note") {
        parts.push(outputElement(event));
      } else if (event.type === "rich") {
        const box = this.rich.get(event) ?? element("div", { class: "rich" });
        if (!this.rich.has(event))
          showRich(box, event).catch(() => box.append(gettext("(a value)")));
        this.rich.set(event, box);
        parts.push(box);
        room -= LONGEST_TEXT / 10;
      }
    }
    this.output.replaceChildren(...parts.reverse());
    this.output.scrollTop = this.output.scrollHeight;
  }

  /** Figures are not in the record: Python makes the same run again, as far as the step. */
  private async showFigures(): Promise<void> {
    const { panel, drawings } = this;
    if (this.isDrawing) return;
    this.isDrawing = true;
    for (;;) {
      const [until, wanted] = [this.at, this.steps[this.at]?.drawings ?? 0];
      if (wanted === this.drawn || panel.isClosed) break;
      panel.pictures.ariaBusy = "true";
      const events = drawings.get(wanted) ?? (await panel.run({ tool: { name: "step", until } }));
      drawings.set(wanted, events);
      await panel.draw(events);
      this.drawn = wanted;
    }
    panel.pictures.ariaBusy = "false";
    this.isDrawing = false;
  }
}

function placeOf({ lines, calls, outcome }: Step, hasFailed: boolean): string {
  const name = calls.at(-1);
  if (!lines)
    return hasFailed ? gettext("The run has ended in an error.") : gettext("The run has ended.");
  if (outcome) return outcome;
  const [line] = lines;
  return name
    ? gettext("Next is line {line}, in {name}().", { line, name })
    : gettext("Next is line {line}.", { line });
}

function scroller(label: string, name: string): HTMLElement {
  return element("div", { class: name, tabindex: 0, role: "group", "aria-label": label });
}

/** Bring a part into view in its box, and leave the page where it is. */
function centre(part: HTMLElement | undefined, box: HTMLElement): void {
  if (!part) return;
  const top = part.offsetTop - box.scrollTop;
  if (top >= 0 && top + part.offsetHeight <= box.clientHeight) return;
  box.scrollTop = part.offsetTop - (box.clientHeight - part.offsetHeight) / 2;
}
