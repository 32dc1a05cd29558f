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

/** One cell's part in a run. */
interface Turn {
  cell: CellModel;
  attempt: Attempt;
  before: State;
  /** Its events, if they are to be shown only once it has ended, or only if it fails. */
  held: RunEvent[] | undefined;
}

export class Run {
  readonly stopper = new AbortController();
  private turn: Turn | undefined;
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
    return this.turn?.cell;
  }

  /** End, for a later run of the same cell: once a cell above has finished, if that run needs it. */
  giveWay(): void {
    const { cell, attempt } = this.turn ?? {};
    if (cell && cell !== this.cell && attempt?.request === cell.program) this.isSuperseded = true;
    else this.stopper.abort("replaced");
  }

  /** Run with the page as it now stands. `before` is the cell's state if nothing comes of it. */
  async perform(python: Python, before: State, isContinued: boolean): Promise<void> {
    const { cell, cause, stopper } = this;
    const { extra, question } = this.options;
    const chain = [...cell.above, cell];
    const obstacle = question ? undefined : cell.above.find(({ isObstacle }) => isObstacle);
    if (obstacle) return this.giveUp(before, obstacle);

    const isAfresh = cause === "run" && !question;
    const freshSeed = isAfresh ? newSeed() : undefined;
    const { above, request } = question ?? {
      above: cell.above.map(({ program }) => program),
      request: { ...cell.program, ...(isAfresh && { answers: [], readings: [] }), ...extra },
    };
    const patience = cause === "follow" ? CHEAP_MS : undefined;
    try {
      const ending = await python.run({
        above,
        request: { ...request, isContinued, patience, isMove: cause === "move" },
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
      const { active, turn } = this;
      // A run that is to be repeated with an answer needs its seed, whatever it has drawn so far.
      if (turn && active === cell && freshSeed && (ending.isRandom || isQuestion(ending))) {
        turn.attempt.request = { ...request, seed: freshSeed };
      }
      this.end(ending);
      if (active !== cell) this.giveUp(before, active);
    } catch (error) {
      if (stopper.signal.aborted) this.interrupt();
      else this.fail(error);
    }
    await Promise.all(this.showing);
  }

  private begin(cell: CellModel, attempt: Attempt, before: State): void {
    const isOwn = cell === this.cell;
    const isRepeat = !isOwn && cell.shows([...attempt.above, attempt.request]);
    const held = isRepeat || this.cause === "follow" ? [] : undefined;
    this.turn = { cell, attempt, held, before: isOwn ? before : cell.state };
    cell.cause = isOwn || this.cause === "follow" ? this.cause : "update";
    cell.line = undefined;
    cell.enter("running");
    if (!held) this.open(this.turn);
    this.onChange();
  }

  private open({ cell, attempt, held = [] }: Turn): void {
    cell.screen?.abandon();
    cell.screen = cell.view.open(cell.cause, attempt.request);
    cell.shown = undefined;
    for (const event of held) cell.screen.add(event);
  }

  private receive(event: RunEvent): void {
    if (!this.turn || this.stopper.signal.aborted) return;
    const { cell, held } = this.turn;
    if (event.type === "line") cell.line = event.line;
    else if (held) held.push(event);
    else cell.screen?.add(event);
  }

  private end(ending: Ending): void {
    const { turn } = this;
    if (!turn || this.stopper.signal.aborted) return;
    const { cell, attempt, held, before } = turn;
    const { above, request } = attempt;
    const { end } = ending;
    this.turn = undefined;
    const isLate = typeof end === "object" && end.need === "time";
    cell.milliseconds = isLate ? Number.POSITIVE_INFINITY : ending.milliseconds;
    const isExpected = end === "done" || (typeof end === "string" && request.mayRaise);
    if (isLate || (held && isExpected && cell.shows([...above, request]))) {
      cell.enter(before);
      this.onChange();
      return;
    }

    if (held) this.open(turn);
    if (isQuestion(ending)) {
      const { readings } = ending.end;
      this.conclude(cell, "asking", { above, request: { ...request, readings } });
    } else {
      const { seed, answers, readings } = request;
      cell.past = { seed, answers, readings };
      cell.shown = [...above, request];
      this.conclude(cell, end === "done" ? "done" : "error");
    }
  }

  /** A cell has ended once all that it shows is on the screen. */
  private conclude(cell: CellModel, state: State, question?: Attempt): void {
    const { screen } = cell;
    const enter = () => {
      if (cell.screen !== screen || cell.state !== "running") return;
      cell.enter(state);
      cell.question = question;
      this.onChange();
    };
    this.showing.push(Promise.resolve(screen?.finish(state)).then(enter));
  }

  private giveUp(before: State, obstacle: CellModel | undefined): void {
    if (this.cause === "run" || this.cause === "move") this.cell.enter("blocked", obstacle);
    else this.cell.enter(before);
  }

  /** A run that was replaced leaves its own cell to whatever has taken its place. */
  private interrupt(): void {
    const { turn, cell, stopper } = this;
    this.turn = undefined;
    if (turn?.cell === cell && stopper.signal.reason === "replaced") return;
    if (turn?.held && stopper.signal.reason === "replaced") turn.cell.enter(turn.before);
    else if (turn?.held) turn.cell.enter("stopped");
    else if (turn) this.conclude(turn.cell, "stopped");
    if (turn?.cell !== cell && stopper.signal.reason !== "replaced") cell.enter("stopped");
  }

  private fail(error: unknown): void {
    const { turn, cell } = this;
    if (turn && turn.cell !== cell) turn.cell.enter(turn.held ? turn.before : "stopped");
    this.turn = undefined;
    cell.enter("running");
    this.open({ cell, attempt: { above: [], request: cell.program }, before: "idle", held: [] });
    cell.screen?.fail(error);
    this.conclude(cell, "error");
  }
}

function isQuestion<T extends Outcome>(outcome: T): outcome is T & { end: { readings: string[] } } {
  return typeof outcome.end === "object" && outcome.end.need === "input";
}

function newSeed(): string {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16)).join("");
}
