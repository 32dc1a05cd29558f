/**
 * The states that cells have left, as a tree. Each holds only what differs from its parent.
 *
 * They are a cache: dropping one costs the time to run its cell again, and changes no result.
 */

import { gather, pageAt } from "./pages";
import type { Bytes, Delta, Patch, State } from "./protocol";

/** How many states are kept for one cell, such as those for a slider's last few positions. */
const MOST_VARIANTS = 3;
/** A fixed cost added to each cell's time, so that quick cells' checkpoints are evicted evenly. */
const OVERHEAD_MS = 10;

export interface Checkpoint extends Delta {
  /** A root has no parent: its state is that of `snapshot`. */
  parent?: Checkpoint;
  snapshot?: string;
  /** Identifies the cell's program and those above it. A state before any cell has no key. */
  key?: number;
  cell?: string;
  /** How long it took to get here from the parent. */
  milliseconds: number;
}

export class Checkpoints {
  /** The least recently used comes first. */
  private readonly all = new Set<Checkpoint>();
  private readonly byKey = new Map<number | undefined, Checkpoint>();

  constructor(readonly budget: number) {}

  get size(): number {
    return [...this.all].reduce((sum, checkpoint) => sum + sizeOf(checkpoint), 0);
  }

  get(key: number | undefined): Checkpoint | undefined {
    const found = this.byKey.get(key);
    if (found && this.all.delete(found)) this.all.add(found);
    return found;
  }

  /** Add a checkpoint, replacing any with its key. Evict others, but not `pinned`, as needed. */
  add(checkpoint: Checkpoint, pinned?: Checkpoint): void {
    const { key, cell, parent, state } = checkpoint;
    if (parent?.state.links.length === state.links.length) state.links = parent.state.links;
    Object.assign(this.byKey.get(key) ?? {}, { key: undefined, cell: undefined });
    if (key !== undefined) this.byKey.set(key, checkpoint);
    this.all.add(checkpoint);

    const droppable = () =>
      [...this.all].filter((other) => other.parent && other !== checkpoint && other !== pinned);
    const variants = droppable().filter((other) => cell && other.cell === cell);
    for (const old of variants.reverse().slice(MOST_VARIANTS - 1)) this.drop(old);
    while (this.size > this.budget) {
      const cheapest = this.cheapest(droppable());
      if (!cheapest) break;
      this.drop(cheapest);
    }
  }

  /** Remove a checkpoint, and merge its pages and files into its children. */
  drop(checkpoint: Checkpoint): void {
    for (const child of this.childrenOf(checkpoint)) {
      Object.assign(child, combine([child, checkpoint]), { parent: checkpoint.parent });
      child.milliseconds += checkpoint.milliseconds;
    }
    this.remove(checkpoint);
  }

  /** Remove every checkpoint that passes `test`. One stays in memory while a child refers to it. */
  dropAll(test: (checkpoint: Checkpoint) => boolean): void {
    for (const checkpoint of [...this.all].filter(test)) this.remove(checkpoint);
  }

  /** Make a checkpoint the root for a new snapshot of it. Remove ancestors left childless. */
  makeRoot(checkpoint: Checkpoint, snapshot: string): void {
    const parents = lineage(checkpoint).slice(1, -1);
    Object.assign(checkpoint, rootFor(snapshot, checkpoint.state), { parent: undefined });
    for (const parent of parents) if (!this.childrenOf(parent).length) this.remove(parent);
  }

  private remove(checkpoint: Checkpoint): void {
    this.all.delete(checkpoint);
    this.byKey.delete(checkpoint.key);
  }

  private childrenOf(parent: Checkpoint): Checkpoint[] {
    return [...this.all].filter((other) => other.parent === parent);
  }

  /** Return the one that frees the most bytes per millisecond of rerunning, if any frees some. */
  private cheapest(candidates: Checkpoint[]): Checkpoint | undefined {
    const latest = new Map(candidates.map((checkpoint) => [checkpoint.cell, checkpoint]));
    let best: Checkpoint | undefined;
    let bestRatio = 0;
    for (const candidate of candidates) {
      const isInUse = candidate.cell && latest.get(candidate.cell) === candidate;
      const cost = isInUse ? candidate.milliseconds + OVERHEAD_MS : 1;
      const inherited = this.childrenOf(candidate).map((child) => inheritedBy(child, candidate));
      const freed = inherited.reduce((size, part) => size - part, sizeOf(candidate));
      if (freed / cost > bestRatio) [best, bestRatio] = [candidate, freed / cost];
    }
    return best;
  }
}

export function rootFor(snapshot: string, state: State): Checkpoint {
  return { snapshot, state, pages: gather(new Map()), files: new Map(), milliseconds: 0 };
}

/** Return a checkpoint, its parent, and so on up to its root. */
export function lineage(checkpoint: Checkpoint): Checkpoint[] {
  const found = [checkpoint];
  for (let at = checkpoint.parent; at; at = at.parent) found.push(at);
  return found;
}

export function rootOf(checkpoint: Checkpoint): Checkpoint {
  return lineage(checkpoint).at(-1) ?? checkpoint;
}

/** Return the patch that turns one checkpoint's state into another's. They must share a root. */
export function patchBetween(from: Checkpoint, to: Checkpoint): Patch {
  const [left, reached] = [new Set(lineage(from)), new Set(lineage(to))];
  const passed = [...left, ...reached].filter((at) => left.has(at) !== reached.has(at));
  const pages = new Set<number>();
  for (const {
    pages: { numbers },
  } of passed)
    for (const number of numbers) pages.add(number);
  const files = new Set(passed.flatMap((checkpoint) => [...checkpoint.files.keys()]));
  const delta = combine([...reached], { pages, files });
  for (const number of delta.pages.numbers) pages.delete(number);
  const revertedFiles = [...files].filter((path) => !delta.files.has(path));
  return { ...delta, revertedPages: [...pages], revertedFiles };
}

/** Merge deltas, given latest first, into one. `only` limits it to some pages and files. */
export function combine(deltas: Delta[], only?: { pages: Set<number>; files: Set<string> }): Delta {
  const pages = new Map<number, Bytes>();
  const files: Delta["files"] = new Map();
  for (const delta of deltas) {
    delta.pages.numbers.forEach((number, at) => {
      if (pages.has(number) || only?.pages.has(number) === false) return;
      pages.set(number, pageAt(delta.pages.bytes, at));
    });
    for (const [path, entry] of delta.files) {
      if (!files.has(path) && only?.files.has(path) !== false) files.set(path, entry);
    }
  }
  const sorted = new Map([...pages].sort(([a], [b]) => a - b));
  return { state: (deltas[0] as Delta).state, pages: gather(sorted), files };
}

export function sizeOf({ pages, files }: Delta): number {
  let size = pages.bytes.length;
  for (const entry of files.values()) size += entry?.contents?.length ?? 0;
  return size;
}

/** How many bytes a child would gain if its parent were dropped. Page numbers must be sorted. */
function inheritedBy(child: Delta, parent: Delta): number {
  const [own, theirs] = [child.pages.numbers, parent.pages.numbers];
  let [at, shared] = [0, 0];
  for (const number of theirs) {
    while ((own[at] ?? number) < number) at++;
    if (own[at] === number) shared++;
  }
  let size = parent.pages.bytes.length * (1 - shared / (theirs.length || 1));
  for (const [path, entry] of parent.files) {
    if (!child.files.has(path)) size += entry?.contents?.length ?? 0;
  }
  return size;
}
