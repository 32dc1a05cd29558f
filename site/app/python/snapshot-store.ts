/** Snapshots that are kept from one visit or build to the next, and which of them to start from. */

import type { Bytes } from "./protocol";

export interface StoredSnapshot {
  id: string;
  packs: string[];
}

export interface SnapshotStore {
  /** The snapshots whose packs match this site's, newest first. */
  list(): Promise<StoredSnapshot[]>;
  read(id: string): Promise<Blob | Bytes | undefined>;
  add(snapshot: StoredSnapshot, bytes: Blob | Bytes): void;
  drop(id: string): Promise<void>;
}

/**
 * Return the snapshot that has all the `present` packs and the most of those `wanted`.
 *
 * One with extra packs is slower to load, so it counts only with `allowsExtras`, and only if it has
 * every wanted pack.
 */
export function bestSnapshot(
  stored: StoredSnapshot[],
  present: string[],
  wanted: string[],
  allowsExtras: boolean,
): StoredSnapshot | undefined {
  const useful = new Set([...present, ...wanted]);
  const count = ({ packs }: StoredSnapshot) => packs.filter((name) => useful.has(name)).length;
  const extras = (snapshot: StoredSnapshot) => snapshot.packs.length - count(snapshot);
  return stored
    .filter(({ packs }) => present.every((name) => packs.includes(name)))
    .filter((snapshot) => !extras(snapshot) || (allowsExtras && count(snapshot) === useful.size))
    .sort((a, b) => count(b) - count(a) || extras(a) - extras(b))[0];
}
