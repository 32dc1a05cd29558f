/** Run programs in a new Python, and find which files they open and which functions they call. */

import { readFileSync } from "node:fs";
import { Interpreter } from "../python/interpreter";
import type { Bytes, Manifest, RunEvent } from "../python/protocol";
import { Session } from "../python/session";

export interface Profiling {
  manifest: Manifest;
  programs: string[];
  /** The addresses between which the interpreter sets a byte for each function that is called. */
  flags?: [start: number, end: number];
}

const read = async (path = "") => new Uint8Array(readFileSync(path)) as Bytes;

export async function profile({ manifest, programs, flags = [0, 0] }: Profiling) {
  const pack = (name: string) => read(manifest.packs[name]?.url);
  const interpreter = await Interpreter.start({
    wasm: WebAssembly.compile(readFileSync(manifest.wasm.url)),
    core: pack("core"),
    snapshot: Promise.resolve(undefined),
    manifest,
  });
  const { module } = interpreter.pyodide;
  const { FS } = module;
  const { open } = FS;
  const opened = new Set<string>();
  FS.open = (...values) => {
    const stream = open.apply(FS, values);
    opened.add(FS.getPath(stream.node));
    return stream;
  };

  const session = new Session({
    manifest,
    snapshots: { list: async () => [], read: async () => undefined, add() {}, async drop() {} },
    connect: async () => interpreter,
    pack,
    file: read,
  });
  await session.save();
  // A cell that fails, and one whose control has moved, are run by other paths.
  const ignored = { above: [], onStart() {}, onEvent() {} };
  await session.run({ ...ignored, request: { code: "prnit(1)", seed: "0" } });
  const moved = { code: "slider('a', 0.0, 1.0)", isMove: true, positions: { a: 0.25 } };
  for (const program of [moved, moved, ...programs.map((code) => ({ code }))]) {
    let last: RunEvent | undefined;
    const { end } = await session.run({
      ...ignored,
      request: { ...program, seed: "0" },
      onEvent(_, event) {
        if (event.type === "error") last = event;
      },
    });
    if (end !== "done") throw new Error(`a program ended with ${JSON.stringify(last ?? end)}`);
  }
  const called = [...module.HEAPU8.subarray(...flags)].flatMap((flag, at) => (flag ? [at] : []));
  return { opened: [...opened].sort(), called };
}
