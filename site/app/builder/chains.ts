/** Keep the checkpoints of a page's cells, so that the build after an edit starts from that cell. */

import { deserialize, serialize } from "node:v8";
import { type Checkpoint, combine, lineage, sizeOf } from "../python/checkpoints";
import type { Program } from "../python/protocol";
import type { Session } from "../python/session";
import { nameFor, readCached, writeCached } from "./cache";

/** Above MOST_BYTES, checkpoints are merged into about THINNED, evenly spaced in running time. */
const MOST_BYTES = 100e6;
const THINNED = 8;

export interface Chain {
  /** Identifies the page, and all that its results depend on besides its code. */
  name: unknown;
  cells: Program[];
}

/** Checkpoints from the root down. Each one's `key` is the position of its cell. */
type Saved = { cells: Program[]; checkpoints: Omit<Checkpoint, "parent">[] };

export function saveChain(session: Session, { name, cells }: Chain): void {
  const keys = session.keys.of(cells);
  const last = keys.map((key) => session.checkpoints.get(key)).findLast(Boolean);
  if (!last) return;
  const [root, ...path] = lineage(last).reverse();
  const size = path.reduce((sum, checkpoint) => sum + sizeOf(checkpoint), 0);
  const time = path.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const checkpoints = [root as Checkpoint];
  let [group, milliseconds] = [[] as Checkpoint[], 0];
  for (const checkpoint of path) {
    group.unshift(checkpoint);
    milliseconds += checkpoint.milliseconds;
    const key = keys.indexOf(checkpoint.key ?? -1);
    const isDue = size <= MOST_BYTES || milliseconds > time / THINNED || checkpoint === last;
    if (key < 0 || !isDue) continue;
    checkpoints.push({ ...combine(group), key, cell: checkpoint.cell, milliseconds });
    [group, milliseconds] = [[], 0];
  }
  writeCached(nameFor(name), serialize({ cells, checkpoints } satisfies Saved));
}

/** Load the checkpoints that an earlier build saved, down to the first cell that has changed. */
export function loadChain(session: Session, { name, cells }: Chain): void {
  const keys = session.keys.of(cells);
  const kept = readCached(nameFor(name));
  if (!kept || session.checkpoints.get(keys.at(-1))) return;
  const saved: Saved = deserialize(kept);
  const savedKeys = session.keys.of(saved.cells);
  let [parent, ...rest] = saved.checkpoints as Checkpoint[];
  for (const checkpoint of rest) {
    const key = savedKeys[checkpoint.key ?? -1];
    if (key !== keys[checkpoint.key ?? -1]) break;
    // Node reads arrays as views of one buffer, at any offset.
    const pages = { ...checkpoint.pages, bytes: new Uint8Array(checkpoint.pages.bytes) };
    parent = { ...checkpoint, pages, parent, key };
    session.checkpoints.add(parent);
  }
}
