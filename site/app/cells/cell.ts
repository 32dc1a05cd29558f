/** A cell in the page: its code, buttons and results. ../notebook decides what runs. */

import { element, find, findAll, pause } from "../dom";
import { home } from "../home";
import { gettext } from "../language";
import { type Cause, CellModel, type Screen, type Status, type View } from "../notebook/model";
import { Notebook } from "../notebook/notebook";
import { announce, notify } from "../notices";
import type { Program, Request, RunEvent } from "../python/protocol";
import { explain, runtime } from "../python/runtime";
import { Bar } from "./bar";
import { Code } from "./code";
import { Controls } from "./controls";
import { outputElement } from "./elements";
import { exportCell } from "./exporting";
import { Figures, loadDrawing } from "./figures";
import { Results } from "./results";
import { showRich } from "./rich";

/** How long the old text stays up, so that a quick run does not flicker. */
const PAINT_DELAY_MS = { run: 120, update: 120, move: 1500, follow: 1500 };

export const notebook = new Notebook(runtime, pause);

export class Cell implements View {
  /** The example's id within its lesson. */
  readonly name: string;
  readonly code: Code;
  readonly model: CellModel;
  private readonly bar: Bar;
  private readonly figures: Figures;
  private readonly controls: Controls;
  /** The results that the page came with, for Reset. */
  private readonly stored: [HTMLElement, Node][];
  private results: Results | undefined;
  private state: Status["state"] = "idle";
  private isGraded = false;
  /** Closes the Repeat or Step panel, whose results go out of date when the cell runs again. */
  private exploring: AbortController | undefined;

  /** `uses` has all the cells that run before this one, in order. */
  constructor(
    readonly section: HTMLElement,
    public uses: Cell[] = [],
  ) {
    const { cell: id = "", program } = section.dataset;
    this.name = id.slice(id.lastIndexOf("/") + 1);
    const parts = findAll("[data-output], .figures, .controls, .notes", section);
    this.stored = parts.map((part) => [part, part.cloneNode(true)]);
    this.bar = new Bar(section);
    this.figures = new Figures(find(".figures", section));
    const isEdited = () => this.code.isEdited;
    const controls = find(".controls", section);
    this.controls = new Controls(controls, this.figures, () => this.move(), isEdited);
    controls.addEventListener("click", ({ target }) => {
      if ((target as Element).matches("[data-act=repeat]")) this.act("repeat");
    });
    this.code = new Code(section, id, { onEdit: () => this.edited(), onRun: () => this.run() });
    const original = { seed: "0", ...JSON.parse(program ?? "{}"), code: this.code.original };
    const above = uses.map(({ model }) => model);
    this.model = new CellModel(this, original, above, program !== undefined);
    notebook.cells.push(this.model);
    for (const button of findAll("[data-action]", section)) {
      button.onclick = () => this.act(button.dataset.action ?? "");
    }
  }

  run(extra?: Partial<Request>): Promise<void> {
    this.exploring?.abort();
    this.prefetch();
    return notebook.run(this.model, extra);
  }

  reset(): void {
    this.exploring?.abort();
    if (this.code.isEdited) this.code.replace(this.code.original);
    for (const [part, copy] of this.stored) {
      part.replaceChildren(...copy.cloneNode(true).childNodes);
    }
    this.controls.reset();
    this.figures.expectStored();
    this.results = undefined;
    notebook.reset(this.model);
  }

  inputs(): Partial<Program> {
    const { positions, starts } = this.controls;
    return { code: this.code.text, positions: { ...positions }, starts: { ...starts } };
  }

  open(cause: Cause, request: Request): Screen {
    const { section } = this;
    const results = new Results(section, this.figures, this.controls, PAINT_DELAY_MS[cause]);
    [this.results, this.isGraded] = [results, Boolean(request.rubric)];
    // What the author has removed stays out of sight, unless the reader runs the cell itself.
    const removed = cause === "run" ? [] : (section.dataset.removed?.split(" ") ?? []);
    if (cause === "run") this.reveal();
    results.begin();
    return {
      add: (event) => {
        const part = event.type === "text" ? event.stream : "";
        const isRemoved = removed.includes("all") || removed.includes(part);
        if (!isRemoved || (event.type === "error" && !request.mayRaise)) results.add(event);
        this.receive(event);
      },
      fail: (error) => {
        results.add({ type: "error", text: explain(error) });
        results.addAction(gettext("Retry"), () => this.act(this.isGraded ? "check" : "run"));
      },
      finish: (state) => results.finish(state === "done" && !request.rubric),
      abandon: () => results.abandon(),
    };
  }

