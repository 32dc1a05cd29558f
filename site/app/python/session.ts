/**
 * Run a cell after those above it, from the nearest checkpoint. The page and the build share this.
 *
 * A session outlives its interpreter: the checkpoints are here, and a new one can load them.
 */

import { type Checkpoint, Checkpoints } from "./checkpoints";
import { type Imports, LostSnapshot, Machine, PartialFailure, type Supplier } from "./machine";
import { Origin } from "./origin";
import { Keys } from "./program-keys";
import type { Bytes, Need, Outcome, Program, Request, RunEvent } from "./protocol";
import { DAMAGED } from "./protocol";

/** The bytes that checkpoints may hold. */
export const BUDGET = 512 * 2 ** 20;
const SLOW_IMPORT_MS = 300;

/** A cell to run. Callbacks identify cells by position, and this cell's is `above.length`. */
export interface Job {
  above: Program[];
  request: Request;
  /** A seed to use in place of the request's. It counts as a change only if the result is random. */
  freshSeed?: string;
  signal?: AbortSignal;
  onStart(cell: number): void;
  onEvent(cell: number, event: RunEvent): void;
  /** A cell above has run, and the job goes on. */
  onPass?(cell: number, ending: Ending): void;
}

/** How a job ended, in which cell, and how long that cell ran. */
export interface Ending extends Outcome {
  cell: number;
  milliseconds: number;
}

