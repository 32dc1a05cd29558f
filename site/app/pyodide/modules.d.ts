declare module "pyodide/pyodide.asm.mjs" {
  type Emscripten = import("./emscripten").Emscripten;

  export default function createModule(settings: {
    initialise(): void;
    noInitialRun: boolean;
    noExitRuntime: boolean;
    preRun(module: Emscripten): void;
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, wasm: WebAssembly.Module) => void,
    ): void;
  }): Promise<Emscripten>;
}
