/**
 * What the builder needs from JavaScript, under Node: Pyodide, KaTeX and figures.
 *
 * Each line of standard input is a call, `[name, argument]`, and gets one line in reply. Before
 * that, a run may ask `{"find": name}`, and is told the path of that file on the next line. It
 * says `{"cell": position}` as each cell starts.
 */

import { readFileSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import type { Manifest, Program, Request, RunEvent } from "../python/protocol";
import type { Session } from "../python/session";
import { type Chain, loadChain, saveChain } from "./chains";
import type { Profiling } from "./profile";
import { lastManifest, startSession } from "./start";
import type { Formulas } from "./tex";

const pyodideFolder = process.argv[2] ?? "";
let manifest: Manifest;
let session: Session;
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

  /** Choose the Python that `run` uses, and the script that holds this process's messages. */
  async use(chosen: Manifest & { translations?: string }) {
    if (JSON.stringify(chosen) === JSON.stringify(manifest)) return;
    const script = chosen.translations ? readFileSync(chosen.translations, "utf8") : "";
    session = await startSession(chosen, find);
    Reflect.deleteProperty(globalThis, "translations");
    runInThisContext(script);
    manifest = chosen;
  },

  /** Run a cell after those that it uses. The events are those of the cell in which that ends. */
  async run({ uses = [], ...request }: Request & { uses?: Program[] }) {
    let events: RunEvent[] = [];
    const { end } = await session.run({
      above: uses,
      request,
      onStart(cell) {
        events = [];
        process.stdout.write(`${JSON.stringify({ cell })}\n`);
      },
      onEvent(_, event) {
        if (event.type === "restart") events = [];
        else if (event.type !== "file" && event.type !== "line") events.push(event);
      },
    });
    await session.save();
    return { status: typeof end === "object" ? "waiting" : end === "done" ? end : "error", events };
  },

  /** Load the checkpoints that an earlier build saved. They were made with these `files`. */
  async resume({ files, ...chain }: Chain & { files: string[] }) {
    for (const name of files) await session.fetch(name);
    loadChain(session, chain);
  },

  async save(chain: Chain) {
    saveChain(session, chain);
    session.checkpoints.dropAll(({ key }) => key !== undefined);
  },

  async profile(profiling: Profiling) {
    return (await import("./profile")).profile(profiling);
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

await warmUp().catch(() => {}); // If the error matters, a later call will report it.
for await (const line of lines) {
  const [name, argument] = JSON.parse(line) as [keyof typeof calls, never];
  const reply = await calls[name](argument).then(
    (result) => ({ result: result ?? null }),
    (error) => ({ error: inspect(error) }),
  );
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
process.exit(0);
