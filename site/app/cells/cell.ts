/** A cell: its buttons, and the course of a run from Run to its end. */

import { element, find, findAll, pause } from "../dom";
import { announce, notify } from "../notices";
import type { Request, RunEvent } from "../python/protocol";
import { explain, runtime } from "../python/runtime";
import { loadingText, onLoadingChange } from "../status";
import { Code } from "./code";
import { Controls } from "./controls";
import { exportCell } from "./exporting";
import { Figures, loadDrawing } from "./figures";
import { Results } from "./results";

type State = "idle" | "running" | "waiting" | "done" | "error" | "stopped";
type Cause = "run" | "move";

const PATIENCE_MS = { run: 120, move: 1500 };
const OVERTAKEN_MS = 700;
/** A move that is drawn so soon changes no button or word, and so nothing flickers. */
const QUIET_MOVE_MS = 200;

/** Give a run that a later move has made pointless some time to finish, and all that imports take. */
async function overtaken(): Promise<void> {
  do await pause(OVERTAKEN_MS);
  while (runtime.isImporting);
}

export class Cell {
  /** The example's id within its lesson. */
  readonly name: string;
  readonly code: Code;
  uploads: Request["uploads"];
  protected readonly status: HTMLElement;
  private readonly figures: Figures;
  private readonly controls: Controls;
  /** The results that the page came with, for Reset. */
  private readonly stored: [HTMLElement, Node][];
  /** The builder's seed, until the first Run: a slider then keeps the stored figure's draws. */
  private seed = "0";
  private stopper: AbortController | undefined;
  private running: Promise<void> = Promise.resolve();
  private nextMove: Promise<void> | undefined;

  constructor(
    readonly section: HTMLElement,
    readonly uses: Cell[] = [],
  ) {
    const id = section.dataset.cell ?? "";
    this.name = id.slice(id.lastIndexOf("/") + 1);
    this.status = find(".status", section);
    const parts = findAll("[data-output], .figures, .controls, .notes", section);
    this.stored = parts.map((part) => [part, part.cloneNode(true)]);
    this.figures = new Figures(find(".figures", section));
    this.controls = new Controls(find(".controls", section), () => this.move());
    this.code = new Code(section, id, { onEdit: () => this.edited(), onRun: () => this.run() });
    if (this.code.isEdited) this.edited();
    for (const button of findAll("[data-action]", section)) {
      button.onclick = () => this.act(button.dataset.action ?? "");
    }
  }

  /** This cell's code after all that it uses, as one program. */
  get program(): string {
    const ended = ({ code, section }: Cell) =>
      section.querySelector("figure") ? `${code.text}\nshow()` : code.text;
    return [...this.uses.map(ended), this.code.text].join("\n\n");
  }

