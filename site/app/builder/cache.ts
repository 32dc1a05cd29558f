/** Snapshots and checkpoints that one build leaves for the next, in a folder of bounded size. */

import { hash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import type { Bytes, Manifest } from "../python/protocol";
import type { SnapshotStore, StoredSnapshot } from "../python/snapshot-store";

const MOST_BYTES = 2e9;

/** The folder is shared by all versions of the builder, so `nameFor` hashes the version in. */
const [version = "", folder = ""] = process.argv.slice(3);

export function nameFor(...inputs: unknown[]): string {
  return hash("sha256", JSON.stringify([version, inputs])).slice(0, 24);
}

export function readCached(name: string): Bytes | undefined {
  try {
    fs.utimesSync(join(folder, name), new Date(), new Date());
    const { buffer, byteOffset, length } = fs.readFileSync(join(folder, name));
    return new Uint8Array(buffer, byteOffset, length);
  } catch {
    return undefined;
  }
}

/** Write a file atomically, as two builds may run at once. Evict the least recently used. */
export function writeCached(name: string, contents: Uint8Array | string): void {
  const draft = join(folder, randomUUID());
  fs.writeFileSync(draft, contents);
  fs.renameSync(draft, join(folder, name));
  let total = 0;
  for (const { name, size } of listCached()) {
    total += size;
    if (total > MOST_BYTES) fs.rmSync(join(folder, name), { force: true });
  }
}

/** The most recently used comes first. */
function listCached(): { name: string; size: number; mtimeMs: number }[] {
  return fs
    .readdirSync(folder)
    .flatMap((name) => {
      const found = fs.statSync(join(folder, name), { throwIfNoEntry: false });
      return found ? [{ name, size: found.size, mtimeMs: found.mtimeMs }] : [];
    })
    .sort((a, b) => b.mtimeMs - a.mtimeMs);
}

/** A pack's path depends on its contents. `plain` names the snapshot that has no packs. */
export function snapshotsFor({ packs }: Manifest): SnapshotStore & { plain: string } {
  const plain = nameFor(packs.core?.url);
  const pathsOf = (names: string[]) => nameFor(names.map((name) => packs[name]?.url));
  return {
    plain,
    async list() {
      const names = listCached().filter(({ name }) => name.startsWith(`${plain}-`));
      const notes: (StoredSnapshot & { paths: string })[] = names.map(({ name }) =>
        JSON.parse(new TextDecoder().decode(readCached(name)) || '{"packs": [], "id": ""}'),
      );
      const suited = notes.filter((note) => note.paths === pathsOf(note.packs));
      return suited.sort((a, b) => b.id.localeCompare(a.id));
    },
    read: async (id) => readCached(id) ?? readCached(plain),
    add(snapshot, bytes) {
      writeCached(snapshot.packs.length ? snapshot.id : plain, bytes as Bytes);
      const note = JSON.stringify({ ...snapshot, paths: pathsOf(snapshot.packs) });
      if (snapshot.packs.length) writeCached(`${plain}-${snapshot.id}`, note);
    },
    async drop(id) {
      for (const name of [id, `${plain}-${id}`]) fs.rmSync(join(folder, name), { force: true });
    },
  };
}
