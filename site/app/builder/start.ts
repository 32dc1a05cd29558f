/** Start the site's own Python under Node, from what an earlier build kept if there is any. */

import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Interpreter } from "../python/interpreter";
import type { Bytes, Manifest, Need, Snapshot } from "../python/protocol";
import { decodeSnapshot, layOutSnapshot, sealSnapshot } from "../python/snapshot";

/** A folder in the cache that belongs to this version of the code. */
const keptFolder = process.argv[3] ?? "";
const LAST_MANIFEST = join(keptFolder, "manifest.json");
const read = (path = "") => new Uint8Array(readFileSync(path)) as Bytes;

/** The manifest of the Python that last started, in any build. Throws if there is none. */
export function lastManifest(): Manifest {
  return JSON.parse(readFileSync(LAST_MANIFEST, "utf8"));
}

/**
 * The manifest has paths of unpacked files for URLs. A pack's path depends on its contents.
 * `find` gives the path of a file that the manifest does not list.
 */
export async function startInterpreter(
  manifest: Manifest,
  find: (name: string) => Promise<string>,
): Promise<Interpreter> {
  const filePath = async (name: string) => manifest.files[name]?.url ?? find(name);
  const supply = async (need: Need) =>
    read("file" in need ? await filePath(need.file) : packPath(manifest, need));
  const corePath = packPath(manifest, { pack: "core" });
  const snapshotPath = join(keptFolder, hash("sha256", corePath));
  const wasm = WebAssembly.compile(readFileSync(manifest.wasm.url));
  const core = Promise.resolve(read(corePath));
  const snapshot = readSnapshot(snapshotPath);
  const start = { wasm, core, snapshot, manifest };
  const interpreter = await Interpreter.start(start, supply);

  // Two builds may write these at once. What comes out damaged is passed over, and written again.
  const taken = interpreter.snapshot();
  if (taken) writeFileSync(snapshotPath, await sealSnapshot(layOutSnapshot(taken)));
  writeFileSync(LAST_MANIFEST, JSON.stringify(manifest));
  return interpreter;
}

function packPath(manifest: Manifest, need: Need): string {
  return ("pack" in need && manifest.packs[need.pack]?.url) || "";
}

async function readSnapshot(path: string): Promise<Snapshot | undefined> {
  try {
    return await decodeSnapshot(read(path));
  } catch {
    return undefined;
  }
}