export class Session {
  /** The job is waiting for a download or an import. Stopping it would waste that work. */
  isImporting = false;
  isRunning = false;
  readonly keys = new Keys();
  readonly checkpoints: Checkpoints;
  private readonly origin: Origin;
  private machine: Machine | undefined;
  /** The checkpoint that the interpreter was at when it was closed. */
  private last: Checkpoint | undefined;
  private uploads: Record<string, Bytes> | undefined;
  private readonly files = new Map<string, Bytes>();
  private readonly precompiled = new WeakMap<Checkpoint, string>();
  /** Slow imports that were made below other cells, and so are in no snapshot. */
  private readonly late: Imports[] = [];
  /** The packs of the snapshot that was made of `late`. The next run from the top loads it. */
  private expected: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly supplier: Supplier,
    budget = BUDGET,
  ) {
    this.checkpoints = new Checkpoints(budget);
    this.origin = new Origin(supplier, this.checkpoints);
  }

  get isClosed(): boolean {
    return !this.machine;
  }

  get isPartial(): boolean {
    return this.machine?.connection.isPartial ?? false;
  }

  /** Whether the interpreter has a pack. */
  has(pack: string): boolean {
    return this.machine?.at?.state.packs.includes(pack) ?? false;
  }

  /** Queue a job. Aborting it in mid-run closes the interpreter. */
  run(job: Job): Promise<Ending> {
    const shown = { cell: -1 }; // Another interpreter may take over in the middle of a cell.
    const ending = this.enqueue((machine) => this.perform(machine, job, shown), job.signal);
    this.queue = ending
      .then((ended) => this.machine && this.settle(this.machine, job, ended))
      .catch((error) => error === job.signal?.reason || this.close());
    return ending;
  }

  /** Start Python at its last checkpoint, or else from a snapshot that has these packs. */
  warm(packs: string[] = []): Promise<void> {
    return this.enqueue(async (machine) => {
      const { last } = this;
      this.last = undefined;
      if (last) await machine.moveTo(last);
      else if (packs.length) await this.origin.adopt(machine, packs);
    });
  }

  /** Replace a partial interpreter with a whole one. */
  async replacePartial(): Promise<void> {
    await this.enqueue(async () => this.isPartial && this.close());
    await this.warm();
  }

  /** Make a snapshot, if that will make a later start quicker. */
  save(): Promise<void> {
    return this.enqueue((machine) => this.origin.save(machine));
  }

  /** Repeat the imports that came below other cells in another interpreter, for a snapshot. */
  async saveLateImports(): Promise<void> {
    const late = this.late.splice(0);
    if (!late.length) return;
    const packs = late.flatMap((need) => need.packs);
    const need: Imports = { need: "imports", imports: late.flatMap((n) => n.imports), packs };
    const other = new Session(this.supplier);
    await other
      .warm(packs)
      .then(() => other.enqueue((machine) => other.prepare(machine, need)))
      .then(() => other.save())
      .finally(() => other.close());
    this.expected = packs;
  }

  /** The reader's files come before every cell, so changing them invalidates every checkpoint. */
  setUploads(files: Record<string, Bytes>): void {
    this.uploads = { ...files };
    this.keys.renew();
    this.checkpoints.dropAll(({ key }) => key !== undefined);
  }

  /** Load a file of the course, as if a run had asked for it. */
  async fetch(name: string): Promise<void> {
    if (!this.files.has(name)) this.files.set(name, await this.supplier.file(name));
  }

  close(reason?: unknown): void {
    this.last = this.machine?.at ?? this.last;
    this.machine?.connection.close(reason);
    this.machine = undefined;
  }

  private enqueue<T>(work: (machine: Machine) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const attempt = async (): Promise<T> => {
      signal?.throwIfAborted();
      try {
        this.machine ??= new Machine(await this.supplier.connect(), this.supplier);
        this.origin.checkpoint ??= this.machine.at;
        return await work(this.machine);
      } catch (error) {
        const isDamaged = error instanceof Error && error.message === DAMAGED;
        const lost =
          error instanceof LostSnapshot ? error.id : isDamaged && this.machine?.uncheckedSnapshot;
        if (error !== signal?.reason) this.close();
        if (error instanceof PartialFailure) return attempt();
        if (!lost) throw error;
        this.last = undefined;
        await this.origin.lose(lost);
        return attempt();
      }
    };
    const result = this.queue.then(attempt);
    this.queue = result.catch(() => {});
    return result;
  }

  private async perform(machine: Machine, job: Job, shown: { cell: number }): Promise<Ending> {
    const { above, request, freshSeed = request.seed, signal } = job;
    const cells = [...above, { ...request, seed: freshSeed }];
    const keys = this.keys.of(above);
    if (above.length || request.isContinued) await this.origin.require(machine);
    let [cell, continues] = [0, false];
    for (;;) {
      if (!continues) cell = await this.resume(machine, keys);
      signal?.throwIfAborted();
      const isOwn = cell === above.length;
      const ahead = cell
        ? []
        : [...cells.slice(1).map(({ code }) => code), ...(request.ahead ?? [])];
      const { timeLimitMs } = request;
      const program = { isContinued: !isOwn, ...(cells[cell] as Program), ahead, timeLimitMs };
      if (cell === shown.cell) job.onEvent(cell, { type: "restart" });
      else job.onStart(cell);
      shown.cell = cell;
      machine.connection.onEvent = (event) => job.onEvent(shown.cell, event);
      const began = performance.now();
      this.isRunning = true;
      const outcome = await this.stoppable(
        machine.connection.call("run", program, continues),
        signal,
      );
      const ending = { ...outcome, cell, milliseconds: performance.now() - began };
      const { end } = outcome;

      if (typeof end === "object" && (end.need === "file" || end.need === "imports")) {
        if (timeLimitMs && this.isLarge(end)) return { ...ending, end: { need: "time" } };
        this.isImporting = true;
        await this.stoppable(this.provide(machine, end), signal);
        continues = false;
      } else if (isOwn || !leavesState(program, outcome) || (continues && end === "crash")) {
        return ending;
      } else {
        job.onPass?.(cell, ending);
        // If the state is too large for a checkpoint, the next cell continues from live memory.
        continues = !(await this.keep(machine, keys[cell++] as number, program, ending));
      }
    }
  }

  /** Keep the state that a job's own cell has left, or undo it, while the page shows the result. */
  private async settle(machine: Machine, job: Job, ending: Ending): Promise<void> {
    const { above, request, freshSeed } = job;
    const isOwn = ending.cell === above.length;
    if (isOwn && request.isContinued && leavesState(request, ending)) {
      const seed = (ending.isRandom && freshSeed) || request.seed;
      const key = this.keys.of([...above, { ...request, seed }]).at(-1) as number;
      if (!this.checkpoints.get(key) && (await this.keep(machine, key, request, ending))) return;
    }
    if (ending.isBloated) return this.close();
    await machine.connection.call("undo");
    if (!isOwn || !request.isMove || ending.end !== "done") return;
    await this.origin.require(machine);
    if (this.precompiled.get(machine.at as Checkpoint) === request.code) return;
    const extended = await machine.extend("precompile", request);
    this.precompiled.set(extended, request.code);
    this.add(extended);
  }

  /** Go to the last of these keys that has a checkpoint. Return the position of the next cell. */
  private async resume(machine: Machine, keys: number[]): Promise<number> {
    this.last = undefined;
    await machine.give(this.files, this.uploads);
    const found = keys.map((key) => this.checkpoints.get(key));
    const cell = found.findLastIndex(Boolean) + 1;
    if (!cell && this.expected.length) await this.origin.adopt(machine, this.expected.splice(0));
    const checkpoint = found[cell - 1] ?? this.origin.checkpoint;
    if (checkpoint) await machine.moveTo(checkpoint);
    return cell;
  }

  private async provide(machine: Machine, need: Need): Promise<void> {
    if (need.need === "file") await this.fetch(need.name);
    if (need.need !== "imports") return;
    const isAtOrigin = machine.at === this.origin.checkpoint;
    if (!isAtOrigin || !(await this.origin.adopt(machine, need.packs)))
      await this.prepare(machine, need);
  }

  private async prepare(machine: Machine, need: Imports): Promise<void> {
    const origin = this.origin.require(machine);
    origin.catch(() => {}); // It is waited for below.
    for await (const imports of machine.importBatches(need)) {
      await origin;
      const extended = await machine.extend("prepare", imports);
      if (!this.add(extended) && extended.milliseconds > SLOW_IMPORT_MS) {
        this.late.push({ need: "imports", imports, packs: extended.state.packs });
      }
    }
  }

  private async keep(machine: Machine, key: number, program: Program, { milliseconds }: Ending) {
    const about = { key, cell: program.name, milliseconds };
    const checkpoint = await machine.keep(this.checkpoints.budget, about);
    if (checkpoint) this.checkpoints.add(checkpoint, this.origin.checkpoint);
    return Boolean(checkpoint);
  }

  /** Add a checkpoint that `Machine.extend` made. Return whether it is the new origin. */
  private add(extended: Checkpoint): boolean {
    const isOrigin = this.origin.follow(extended);
    this.checkpoints.add(extended, this.origin.checkpoint);
    return isOrigin;
  }

  private isLarge(need: Need): boolean {
    const { packs } = this.supplier.manifest;
    return "packs" in need && need.packs.some((name) => packs[name]?.optional && !this.has(name));
  }

  /** Settle as `work` does, or close the interpreter and reject as soon as the signal is aborted. */
  private stoppable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const stop = () => {
        this.close(signal?.reason);
        reject(signal?.reason);
      };
      if (signal?.aborted) stop();
      signal?.addEventListener("abort", stop);
      work.finally(() => signal?.removeEventListener("abort", stop)).then(resolve, reject);
    }).finally(() => {
      this.isRunning = this.isImporting = false;
    });
  }
}

/** Whether the cells below can continue from a run with this outcome. */
export function leavesState({ mayRaise }: Program, { end }: Outcome): boolean {
  return end === "done" || (Boolean(mayRaise) && typeof end === "string");
}
