/**
 * Instantiate Python from a compiled module. Pyodide's own loader is left out: it would fetch,
 * and would build a bridge to JavaScript that takes longer than the rest of a start.
 */

import createModule from "pyodide/pyodide.asm.mjs";
import type { Bytes } from "../python/protocol";
import type { Emscripten } from "./emscripten";
import { LIB, Linker } from "./linker";

const MOST_MEMORY = 2 ** 31 - 2 ** 16;
const ENVIRONMENT = {
  HOME: "/tmp",
  MPLBACKEND: "agg",
  PYTHONHASHSEED: "0",
  PYTHONPATH: LIB,
  PYTHON_COLORS: "0",
};

export type Segment = [address: number, contents: Bytes];
type Imported = (...values: number[]) => unknown;

export interface Pyodide {
  module: Emscripten;
  linker: Linker;
  /** Most of its functions are traps: see likelab/runtime/split.py. */
  isPartial: boolean;
  /** Called many times a millisecond while Python runs. It returns a signal's number, or 0. */
  onTick(): number;
  /** Set whenever ctypes makes a callback, which lives outside the memory. */
  hasMadeCallback: boolean;
}

/** Without `segments` of the initial memory, it can run nothing until a snapshot is loaded. */
export async function boot(
  wasm: Promise<WebAssembly.Module>,
  segments: Promise<Segment[]>,
): Promise<Pyodide> {
  const pyodide = { onTick: () => 0, hasMadeCallback: false } as Pyodide;
  let symbols: [imports: WebAssembly.ModuleImports, exports: WebAssembly.Exports] = [{}, {}];
  let initialise: Imported;
  pyodide.module = await new Promise<Emscripten>((resolve, reject) => {
    createModule({
      noInitialRun: true,
      noExitRuntime: true,
      preRun: ({ ENV }) => Object.assign(ENV, ENVIRONMENT),
      initialise: () => initialise(),
      instantiateWasm(imports, receive) {
        Promise.all([wasm, segments])
          .then(async ([compiled, data]) => {
            const instance = await WebAssembly.instantiate(
              compiled,
              withOverrides(imports, pyodide),
            );
            const { exports } = instance;
            const memory = new Uint8Array((exports.memory as WebAssembly.Memory).buffer);
            for (const [address, contents] of data) memory.set(contents, address);
            // All that the constructors do outside the memory is to set the limits of the stack.
            const name = data.length ? "__wasm_call_ctors" : "emscripten_stack_init";
            initialise = exports[name] as Imported;
            pyodide.isPartial = WebAssembly.Module.customSections(compiled, "partial").length > 0;
            symbols = [imports.env ?? {}, exports];
            receive(instance, compiled);
          })
          .catch(reject);
      },
    }).then(resolve, reject);
  });
  pyodide.linker = new Linker(pyodide.module, ...symbols);
  return pyodide;
}

/** Return the module's imports, with our overrides, and stubs for those that trim.mjs removed. */
function withOverrides(imports: WebAssembly.Imports, pyodide: Pyodide): WebAssembly.Imports {
  const env = imports.env as Record<string, Imported>;
  const wrap = (name: string, call: (plain: Imported, ...values: number[]) => unknown) => {
    const plain = env[name] as Imported;
    env[name] = Object.assign((...values: number[]) => call(plain, ...values), plain);
  };

  // A program that allocates too much gets a MemoryError before the browser kills the tab.
  wrap("emscripten_resize_heap", (resize, size = 0) => size >>> 0 <= MOST_MEMORY && resize(size));
  wrap("ffi_closure_alloc_js", (allocate, ...values) => {
    pyodide.hasMadeCallback = true;
    return allocate(...values);
  });
  env._Py_CheckEmscriptenSignals_Helper = () => pyodide.onTick();
  const linker = () => {
    if (pyodide.isPartial)
      throw new WebAssembly.RuntimeError("most of Python's symbols are absent");
    return pyodide.linker;
  };
  env._dlopen_js = (handle = 0) => linker().dlopen(handle);
  env._dlsym_js = (handle = 0, symbol = 0) => linker().dlsym(handle, symbol);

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
