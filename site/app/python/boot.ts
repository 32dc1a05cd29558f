/** Start Pyodide from bytes in hand, so that it fetches nothing itself. */

import type { PyodideAPI } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { install } from "./disk";
import type { Emscripten } from "./emscripten";
import { copyMemory } from "./memory";
import type { Snapshot, Start } from "./protocol";

const MOST_MEMORY = 2 ** 31 - 2 ** 16;
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));

export async function boot(start: Start, indexURL: string): Promise<PyodideAPI> {
  const [{ loadPyodide }, snapshot] = await Promise.all([import("pyodide"), start.snapshot]);
  // Pyodide has no option for a compiled module, nor for a library that is not a zip file.
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  let fail: (error: unknown) => void; // Pyodide would only log the error, and never settle.
  const failure = new Promise<never>((_, reject) => {
    fail = reject;
  });
  globalThis.fetch = async () => new Response(EMPTY_ZIP);
  WebAssembly.instantiateStreaming = async (_, imports) => {
    limitMemory(imports);
    const wasm = await start.wasm;
    const instance = WebAssembly.instantiate(wasm, imports);
    instance.catch(fail);
    return { instance: await instance, module: wasm };
  };
  const loading = loadPyodide({
    indexURL,
    stdLibURL: "https://localhost/unused.zip",
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} } as never,
    jsglobals: {},
    env: {
      HOME: "/tmp",
      MPLBACKEND: "agg",
      PYTHONHASHSEED: "0",
      PYTHONINSPECT: "",
      PYTHONPATH: "/lib/python3.14",
      PYTHON_COLORS: "0",
    },
    fsInit: async (FS) => install(FS as never, await start.core),
    createPyodideModule: async (settings) => {
      const module = await createPyodideModule(settings);
      if (snapshot) restoreFrom(await snapshot.checked, module as Emscripten);
      return module as never;
    },
    ...(snapshot ? { _loadSnapshot: new Uint8Array() } : { _makeSnapshot: true }),
  });
  try {
    return await Promise.race([loading, failure]);
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

/** Pyodide would wait for a snapshot before doing anything, so it is given ours only now. */
function restoreFrom({ low, high, highAt }: Snapshot, { API, HEAPU8 }: Emscripten): void {
  const { restoreSnapshot } = API;
  API.restoreSnapshot = () => restoreSnapshot(low);
  HEAPU8.set(high, highAt);
}

/** Pyodide's own snapshot, cut down to the memory that is in use. */
export function takeSnapshot(pyodide: PyodideAPI): Snapshot {
  const module = emscriptenOf(pyodide);
  const whole = pyodide.makeMemorySnapshot();
  const header = whole.length - module.HEAPU8.length;
  const kept = copyMemory(module);
  return { ...kept, low: whole.slice(0, header + kept.low.length) };
}

export function emscriptenOf(pyodide: PyodideAPI): Emscripten {
  return (pyodide as unknown as { _module: Emscripten })._module;
}

/** Let a greedy program meet a MemoryError before the browser kills the tab. */
function limitMemory(imports: WebAssembly.Imports | undefined): void {
  const env = imports?.env as { emscripten_resize_heap: (size: number) => boolean };
  const resize = env.emscripten_resize_heap;
  const limited = (size: number) => size >>> 0 <= MOST_MEMORY && resize(size);
  env.emscripten_resize_heap = Object.assign(limited, resize);
}
