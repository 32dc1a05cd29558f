/** One Python. It runs a cell from a saved state, then restores that or saves the new one. */

import { gettext } from "../language";
import { boot, type Pyodide, type Segment } from "../pyodide/boot";
import { install, makeDevices, writeRequest } from "./disk";
import { Files, WORK } from "./files";
import { explainCrash, Halt, Limits } from "./limits";
import { Memory } from "./memory";
import type { Event as KernelEvent, Stream } from "./messages";
import { Pack } from "./pack";
import { Printer } from "./printer";
import type * as protocol from "./protocol";
import type { Bytes, Commands, Delta, Need, Outcome, Request, RunEvent, State } from "./protocol";
import { DAMAGED } from "./protocol";
import { decodeSnapshot, encodeSnapshot } from "./snapshot";

const MOST_SURPLUS = 2 ** 29;
const UTF8 = new TextDecoder();
/** On this signal, pycore.running.current_line reports the line that is running. */
const SIGVTALRM = 26;
const SAMPLE_MS = 100;
/** Reading the clock at every tick would slow a tight loop. */
const TICKS_PER_READING = 16;

/** Thrown through Python's stack, where no `except` can catch it. */
class Pause {
  constructor(readonly need: Need) {}
}

function pauseFor(pack: string): never {
  throw new Pause({ need: "imports", imports: [], packs: [pack] });
}

/** The initial memory, which likelab/runtime/interpreter.py has moved out of the module. */
function segmentsIn(core: Pack): Segment[] {
  return core.files().flatMap(([path, contents]): Segment[] => {
    const [, address] = path.match(/^\/likelab\/memory\/(\d+)$/) ?? [];
    return address ? [[Number(address), core.read(contents)]] : [];
  });
}

export class Interpreter implements Commands, protocol.Connection {
  onEvent: (event: RunEvent) => void = () => {};
  /** The snapshot that it started from, if any. */
  origin: protocol.Connection["origin"];
  private readonly memory: Memory;
  private readonly files: Files;
  private readonly installed = new Map<string, Pack>();
  private state: State;
  /** What has happened since the saved state. */
  private since: "nothing" | "run" | "crash" = "nothing";
  /** The address of pycore.kernel, which is in the saved memory. */
  private kernel = 0;
  private onPrint: (stream: Stream, bytes: Bytes) => void = () => {};
  private onKernelEvent: (event: KernelEvent) => void = () => {};

  static async start(start: protocol.Start): Promise<Interpreter> {
    const core = start.core.then((source) => new Pack(source));
    const segments = start.snapshot.then(async (found) => (found ? [] : segmentsIn(await core)));
    const interpreter = new Interpreter(await boot(start.wasm, segments), start.manifest);
    install(interpreter.pyodide.module.FS, await core, pauseFor);
    const snapshot = await start.snapshot;
    if (snapshot) {
      if (!(await interpreter.loadDecoded(snapshot))) throw new Error("the snapshot is damaged");
      interpreter.origin = { id: snapshot.id, state: snapshot.state };
    } else {
      interpreter.startPython();
    }
    return interpreter;
  }

  private constructor(
    readonly pyodide: Pyodide,
    manifest: protocol.Manifest,
  ) {
    const { FS } = pyodide.module;
    this.memory = new Memory(pyodide.module, manifest.constants);
    this.files = new Files(FS, manifest.files, (name) => {
      throw new Pause({ need: "file", name });
    });
    const open = makeDevices(FS, [
      (bytes) => this.onPrint("out", bytes),
      (bytes) => this.onPrint("err", bytes),
      (bytes) => this.onKernelEvent(JSON.parse(UTF8.decode(bytes))),
    ]);
    this.state = { length: 0, packs: [], links: [], folder: WORK, open };
  }

  async call<Name extends keyof Commands>(
    name: Name,
    ...values: Parameters<Commands[Name]>
  ): Promise<protocol.Reply<Name>> {
    return Reflect.apply(this[name], this, values);
  }

  close(): void {}

  install(name: string, source: Bytes | Blob, sums?: number[]): void {
    const pack = new Pack(source, sums);
    install(this.pyodide.module.FS, pack, pauseFor);
    this.installed.set(name, pack);
  }

  supply(name: string, contents: Bytes): void {
    this.files.supply(name, contents);
    this.restoreFiles();
  }

