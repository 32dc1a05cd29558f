/** One run of a cell, and of whichever cells above have to run first. */

import type { Outcome, Request, RunEvent } from "../python/protocol";
import type { Ending, Job } from "../python/session";
import type { Attempt, Cause, CellModel, State } from "./model";

/** A cell follows a control above it only if it takes less than this. */
export const CHEAP_MS = 1000;

export interface Python {
  run(job: Job & { signal: AbortSignal }): Promise<Ending>;
  /** A run is waiting for a package or a file, and stopping it would waste that time. */
  readonly isImporting: boolean;
}

/** The part of a run that executes one cell. */
interface CellRun {
  cell: CellModel;
  attempt: Attempt;
  before: State;
  /** Its events, if they are to be shown only once it has ended, or only if it fails. */
  buffered: RunEvent[] | undefined;
}

export class Run {
  readonly stopper = new AbortController();
  private current: CellRun | undefined;
  private isSuperseded = false;
  private readonly showing: Promise<void>[] = [];

  /** With `question`, this goes on with an attempt that has been given an answer. */
  constructor(
    readonly cell: CellModel,
    readonly cause: Cause,
    private readonly options: { extra?: Partial<Request>; question?: Attempt },
    private readonly onChange: () => void,
  ) {}

  /** The cell whose code is running. */
  get active(): CellModel | undefined {
    return this.current?.cell;
  }

  /** Cancel this for a later run. A cell above that the later run needs may finish first. */
  supersede(): void {
    const { cell, attempt } = this.current ?? {};
    if (cell && cell !== this.cell && attempt?.request === cell.program) this.isSuperseded = true;
    else this.stopper.abort("replaced");
  }

  /** Run the current code. `before` is the state to go back to if the cell does not run. */
  async perform(python: Python, before: State, isContinued: boolean): Promise<void> {
    const { cell, cause, stopper } = this;
    const { extra, question } = this.options;
    const chain = [...cell.above, cell];
    const blocker = question ? undefined : cell.above.find(({ isBlocking }) => isBlocking);
    if (blocker) return this.block(before, blocker);

    const isNewRun = cause === "run" && !question;
    const freshSeed = isNewRun ? newSeed() : undefined;
    const { above, request } = question ?? {
      above: cell.above.map(({ program }) => program),
      request: { ...cell.program, ...(isNewRun && { answers: [], readings: [] }), ...extra },
    };
    const timeLimitMs = cause === "follow" ? CHEAP_MS : undefined;
    try {
      const ending = await python.run({
        above,
        request: { ...request, isContinued, timeLimitMs, isMove: cause === "move" },
        freshSeed,
        signal: stopper.signal,
        onStart: (at) => {
          const attempt = { above: above.slice(0, at), request: above[at] ?? request };
          this.begin(chain[at] ?? cell, attempt, before);
        },
        onEvent: (_, event) => this.receive(event),
        onPass: (_, ending) => {
          this.end(ending);
          if (this.isSuperseded) stopper.abort("replaced");
        },
      });
      stopper.signal.throwIfAborted();
      const { active, current } = this;
      // A run that is to be repeated with an answer needs its seed, whatever it has drawn so far.
      if (current && active === cell && freshSeed && (ending.isRandom || isQuestion(ending))) {
        current.attempt.request = { ...request, seed: freshSeed };
      }
      this.end(ending);
      if (active !== cell) this.block(before, active);
    } catch (error) {
      if (stopper.signal.aborted) this.interrupt();
      else this.fail(error);
    }
    await Promise.all(this.showing);
  }

  private begin(cell: CellModel, attempt: Attempt, before: State): void {
    const isOwn = cell === this.cell;
    const isRepeat = !isOwn && cell.shows([...attempt.above, attempt.request]);
    const buffered = isRepeat || this.cause === "follow" ? [] : undefined;
    this.current = { cell, attempt, buffered, before: isOwn ? before : cell.state };
    cell.cause = isOwn || this.cause === "follow" ? this.cause : "update";
    cell.line = undefined;
    cell.enter("running");
    if (!buffered) this.open(this.current);
    this.onChange();
  }

  private open({ cell, attempt, buffered = [] }: CellRun): void {
    cell.screen?.abandon();
    cell.screen = cell.view.open(cell.cause, attempt.request);
    cell.shown = undefined;
    for (const event of buffered) cell.screen.add(event);
  }

  private receive(event: RunEvent): void {
    if (!this.current || this.stopper.signal.aborted) return;
    const { cell, buffered } = this.current;
    if (event.type === "line") cell.line = event.line;
    else if (buffered) buffered.push(event);
    else cell.screen?.add(event);
  }

  private end(ending: Ending): void {
    const { current } = this;
    if (!current || this.stopper.signal.aborted) return;
    const { cell, attempt, buffered, before } = current;
    const { above, request } = attempt;
    const { end } = ending;
    this.current = undefined;
    const isLate = typeof end === "object" && end.need === "time";
    cell.milliseconds = isLate ? Number.POSITIVE_INFINITY : ending.milliseconds;
    const isExpected = end === "done" || (typeof end === "string" && request.mayRaise);
    if (isLate || (buffered && isExpected && cell.shows([...above, request]))) {
      cell.enter(before);
      this.onChange();
      return;
    }

    if (buffered) this.open(current);
    if (isQuestion(ending)) {
      const { readings } = ending.end;
      this.finish(cell, "asking", { above, request: { ...request, readings } });
    } else {
      const { seed, answers, readings } = request;
      cell.recorded = { seed, answers, readings };
      cell.shown = [...above, request];
      this.finish(cell, end === "done" ? "done" : "error");
    }
  }

  /** A cell has ended once all that it shows is on the screen. */
  private finish(cell: CellModel, state: State, question?: Attempt): void {
    const { screen } = cell;
    const enter = () => {
      if (cell.screen !== screen || cell.state !== "running") return;
      cell.enter(state);
      cell.question = question;
      this.onChange();
    };
    this.showing.push(Promise.resolve(screen?.finish(state)).then(enter));
  }

  private block(before: State, blocker: CellModel | undefined): void {
    if (this.cause === "run" || this.cause === "move") this.cell.enter("blocked", blocker);
    else this.cell.enter(before);
  }

  /** Set the cells' states after an abort. If the run was replaced, the new run sets its own cell's. */
  private interrupt(): void {
    const { current, cell, stopper } = this;
    this.current = undefined;
    if (current?.cell === cell && stopper.signal.reason === "replaced") return;
    if (current?.buffered && stopper.signal.reason === "replaced")
      current.cell.enter(current.before);
    else if (current?.buffered) current.cell.enter("stopped");
    else if (current) this.finish(current.cell, "stopped");
    if (current?.cell !== cell && stopper.signal.reason !== "replaced") cell.enter("stopped");
  }

  private fail(error: unknown): void {
    const { current, cell } = this;
    if (current && current.cell !== cell)
      current.cell.enter(current.buffered ? current.before : "stopped");
    this.current = undefined;
    cell.enter("running");
    this.open({
      cell,
      attempt: { above: [], request: cell.program },
      before: "idle",
      buffered: [],
    });
    cell.screen?.fail(error);
    this.finish(cell, "error");
  }
}

function isQuestion<T extends Outcome>(outcome: T): outcome is T & { end: { readings: string[] } } {
  return typeof outcome.end === "object" && outcome.end.need === "input";
}

export function newSeed(): string {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16)).join("");
}
