/** What Repeat and Step share: a panel in the cell, and runs that leave the page's state alone. */

import type { outputElement } from "../cells/elements";
import type { Figures } from "../cells/figures";
import type { showRich } from "../cells/rich";
import { button, element } from "../dom";
import { gettext, messageLanguage } from "../language";
import type { CellModel } from "../notebook/model";
import type { Failure, Picture, Program, Request } from "../python/messages";
import type { RunEvent } from "../python/protocol";
import type { explain, runtime } from "../python/runtime";

/** The page passes in its modules, since importing them here would split the main script. */
export interface PanelOptions {
  section: HTMLElement;
  model: CellModel;
  /** Aborting it closes the panel. */
  closer: AbortController;
  runtime: typeof runtime;
  explain: typeof explain;
  Figures: typeof Figures;
  outputElement: typeof outputElement;
  showRich: typeof showRich;
}

/** Aborting a run restarts Python, so a run is first given this long to finish. */
export const GRACE_MS = 150;

export class Panel {
  readonly root: HTMLElement;
  readonly close: HTMLElement;
  /** The cell and those above it, as they were when the panel opened. */
  readonly program: Program;
  private readonly above: Program[];
  private readonly box = element("div", { class: "tool-figures" });
  private readonly figures: Figures;
  private readonly stopper = new AbortController();
  private drawing: Promise<unknown> = Promise.resolve();

  /** `opener` has the focus again once the panel closes. */
  constructor(
    private readonly options: PanelOptions,
    name: string,
    opener: HTMLElement | null,
  ) {
    const { model, closer } = options;
    this.program = model.program;
    this.above = model.above.map(({ program }) => program);
    this.figures = new options.Figures(this.box);
    this.close = button(gettext("Close"), () => closer.abort());
    this.root = element("div", {
      class: "tool",
      role: "group",
      "aria-label": name,
      lang: messageLanguage(),
    });
    this.root.addEventListener("keydown", ({ key }) => key === "Escape" && closer.abort());
    closer.signal.addEventListener("abort", () => {
      if (this.root.contains(document.activeElement)) opener?.focus();
      this.root.remove();
      setTimeout(() => this.stopper.abort(), GRACE_MS);
    });
  }

  get isClosed(): boolean {
    return this.options.closer.signal.aborted;
  }

  /** Where `draw` puts its pictures. */
  get pictures(): HTMLElement {
    return this.box;
  }

  /** Run the cell from the state that those above leave. Any failure is among the events. */
  async run(extra: Partial<Request>, signal = this.stopper.signal): Promise<RunEvent[]> {
    const { above, program, options } = this;
    let events: RunEvent[] = [];
    const failure = (text: string) => events.push({ type: "error", text });
    try {
      const { cell, end } = await options.runtime.run({
        above,
        request: { ...program, ...extra, isContinued: false },
        signal,
        onStart() {},
        onEvent(cell, event) {
          if (event.type === "restart") events = [];
          else if (cell === above.length) events.push(event);
        },
      });
      if (cell < above.length)
        failure(gettext("A cell above does not finish. Press Run to see which."));
      else if (typeof end === "object" && end.need === "input")
        failure(
          gettext("The program waits for an answer here. Press Run, answer it, and try again."),
        );
    } catch (error) {
      if (!signal.aborted) failure(options.explain(error));
    }
    return events;
  }

  /** Show these pictures in place of the last. */
  draw(events: RunEvent[]): Promise<unknown> {
    const pictures = sinceCleared(events).filter((event): event is Picture =>
      ["figure", "image", "animation"].includes(event.type),
    );
    this.drawing = this.drawing
      .then(async () => {
        for (const [at, picture] of pictures.entries()) await this.figures.show(picture, at);
        this.figures.keepFirst(pictures.length);
      })
      .catch(({ message }) =>
        this.box.replaceChildren(
          gettext("The figure could not be drawn: {reason}", { reason: message }),
        ),
      );
    return this.drawing;
  }
}

export function errorIn(events: RunEvent[]): Failure | undefined {
  return events.find((event) => event.type === "error");
}

export function sinceCleared(events: RunEvent[]): RunEvent[] {
  return events.slice(events.findLastIndex(({ type }) => type === "clear") + 1);
}
