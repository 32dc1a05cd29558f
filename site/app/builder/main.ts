/**
 * What the builder needs from JavaScript, under Node: Pyodide, KaTeX and figures.
 *
 * Each line of standard input is a call, `[name, argument]`, and gets one line in reply. Before
 * that, a run may ask `{"find": name}`, and is told the path of that file on the next line.
 */

import { flushCompileCache } from "node:module";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import type { Interpreter } from "../python/interpreter";
import type { Manifest, Request, RunEvent } from "../python/protocol";
import { lastManifest, startInterpreter } from "./start";
import type { Formulas } from "./tex";

const pyodideFolder = process.argv[2] ?? "";
let manifest: Manifest;
let interpreter: Interpreter | undefined;
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function find(name: string): Promise<string> {
  process.stdout.write(`${JSON.stringify({ find: name })}\n`);
  return JSON.parse(String((await lines.next()).value));
}

const calls = {
  /** Run a script in stock Pyodide, with a folder of this machine as its working folder. */
  async script({ source, folder, stdlib }: { source: string; folder: string; stdlib?: string }) {
    const { loadPyodide } = await import("pyodide");
    const options = { indexURL: pyodideFolder, stdLibURL: stdlib, env: { PYTHONHASHSEED: "0" } };
    const pyodide = await loadPyodide({ ...options, stdout: console.error });
    pyodide.mountNodeFS("/host", folder);
    pyodide.FS.chdir("/host");
    pyodide.runPython(source);
  },

  /** Choose the Python that `run` uses. */
  async use(chosen: Manifest) {
    if (JSON.stringify(chosen) !== JSON.stringify(manifest)) interpreter = undefined;
    manifest = chosen;
    interpreter ??= await startInterpreter(manifest, find);
  },

  async run(request: Request) {
    interpreter ??= await startInterpreter(manifest, find);
    let events: RunEvent[] = [];
    const outcome = await interpreter.run(request, (event) => {
      if (event.type === "restart") events = [];
      else if (event.type !== "file") events.push(event);
    });
    if (outcome.spent) interpreter = undefined;
    return { ...outcome, events };
  },

  async tex(formulas: Formulas) {
    return (await import("./tex")).typeset(formulas);
  },

  async html(events: RunEvent[]) {
    return (await import("./stored")).renderStored(events);
  },
};

/** While the builder reads the course, guess that it will want the same Python as last time. */
async function warmUp(): Promise<void> {
  await Promise.allSettled([calls.use(lastManifest()), import("./stored")]);
  flushCompileCache(); // Node would write it on exit, but the builder does not wait for that.
}

await warmUp().catch(() => {}); // A fault that matters comes up again in a call.
for await (const line of lines) {
  const [name, argument] = JSON.parse(line) as [keyof typeof calls, never];
  const reply = await calls[name](argument).then(
    (result) => ({ result: result ?? null }),
    (error) => ({ error: inspect(error) }),
  );
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
process.exit(0);