  setUploads(files: Record<string, Bytes>): void {
    this.files.setUploads(files);
    this.restoreFiles();
  }

  async load(stored: Blob | Bytes, id: string, packs: Map<string, Blob>) {
    const snapshot = await decodeSnapshot(stored).catch(() => undefined);
    if (snapshot?.id !== id) return undefined;
    for (const [name, blob] of packs) this.install(name, blob, snapshot.sums[name]);
    return (await this.loadDecoded(snapshot)) ? snapshot.state : undefined;
  }

  async apply({
    state,
    pages,
    files,
    revertedPages,
    revertedFiles,
  }: protocol.Patch): Promise<void> {
    const isLonger = state.length > this.state.length;
    this.memory.amend(pages, revertedPages);
    this.files.amend(files, revertedFiles);
    const isOverwritten = await this.enter(state);
    const isIntact = this.since === "nothing" && !isOverwritten && !isLonger;
    this.restore(isIntact ? [...pages.numbers, ...revertedPages] : undefined);
  }

  run(request: Request, continues: boolean): Outcome {
    const { onEvent } = this;
    const [printer, limits] = [new Printer(onEvent), new Limits()];
    const deadline = performance.now() + (request.timeLimitMs ?? Number.POSITIVE_INFINITY);
    let end: Outcome["end"] = "done";
    let isRandom = false;
    this.onPrint = (stream, bytes) => {
      limits.countText(bytes);
      printer.write(stream, bytes);
    };
    this.onKernelEvent = (event) => {
      if (event.type !== "line") printer.flush();
      if (event.type === "pause") throw new Pause(event.until);
      if (event.type === "sleep") return sleep(event.seconds, deadline);
      if (event.type === "random") isRandom = true;
      if (event.type === "error") end = "error";
      if (event.type === "random") return;
      limits.countEvent(event);
      onEvent(event);
    };

    if (!continues) this.undo();
    this.since = "run";
    this.setTicker(tickerFor(printer, deadline));
    try {
      if (!this.callKernel("run", request))
        throw new Halt(gettext("The program broke Python's own workings."));
    } catch (thrown) {
      const isTrap = this.pyodide.isPartial && thrown instanceof WebAssembly.RuntimeError;
      if (thrown === DAMAGED || isTrap) throw thrown;
      printer.flush();
      this.since = "crash";
      end = thrown instanceof Pause ? thrown.need : "crash";
      if (end === "crash") onEvent(explainCrash(thrown));
    }
    printer.flush();
    this.setTicker(undefined);
    if (typeof end === "string") limits.offer(this.written()).forEach(onEvent);
    return { end, isRandom, isBloated: this.memory.surplus > MOST_SURPLUS };
  }

  prepare(imports: string[]): Delta | Need {
    return this.extend("prepare", imports);
  }

  precompile(request: Request): Delta | Need {
    return this.extend("precompile", request);
  }

  keep(maxBytes: number): Delta | undefined {
    if (this.since === "crash") this.undo();
    return this.pyodide.hasMadeCallback ? undefined : this.capture(maxBytes);
  }

  undo(): void {
    if (this.since !== "nothing") this.restore();
  }

