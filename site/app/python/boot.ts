/**
 * Start Pyodide's Python from bytes in hand. Pyodide's own loader is left out: it would fetch,
 * and would build a bridge to JavaScript that takes longer than the rest of a start.
 */

import createModule from "pyodide/pyodide.asm.mjs";
import { install } from "./disk";
import type { Emscripten } from "./emscripten";
import { restoreMemory } from "./memory";
import type { Start } from "./protocol";

const MOST_MEMORY = 2 ** 31 - 2 ** 16;
const ENVIRONMENT = {
  HOME: "/tmp",
  MPLBACKEND: "agg",
  PYTHONHASHSEED: "0",
  PYTHONPATH: "/lib/python3.14",
  PYTHON_COLORS: "0",
};

export async function boot(start: Start): Promise<Emscripten> {
  const module = await new Promise<Emscripten>((resolve, reject) => {
    createModule({
      noInitialRun: true,
      noExitRuntime: true,
      preRun: ({ ENV }) => Object.assign(ENV, ENVIRONMENT),
      instantiateWasm(imports, receive) {
        start.wasm
          .then(async (wasm) => receive(await WebAssembly.instantiate(wasm, ours(imports)), wasm))
          .catch(reject);
      },
    }).then(resolve, reject);
  });
  install(module.FS, await start.core);
  const snapshot = await start.snapshot;
  if (snapshot) restoreMemory(module, snapshot);
  else if (module.callMain()) throw new Error("its interpreter did not start");
  return module;
}

/** What Python imports, with stand-ins for the parts that site/trim.mjs has taken out. */
function ours(imports: WebAssembly.Imports): WebAssembly.Imports {
  const env = imports.env as { emscripten_resize_heap: (size: number) => boolean };
  const resize = env.emscripten_resize_heap;
  // A greedy program meets a MemoryError before the browser kills the tab.
  const limited = (size: number) => size >>> 0 <= MOST_MEMORY && resize(size);
  env.emscripten_resize_heap = Object.assign(limited, resize);

  const absent = () => {
    throw new Error("Python has no access to JavaScript here");
  };
  const nowhere = new WebAssembly.Global({ value: "i32", mutable: true }, 0);
  return {
    ...imports,
    env: new Proxy(env, { get: (all, name) => Reflect.get(all, name) ?? absent }),
    "GOT.func": new Proxy({}, { get: () => nowhere }),
  };
}
