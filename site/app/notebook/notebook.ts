/**
 * Decide when a page's cells run. Nothing in this folder touches the DOM.
 *
 * A cell's result is what one run from the top would give, with the code as the reader has edited
 * it, the controls where they stand, and the random draws of each earlier cell's latest run.
 */

import type { Request } from "../python/protocol";
import type { Attempt, Cause, CellModel, State } from "./model";
import { CHEAP_MS, type Python, Run } from "./run";

/** When its control moves again, a run has this long to finish before it is cancelled. */
const SUPERSEDE_MS = 700;
/** A cell that takes longer than this runs for a control above only once that stops moving. */
const INSTANT_MS = 30;
const DEBOUNCE_MS = 200;

interface Entry {
  run: Run;
  before: State;
  ended: Promise<void>;
  onEnd(): void;
}

export class Notebook {
  cells: CellModel[] = [];
  /** Keep even the last cell's state, since the reader may add a cell below it. */
  checkpointsEveryCell = false;
  /** The first is running. Each reads the code and the controls only when it starts. */
  private readonly queue: Entry[] = [];
  /** What each blocked cell was asked to do. */
  private readonly retries = new WeakMap<CellModel, () => void>();
  /** Counts the reader's actions. Any action stops the automatic runs of stale cells. */
  private actions = 0;

  constructor(
    private readonly python: Python,
    private readonly pause: (milliseconds: number) => Promise<void>,
  ) {}

  /** Take in a change to any cell's code, or to the order of the cells. */
  refresh(): void {
    const active = this.queue[0]?.run.active;
    for (const cell of this.cells) cell.read();
    for (const cell of this.cells) {
      if (cell.state === "queued") cell.waitingFor = active === cell ? undefined : active;
      cell.updateView();
    }
  }

  /** Replace the list of cells. Each continues from all those before it. */
  arrange(cells: CellModel[]): void {
    const kept = new Set(cells);
    const gone = this.cells.filter((cell) => !kept.has(cell));
    const current = this.queue[0]?.run.cell;
    if (current?.above.some((cell) => !kept.has(cell))) this.stop(current);
    for (const cell of gone.filter(({ isBusy }) => isBusy)) this.stop(cell);
    this.cells = cells;
    cells.forEach((cell, at) => {
      cell.above = cells.slice(0, at);
      const isFree = cell.waitingFor && !cell.above.includes(cell.waitingFor);
      if (cell.state === "blocked" && isFree) cell.enter("stopped");
    });
    this.refresh();
  }

  /** Run a cell and all below it. They resume after an error is fixed or input is given. */
  async runFrom(cell: CellModel): Promise<void> {
    const ended = this.run(cell, { ahead: this.cells.map(({ program }) => program.code) });
    const action = this.actions;
    this.retries.set(cell, () => this.runFrom(cell));
    await ended;
    const next = this.cells[this.cells.indexOf(cell) + 1];
    const hasRun = cell.state === "asking" || (cell.shown && !cell.isBusy);
    if (next && hasRun && action === this.actions) await this.runFrom(next);
  }

  /** Run a cell with new random draws and new answers. */
  run(cell: CellModel, extra?: Partial<Request>): Promise<void> {
    this.actions++;
    this.retries.set(cell, () => this.enqueue(cell, "run", { extra }));
    this.dequeue(cell);
    const run = this.queue[0]?.run;
    if (run?.cell === cell) run.supersede();
    else if (run?.active === cell) run.stopper.abort("stopped");
    return this.enqueue(cell, "run", { extra });
  }

  /** The answer goes to the very program that asked, even if the code has been edited since. */
  async answer(cell: CellModel, answer: string): Promise<void> {
    if (!cell.question) return;
    const { above, request } = cell.question;
    const answers = [...(request.answers ?? []), answer];
    await this.enqueue(cell, "run", { question: { above, request: { ...request, answers } } });
  }

  /** Run a cell again for a control that has moved. Moves during a run become one run after it. */
  async move(cell: CellModel): Promise<void> {
    const action = ++this.actions;
    this.retries.set(cell, () => this.move(cell));
    const [current, ...waiting] = this.queue;
    const pending = waiting.find(({ run }) => run.cell === cell);
    if (!pending && current?.run.cell === cell) this.supersedeIfSlow(current);
    await (pending?.ended ?? this.enqueue(cell, "move", {}));
    const below = this.cells.filter((other) => other.above.includes(cell));
    this.runStale(below, "follow", action);
  }