  run(extra: Partial<Request> = {}): Promise<void> {
    this.seed = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16)).join("");
    return this.start("run", extra);
  }

  protected act(action: string): void {
    if (action === "run") this.run();
    else if (action === "stop") this.stop();
    else if (action === "reset") this.reset();
    else exportCell(this, action).catch((error) => notify("export", error.message));
  }

  /** A hook for what only some cells show. */
  protected receive(_event: RunEvent): void {}

  reset(): void {
    this.stopper?.abort("replaced");
    this.stop();
    this.seed = "0";
    if (this.code.isEdited) this.code.replace(this.code.original);
    for (const [part, copy] of this.stored)
      part.replaceChildren(...copy.cloneNode(true).childNodes);
    this.controls.reset();
    this.figures.expectStored();
    this.enter("idle", "");
  }

  protected edited(): void {
    if (!this.stopper) this.status.textContent = this.code.isEdited ? "Edited, not yet run" : "";
  }

  private stop(): void {
    this.controls.pause();
    this.nextMove = undefined;
    this.stopper?.abort();
    if (this.section.dataset.state === "waiting") {
      this.section.querySelector(".prompt")?.remove();
      this.enter("stopped", "Stopped");
    }
  }

  /** Run again for a control that has moved. Moves during a run become one run after it. */
  private move(): Promise<void> {
    if (this.nextMove) return this.nextMove;
    const next: Promise<void> = Promise.race([this.running, overtaken()]).then(() => {
      if (this.nextMove !== next) return undefined;
      this.nextMove = undefined;
      return this.start("move", { isMove: true });
    });
    this.nextMove = next;
    return next;
  }

  private start(cause: Cause, extra: Partial<Request> = {}): Promise<void> {
    this.stopper?.abort("replaced");
    const stopper = new AbortController();
    this.stopper = stopper;
    this.running = this.perform(cause, extra, stopper.signal).finally(() => {
      if (this.stopper === stopper) this.stopper = undefined;
    });
    return this.running;
  }

  private async perform(cause: Cause, extra: Partial<Request>, signal: AbortSignal): Promise<void> {
    const { section, seed, uploads } = this;
    const results = new Results(section, this.figures, this.controls, PATIENCE_MS[cause]);
    const uses = this.uses.map(({ name, code }) => ({ name: `example ${name}`, code: code.text }));
    const { positions, starts } = this.controls;
    const { folder } = section.dataset;
    const request = {
      code: this.code.text,
      seed,
      folder,
      uses,
      positions,
      starts,
      uploads,
      ...extra,
    };
    if (!this.code.isEdited) runtime.prefetch(section.dataset.packs?.split(" ") ?? []);
    if (section.querySelector("figure")) loadDrawing().catch(() => {});

    let doing = "Waiting for another cell";
    const watching = new AbortController();
    const showProgress = this.announceRun(cause, () => loadingText() || doing, watching.signal);
    let state: State;
    let readings: string[] | undefined;
    signal.addEventListener("abort", () => signal.reason === "replaced" && results.abandon());
    try {
      ({ status: state, readings } = await runtime.run({
        request,
        signal,
        onStart() {
          doing = "Running";
          showProgress();
          results.begin();
        },
        onEvent: (event) => {
          results.add(event);
          this.receive(event);
        },
      }));
    } catch (error) {
      state = signal.aborted ? "stopped" : "error";
      if (!signal.aborted) results.add({ type: "error", text: explain(error) });
      if (!signal.aborted) results.addAction("Retry", () => this.start(cause, extra));
    } finally {
      watching.abort();
    }
    if (state !== "stopped" || doing === "Running") {
      await results.finish(state === "done" && !extra.rubric);
    }
    if (signal.reason === "replaced") return;
    if (results.error) state = "error";
    if (state === "waiting" && signal.aborted) state = "stopped";
    this.conclude(state, results, cause === "run" && !extra.rubric, { ...request, readings });
  }

  /** Show that a run is under way, until `over`. Return a function that updates the words. */
  private announceRun(cause: Cause, words: () => string, over: AbortSignal): () => void {
    let isQuiet = cause === "move";
    const update = () => {
      if (!isQuiet && !over.aborted) this.enter("running", words());
    };
    this.section.dataset.state = "running";
    setTimeout(() => {
      isQuiet = false;
      update();
    }, QUIET_MOVE_MS);
    onLoadingChange(update, over);
    update();
    return update;
  }

  private conclude(state: State, results: Results, isNews: boolean, request: Request): void {
    const words = { waiting: "Waiting for your answer", stopped: "Stopped", error: "Error" };
    this.enter(state, words[state as keyof typeof words] ?? "Done");
    this.code.markError(results.error?.line ?? undefined).catch(() => {});
    if (state !== "done") this.controls.pause();
    if (state === "waiting") this.ask(request);
    if (results.error?.mended) this.offerPlainCharacters(results, results.error.mended);
    if (isNews || state !== "done") announce(`${this.status.textContent}. ${results.summary()}`);
  }

  /** The answer goes to the very program that asked, even if the code has been edited since. */
  private ask(request: Request): void {
    const output = find("[data-output]", this.section);
    const prompt = output.textContent?.split("\n").at(-1)?.trim() || "Your answer";
    const settings = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const input = element("input", { class: "prompt", "aria-label": prompt, ...settings });
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault(); // Or it would press Run, which is about to take the focus.
      input.replaceWith(input.value);
      find("[data-action=run]", this.section).focus({ preventScroll: true });
      this.start("run", { ...request, answers: [...(request.answers ?? []), input.value] });
    };
    output.append(input);
    input.focus();
  }

  private offerPlainCharacters(results: Results, plain: string): void {
    results.addAction("Replace them with plain characters", () => {
      this.code.replace(plain);
      this.run();
    });
  }

  private enter(state: State, status: string): void {
    const stop = find<HTMLButtonElement>("[data-action=stop]", this.section);
    const isLive = state === "running" || state === "waiting";
    if (!isLive && document.activeElement === stop) find("[data-action=run]", this.section).focus();
    stop.disabled = !isLive;
    this.section.dataset.state = state;
    if (this.status.textContent !== status) this.status.textContent = status;
  }
}
