/**
 * What the builder needs from JavaScript, under Node: Pyodide, KaTeX and figures.
 *
 * Each line of standard input is a call, `[name, argument]`, and gets one line in reply.
 */

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { Interpreter } from "../python/interpreter";
import type { Bytes, Manifest, Need, Request, RunEvent } from "../python/protocol";

const pyodideFolder = process.argv[2] ?? "";
const read = (path: string) => new Uint8Array(readFileSync(path)) as Bytes;
let manifest: Manifest;
let interpreter: Interpreter | undefined;

const calls = {
  /** Run a script in stock Pyodide, with a folder of this machine as its working folder. */
  async script({ source, folder }: { source: string; folder: string }) {
    const { loadPyodide } = await import("pyodide");
    const env = { PYTHONHASHSEED: "0" };
    const pyodide = await loadPyodide({ indexURL: pyodideFolder, env, stdout: console.error });
    pyodide.mountNodeFS("/host", folder);
    pyodide.FS.chdir("/host");
    pyodide.runPython(source);
  },

  /** Choose the Python that `run` uses. Its manifest has paths of unpacked files for URLs. */
  async use(chosen: Manifest) {
    if (JSON.stringify(chosen) !== JSON.stringify(manifest)) interpreter = undefined;
    manifest = chosen;
    interpreter ??= await startInterpreter();
  },

  async run(request: Request) {
    interpreter ??= await startInterpreter();
    let events: RunEvent[] = [];
    const outcome = await interpreter.run(request, (event) => {
      if (event.type === "restart") events = [];
      else if (event.type !== "file") events.push(event);
    });
    if (outcome.spent) interpreter = undefined;
    return { ...outcome, events };
  },

  async tex(formulas: [source: string, displayMode: boolean][]) {
    const { renderToString } = await import("katex");
    return formulas.map(([source, displayMode]) => {
      try {
        return { html: renderToString(source, { displayMode, strict: "ignore" }) };
      } catch (error) {
        return { error: (error as { rawMessage?: string }).rawMessage ?? String(error) };
      }
    });
  },

  async html(events: RunEvent[]) {
    return (await import("./stored")).renderStored(events);
  },
};

function startInterpreter(): Promise<Interpreter> {
  const wasm = WebAssembly.compile(read(manifest.wasm.url));
  const supply = async (need: Need) => {
    const asset =
      "file" in need ? manifest.files[need.file] : "pack" in need && manifest.packs[need.pack];
    return read(asset ? asset.url : "");
  };
  const start = {
    wasm,
    core: supply({ pack: "core" }),
    snapshot: Promise.resolve(undefined),
    manifest,
  };
  return Interpreter.start(start, supply);
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument] = JSON.parse(line) as [keyof typeof calls, never];
  const reply = await calls[name](argument).then(
    (result) => ({ result: result ?? null }),
    (error) => ({ error: inspect(error) }),
  );
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
process.exit(0);