  update(status: Status): void {
    // A figure or a value can fail in the page, after Python has finished with it.
    const state = status.state === "done" && this.results?.error ? "error" : status.state;
    const other = status.waitingFor;
    const blocker = other && {
      section: (other.view as Cell).section,
      stop: () => (other.view as Cell).act("stop"),
    };
    this.bar.show({ ...status, state }, blocker, this.code.isEdited);
    if (state === this.state) return;
    this.state = state;
    if (state !== "asking") this.section.querySelector(".prompt")?.remove();
    if (state === "blocked") announce(this.bar.text);
    if (state === "queued" || state === "running" || state === "idle") return;
    if (state !== "done") this.controls.pause();
    if (state !== "blocked") this.conclude(state, status.cause === "run" && !this.isGraded);
  }

  protected act(action: string): void {
    if (action === "run") this.run();
    else if (action === "stop") this.stop();
    else if (action === "reset") this.reset();
    else if (action === "update") notebook.update();
    else if (action === "repeat" || action === "step") this.explore(action);
    else if (action === "embed") this.offerEmbedding();
    else exportCell(this, action).catch((error) => notify("export", error.message));
  }

  /** Called with each event of a run, for subclasses. */
  protected receive(_event: RunEvent): void {}

  protected edited(): void {
    notebook.refresh();
    this.bar.showEdited(this.code.isEdited);
  }

  private async explore(name: "repeat" | "step"): Promise<void> {
    this.exploring?.abort();
    const closer = new AbortController();
    this.exploring = closer;
    this.prefetch();
    const tools = await import("../exploring/tools").catch(reportLoadFailure);
    if (closer.signal.aborted) return;
    this.reveal();
    notebook.refresh();
    const services = { runtime, explain, Figures, outputElement, showRich };
    tools?.[name]({ section: this.section, model: this.model, closer, ...services });
  }

  private async offerEmbedding(): Promise<void> {
    const codes = new Map(
      notebook.cells.map(({ view, original }) => [(view as Cell).section, original.code]),
    );
    const dialog = await import("../embed/dialog").catch(reportLoadFailure);
    dialog?.showEmbedDialog({ section: this.section, codes, home });
  }

  stop(): void {
    this.controls.pause();
    notebook.stop(this.model);
  }

  private move(): Promise<void> {
    this.exploring?.abort();
    this.prefetch();
    return notebook.move(this.model);
  }

  private prefetch(): void {
    for (const { code, section } of [...this.uses, this]) {
      if (!code.isEdited) runtime.prefetch(section.dataset.packs?.split(" ") ?? []);
    }
    if (this.section.querySelector("figure")) loadDrawing().catch(() => {});
  }

  private conclude(state: Status["state"], isAnnounced: boolean): void {
    const { error } = this.results ?? {};
    if (state === "asking" || this.model.isBlocking) this.reveal();
    this.code.markError(error?.line ?? undefined).catch(() => {});
    if (state === "asking") this.ask();
    if (error?.corrected) this.offerPlainCharacters(error.corrected);
    if (isAnnounced || state !== "done")
      announce(`${this.bar.text}. ${this.results?.summary() ?? ""}`);
  }

  /** Bring the results into view, if they are hidden, folded away or held for a prediction. */
  private reveal(): void {
    this.section.hidden = false;
    this.section.closest("[data-held]")?.removeAttribute("data-held");
    this.section.closest("details.earlier")?.setAttribute("open", "");
    for (const fold of findAll<HTMLDetailsElement>(".fold:has([data-output])", this.section)) {
      fold.open = true;
    }
  }

  private ask(): void {
    const output = find("[data-output]", this.section);
    const prompt = output.textContent?.split("\n").at(-1)?.trim() || gettext("Your answer");
    const settings = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const input = element("input", { class: "prompt", "aria-label": prompt, ...settings });
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault(); // Or it would press Run, which is about to take the focus.
      input.replaceWith(input.value);
      find("[data-action=run]", this.section).focus({ preventScroll: true });
      notebook.answer(this.model, input.value);
    };
    this.results?.append(input);
    input.focus();
  }

  private offerPlainCharacters(plain: string): void {
    this.results?.addAction(gettext("Replace them with plain characters"), () => {
      this.code.replace(plain);
      this.run();
    });
  }
}

function reportLoadFailure({ message }: Error): undefined {
  notify("tools", gettext("This could not load. {reason}", { reason: message }));
}