  /** Run every cell whose result is out of date. */
  update(): Promise<void> {
    return this.runStale(this.cells, "update", ++this.actions);
  }

  /** Stop a cell, and the cells that are waiting for it to finish. */
  stop(cell: CellModel): void {
    this.actions++;
    this.cancel(cell, "stopped");
    for (const other of this.cells) {
      const isWaiting = other.state === "asking" || other.state === "blocked";
      if (isWaiting && (other === cell || other.waitingFor === cell)) other.enter("stopped");
    }
    this.refresh();
  }

  /** Forget a cell's runs. Its view has gone back to what the page came with. */
  reset(cell: CellModel): void {
    this.actions++;
    this.cancel(cell, "replaced");
    cell.reset();
    this.unblock(cell);
    this.refresh();
  }

  private enqueue(
    cell: CellModel,
    cause: Cause,
    options: { extra?: Partial<Request>; question?: Attempt },
  ): Promise<void> {
    const run = new Run(cell, cause, options, () => this.refresh());
    const entry = { run, before: cell.state } as Entry;
    entry.ended = new Promise((resolve) => {
      entry.onEnd = resolve;
    });
    cell.cause = cause;
    cell.line = undefined;
    if (this.queue[0]?.run.active !== cell) cell.enter("queued");
    this.queue.push(entry);
    this.refresh();
    if (this.queue.length === 1) this.work();
    return entry.ended;
  }

  private async work(): Promise<void> {
    for (let entry = this.queue[0]; entry; entry = this.queue[0]) {
      const { run, before, onEnd } = entry;
      const isContinued =
        this.checkpointsEveryCell || this.cells.some(({ above }) => above.includes(run.cell));
      await run.perform(this.python, before, isContinued);
      for (const cell of run.cell.above) if (cell.state === "done") this.unblock(cell);
      if (run.cell.shown && !run.cell.isBlocking) this.unblock(run.cell);
      this.queue.shift();
      for (const waiting of this.queue) waiting.run.cell.enter("queued");
      this.refresh();
      onEnd();
    }
  }

  /** End a cell's own runs, and any other that has got as far as this cell. */
  private cancel(cell: CellModel, reason: "replaced" | "stopped"): void {
    this.dequeue(cell);
    const run = this.queue[0]?.run;
    if (run?.cell === cell) run.stopper.abort(reason);
    else if (run?.active === cell) run.stopper.abort("stopped");
  }

  private dequeue(cell: CellModel): void {
    for (const entry of this.queue.slice(1).filter(({ run }) => run.cell === cell)) {
      this.queue.splice(this.queue.indexOf(entry), 1);
      if (cell.state === "queued") cell.enter("stopped");
      entry.onEnd();
    }
  }

  /** Retry the cells that this one was blocking. */
  private unblock(cell: CellModel): void {
    for (const other of this.cells) {
      if (other.state === "blocked" && other.waitingFor === cell) this.retries.get(other)?.();
    }
  }

  private async supersedeIfSlow({ run }: Entry): Promise<void> {
    const isCurrent = () => this.queue[0]?.run === run;
    do await this.pause(SUPERSEDE_MS);
    while (isCurrent() && this.python.isImporting);
    if (isCurrent() && this.queue.some((next) => next.run !== run && next.run.cell === run.cell)) {
      run.supersede();
    }
  }

  private async runStale(cells: CellModel[], cause: Cause, action: number): Promise<void> {
    const isCostly = (cell: CellModel) => !!cell.stale && (cell.milliseconds ?? 0) > CHEAP_MS;
    let hasDebounced = false;
    for (const cell of cells) {
      if (!cell.stale || cell.isBusy) continue;
      if (cause === "follow") {
        if (!cell.hasSameCode || [...cell.above, cell].some(isCostly)) continue;
        if (!hasDebounced && (cell.milliseconds ?? DEBOUNCE_MS) > INSTANT_MS) {
          await this.pause(DEBOUNCE_MS);
          hasDebounced = true;
        }
      }
      if (action !== this.actions) return;
      await this.enqueue(cell, cause, {});
    }
  }
}