  snapshot(): ReturnType<Commands["snapshot"]> {
    this.undo();
    if (!this.origin) this.callQuietly("warm_up");
    const pages = this.memory.captureAll();
    this.state = { ...this.state, length: this.memory.length };
    this.restore([]);
    const id = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))}`;
    this.origin ??= { id, state: this.state };
    const { state, installed } = this;
    const sums = Object.fromEntries([...installed].map(([name, pack]) => [name, pack.checksums]));
    return { id, state, bytes: encodeSnapshot({ id, state, sums }, pages) };
  }

  private startPython(): void {
    if (this.pyodide.module.callMain()) throw new Error(gettext("its interpreter did not start"));
    this.restoreFiles();
    this.callQuietly("start");
    this.memory.captureAll();
    this.state.length = this.memory.length;
    this.restore([]);
  }

  /** Link a snapshot's libraries while its pages are read. Return whether those were intact. */
  private async loadDecoded(snapshot: protocol.Snapshot): Promise<boolean> {
    await this.enter(snapshot.state);
    const pages = await snapshot.pages.catch(() => undefined);
    if (!pages) return false;
    this.memory.rebase(pages);
    this.files.forget();
    this.kernel = 0;
    this.restore();
    return true;
  }

  /** Save `state`, and link its libraries. Return whether that has written to the memory. */
  private enter(state: State): Promise<boolean> {
    if (this.pyodide.isPartial && state.links.length) throw new Error("it cannot link libraries");
    this.state = state;
    this.memory.resize(state.length);
    return this.pyodide.linker.replay(state.links);
  }

  /** Restore the saved state. With `pages`, only those pages of the memory are restored. */
  private restore(pages?: number[]): void {
    this.memory.restore(pages);
    this.pyodide.linker.rewind(this.state.links);
    this.restoreFiles();
    this.pyodide.hasMadeCallback = false;
    this.since = "nothing";
  }

  private restoreFiles(): void {
    this.files.restore(this.state.folder, this.state.open);
  }

  private capture(maxBytes: number): Delta | undefined {
    const pages = this.memory.capture(maxBytes);
    if (!pages) return undefined;
    const files = this.files.compare();
    this.files.amend(files);
    this.state = {
      length: this.memory.length,
      packs: [...this.installed.keys()].sort(),
      links: this.pyodide.linker.journal,
      folder: this.pyodide.module.FS.cwd(),
      open: this.files.open,
    };
    this.since = "nothing";
    return { state: this.state, pages, files };
  }

  /** Call a kernel function, and add its changes to the saved state. */
  private extend(name: string, request: unknown): Delta | Need {
    this.undo();
    try {
      this.callQuietly(name, request);
    } catch (thrown) {
      if (thrown instanceof Pause) return thrown.need;
      throw thrown;
    }
    this.files.restore(this.state.folder, this.files.open);
    return this.capture(Number.POSITIVE_INFINITY) as Delta;
  }

  private written(): [string, Bytes][] {
    return [...this.files.compare()].flatMap(([path, entry]) =>
      entry?.contents && path.startsWith(`${WORK}/`)
        ? [[path.slice(WORK.length + 1), entry.contents]]
        : [],
    );
  }

  private callQuietly(name: string, request: unknown = null): void {
    let printed = "";
    this.onPrint = (_, bytes) => {
      printed += UTF8.decode(bytes);
    };
    this.onKernelEvent = (event) => {
      if (event.type === "pause") throw new Pause(event.until);
    };
    this.since = "run";
    this.pyodide.module.FS.chdir("/likelab"); // So that no module of the reader's can be imported.
    if (!this.callKernel(name, request)) throw new Error(printed);
  }

  /** Call a function of pycore.kernel, and return whether it ended without an exception. */
  private callKernel(name: string, request: unknown): boolean {
    const { module } = this.pyodide;
    writeRequest(module.FS, request);
    const stack = module.stackSave();
    try {
      this.kernel ||= module._PyImport_ImportModule(module.stringToUTF8OnStack("pycore.kernel"));
      const result =
        this.kernel &&
        module._PyObject_CallMethod(this.kernel, module.stringToUTF8OnStack(name), 0, 0);
      if (!result) module._PyErr_Print();
      return result !== 0;
    } finally {
      module.stackRestore(stack);
    }
  }

  private setTicker(ticker: (() => number) | undefined): void {
    const { module } = this.pyodide;
    this.pyodide.onTick = ticker ?? (() => 0);
    module.HEAPU8[module._Py_EMSCRIPTEN_SIGNAL_HANDLING] = ticker ? 1 : 0;
  }
}

/** Python's check for signals is the only timer that works in the middle of a run. */
function tickerFor(printer: Printer, deadline: number): () => number {
  let ticks = 0;
  let nextSample = performance.now() + SAMPLE_MS;
  return () => {
    if (++ticks % TICKS_PER_READING) return 0;
    const now = performance.now();
    printer.flushIfDue(now);
    if (now > deadline) throw new Pause({ need: "time" });
    if (now < nextSample) return 0;
    nextSample = now + SAMPLE_MS;
    return SIGVTALRM;
  };
}

function sleep(seconds: number, deadline: number): void {
  const until = performance.now() + seconds * 1000;
  if (until > deadline) throw new Pause({ need: "time" });
  try {
    const { buffer } = new WebAssembly.Memory({ shared: true, initial: 1, maximum: 1 });
    Atomics.wait(new Int32Array(buffer), 0, 0, seconds * 1000);
  } catch {
    // Without shared memory the only way to wait is to stay busy.
  }
  while (performance.now() < until);
}
