/** Start the site's own Python under Node, from what an earlier build kept if there is any. */

import { readFileSync } from "node:fs";
import { Interpreter } from "../python/interpreter";
import type { Bytes, Manifest } from "../python/protocol";
import { Session } from "../python/session";
import { decodeSnapshot } from "../python/snapshot";
import { nameFor, readCached, snapshotsFor, writeCached } from "./cache";

const LAST_MANIFEST = nameFor("manifest");
const read = async (path = "") => new Uint8Array(readFileSync(path)) as Bytes;

/** The manifest of the Python that last started, in any build. Throws if there is none. */
export function lastManifest(): Manifest {
  return JSON.parse(new TextDecoder().decode(readCached(LAST_MANIFEST)));
}

/**
 * The manifest has paths of unpacked files for URLs.
 * `find` gives the path of a file that the manifest does not list.
 */
export async function startSession(
  manifest: Manifest,
  find: (name: string) => Promise<string>,
): Promise<Session> {
  const snapshots = snapshotsFor(manifest);
  const wasm = WebAssembly.compile(readFileSync(manifest.wasm.url));
  const pack = (name: string) => read(manifest.packs[name]?.url);
  const file = async (name: string) => read(manifest.files[name]?.url ?? (await find(name)));
  const connect = () => {
    const kept = readCached(snapshots.plain) ?? new Uint8Array();
    const snapshot = decodeSnapshot(kept)
      .then((decoded) => decoded.pages.then(() => decoded))
      .catch(() => undefined);
    return Interpreter.start({ wasm, core: pack("core"), snapshot, manifest });
  };
  const session = new Session({ manifest, snapshots, connect, pack, file });
  await session.save();
  writeCached(LAST_MANIFEST, JSON.stringify(manifest));
  return session;
}
