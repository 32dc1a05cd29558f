/** Names that the page and the service worker share. */

import { home } from "../home";
import type { WorkerConfig } from "../python/protocol";
import type { Site } from "../site";

export const DOWNLOADING = `likelab-downloading ${home.pathname}`;

/** The cache of decompressed Python files and the snapshot. All of it can be made again. */
export const UNPACKED = `likelab-unpacked ${home.pathname}`;

/** The name of the cache, and the key of each part of Python in it. */
export function namesFor({ worker, python }: Site): WorkerConfig["cacheKeys"] {
  const [script, wasm, core] = [worker.url, python.wasm.url, python.packs.core?.url ?? ""];
  return {
    cache: UNPACKED,
    script,
    wasm,
    core,
    // A snapshot suits only the files that it was made from, and their names are hashes.
    snapshot: `${core}?${script}&${wasm}`,
  };
}
