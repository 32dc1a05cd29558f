/** What is known of one cell: its program, where its run has got to, and what it shows. */

import { signatureOf } from "../python/program-keys";
import type { Program, Request, RunEvent } from "../python/protocol";

/**
 * idle      It has not run, or has been reset.
 * queued    It is to run, and Python is starting or is running another cell.
 * running
 * asking    It waits for an answer to input().
 * blocked   It waits for a cell above, which has failed or is asking.
 * done, error, stopped
 */
export type State = "idle" | "queued" | "running" | "asking" | "blocked" | Finish;
type Finish = "done" | "error" | "stopped";

/**
 * run       The reader has pressed Run or Check, or has given an answer.
 * move      One of its controls has moved.
 * follow    A control above it has moved.
 * update    It is out of date, or a cell below needs it.
 */
export type Cause = "run" | "move" | "follow" | "update";

export interface Status {
  state: State;
  cause: Cause;
  /** Why the result on show is not what the cell would now give. */
  stale: "edited" | "above" | undefined;
  waitingFor: CellModel | undefined;
  /** The state of the cell that it is waiting for. */
  otherState: State | undefined;
  /** The line that it was stopped at. */
  line: number | undefined;
}

/** Shows one run. */
export interface Screen {
  add(event: RunEvent): void;
  /** Python itself has failed. */
  fail(error: unknown): void;
  finish(state: State): Promise<void>;
  /** Another run has started, or the cell has been reset. */
  abandon(): void;
}

export interface View {
  /** The code as the reader has it, and where the controls stand, and any setting that can change. */
  inputs(): Partial<Program>;
  open(cause: Cause, request: Request): Screen;
  update(status: Status): void;
}

/** A request, with the cells above as they were when it was made. */
export interface Attempt {
  above: Program[];
  request: Request;
}

export class CellModel {
  state: State = "idle";
  cause: Cause = "run";
  waitingFor: CellModel | undefined;
  line: number | undefined;
  /** How long its last run took, if it has had one. */
  milliseconds: number | undefined;
  /** What the result on show came from: the programs of the cells above, and then its own. */
  shown: Program[] | undefined;
  /** While it is asking, the attempt that the answer is for. */
  question: Attempt | undefined;
  /** The seed, answers and clock readings of its last finished run, or else of the build's. */
  recorded: Pick<Program, "seed" | "answers" | "readings"> = { seed: "0" };
  screen: Screen | undefined;
  private lastStatus: Partial<Status> = {};
  private latest: Program;

  /** `original` is the program as the course has it. With `hasResult`, the page holds its result. */
  constructor(
    readonly view: View,
    readonly original: Program,
    public above: CellModel[],
    private readonly hasResult: boolean,
  ) {
    this.latest = original;
    this.reset();
  }

  /** This stays the same object for as long as it stays the same program. */
  get program(): Program {
    return this.latest;
  }

  get stale(): Status["stale"] {
    const { shown, above } = this;
    if (!shown) return undefined;
    if (shown.at(-1)?.code !== this.program.code) return "edited";
    return this.shows([...above, this].map(({ program }) => program)) ? undefined : "above";
  }

  /** It has a result, and neither its code nor any above has changed since. */
  get hasSameCode(): boolean {
    const codes = [...this.above, this].map(({ program }) => program.code);
    return this.shown?.length === codes.length && this.shown.every((p, at) => p.code === codes[at]);
  }

  /** It has been asked to run, and has not finished. */
  get isBusy(): boolean {
    return ["queued", "running", "asking", "blocked"].includes(this.state);
  }

  /** It has failed or is waiting for input, so no cell below can run. */
  get isBlocking(): boolean {
    if (this.state === "asking") return true;
    return this.state === "error" && !this.program.mayRaise && !!this.shown && !this.stale;
  }

  shows(chain: Program[]): boolean {
    const isSame = (program: Program, at: number) =>
      signatureOf(program) === signatureOf(chain[at]);
    return this.shown?.length === chain.length && this.shown.every(isSame);
  }

  reset(): void {
    const { seed, answers } = this.original;
    this.screen?.abandon();
    this.recorded = { seed, answers };
    const chain = [...this.above, this].map(({ original }) => original);
    this.shown = this.hasResult ? chain : undefined;
    this.enter("idle");
  }

  enter(state: State, waitingFor?: CellModel): void {
    this.state = state;
    this.waitingFor = waitingFor;
    if (state !== "asking") this.question = undefined;
  }

  /** Read the code and the controls from the view. */
  read(): void {
    const program = { ...this.original, ...this.view.inputs(), ...this.recorded };
    if (signatureOf(program) !== signatureOf(this.latest)) this.latest = program;
  }

  /** Send the status to the view, if it has changed. */
  updateView(): void {
    const { state, cause, waitingFor } = this;
    const stale = state === "queued" || state === "running" ? undefined : this.stale;
    const line = state === "stopped" ? this.line : undefined;
    const status: Status = { state, cause, stale, waitingFor, otherState: waitingFor?.state, line };
    const names = Object.keys(status) as (keyof Status)[];
    if (names.every((name) => status[name] === this.lastStatus[name])) return;
    this.lastStatus = status;
    this.view.update(status);
  }
}
