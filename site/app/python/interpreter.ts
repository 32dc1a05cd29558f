/** One Python, which runs requests one at a time, each from a clean state. */

import { boot } from "./boot";
import {
  clearWork,
  install,
  layOutWork,
  makeDevices,
  openStreams,
  rememberStreams,
  writeRequest,
  written,
} from "./disk";
import type { Emscripten } from "./emscripten";
import type { Stream } from "./events";
import { explainCrash, Halt, Limits } from "./limits";
import { copyMemory, restoreMemory } from "./memory";
import { Printer } from "./printer";
import type * as protocol from "./protocol";
import type { Asset, Bytes, Outcome, Request, RunEvent, Snapshot } from "./protocol";

const LARGE_MEMORY = 2 ** 29;
const UTF8 = new TextDecoder();

type Wish =
  | { need: "input"; readings: string[] }
  | { need: "imports"; imports: string[]; packs: string[] }
  | { need: "file"; name: string };

type KernelEvent = RunEvent | ({ type: "pause" } & Wish) | { type: "sleep"; seconds: number };

/** Thrown through Python's stack, where no `except` can catch it. */
class Pause {
  constructor(readonly wish: Wish) {}
}

export class Interpreter {
  private readonly installed = new Set(["core"]);
  private readonly files: Map<string, Bytes | Asset>;
  private restore: () => void;
  private dirty = false;
  /** The address of pycore.kernel, which is in the kept memory. */
  private kernel = 0;
  private precompiled = "";
  private onPrint: (stream: Stream, bytes: Bytes) => void = () => {};
  private onEvent: (event: KernelEvent) => void = () => {};

  static async start(
    start: protocol.Start,
    supply: (need: protocol.Need) => Promise<Bytes>,
  ): Promise<Interpreter> {
    return new Interpreter(await boot(start), start.manifest, !(await start.snapshot), supply);
  }

  private constructor(
    private readonly module: Emscripten,
    private readonly manifest: protocol.Manifest,
    /** It started the long way, and has not yet given a snapshot. */
    private isNew: boolean,
    private readonly supply: (need: protocol.Need) => Promise<Bytes>,
  ) {
    this.files = new Map(Object.entries(manifest.files));
    const devices = makeDevices(this.module.FS, [
      (bytes) => this.onPrint("out", bytes),
      (bytes) => this.onPrint("err", bytes),
      (bytes) => this.onEvent(JSON.parse(UTF8.decode(bytes))),
    ]);
    openStreams(this.module.FS, devices);
    if (isNew) this.callQuietly("start");
    this.restore = this.remember();
  }

  /** What makes the next start quick. It is given once, and not after a pack has gone in. */
  snapshot(): Snapshot | undefined {
    this.tidy();
    if (!this.isNew || this.installed.size > 1) return undefined;
    this.isNew = false;
    this.callAndKeep("rehearse");
    return copyMemory(this.module);
  }

  /** Undo the last run. `run` does so too, but the time is better spent while nobody waits. */
  tidy(): void {
    if (this.dirty) this.restore();
    this.dirty = false;
  }

  /** Compile a program into the kept memory, unless it is there already. */
  precompile({ code, uses }: Request): void {
    const key = JSON.stringify([code, uses]);
    if (key === this.precompiled) return;
    this.precompiled = key;
    this.callAndKeep("precompile", { code, uses });
  }

  async run(request: Request, emit: (event: RunEvent) => void): Promise<Outcome> {
    for (;;) {
      const libraries = this.countLibraries();
      const end = this.attempt(request, emit);
      // A library that was linked in mid-run would outlive the memory that it was given.
      const damaged = this.countLibraries() !== libraries;
      const spent = damaged || this.module.HEAPU8.length > LARGE_MEMORY;
      if (typeof end === "string") return { status: end, spent };
      if (end.need === "input") return { status: "waiting", spent, readings: end.readings };
      if (damaged) throw new Error("a program linked a library of its own");
      if (end.need === "file") {
        this.files.set(end.name, await this.supply({ file: end.name }));
      } else {
        await this.prepare(end.packs, end.imports);
      }
      emit({ type: "restart" });
    }
  }

  private attempt(
    { uploads = {}, ...request }: Request,
    emit: (event: RunEvent) => void,
  ): "done" | "error" | Wish {
    const { FS } = this.module;
    const files = new Map([...this.files, ...Object.entries(uploads)]);
    const printer = new Printer(emit, (ticker) => this.setTicker(ticker));
    const limits = new Limits();
    let end: "done" | "error" = "done";
    const show = (event: RunEvent) => {
      printer.flush();
      if (event.type === "error") end = "error";
      emit(event);
    };
    this.onPrint = (stream, bytes) => {
      limits.countText(bytes);
      printer.write(stream, bytes);
    };
    this.onEvent = (event) => {
      printer.flush();
      if (event.type === "pause") throw new Pause(event);
      if (event.type === "sleep") return sleep(event.seconds);
      limits.countEvent(event);
      show(event);
    };

    this.tidy();
    this.dirty = true;
    layOutWork(FS, files, (name) => {
      throw new Pause({ need: "file", name });
    });
    try {
      if (!this.call("run", request)) throw new Halt("The program broke Python's own workings.");
    } catch (thrown) {
      if (thrown instanceof Pause) return thrown.wish;
      show(explainCrash(thrown));
    } finally {
      printer.flush();
    }
    for (const event of limits.offer(written(FS, files))) show(event);
    return end;
  }

  private async prepare(packs: string[], imports: string[]): Promise<void> {
    const needed = new Set(packs.flatMap((name) => this.manifest.packs[name]?.needs ?? []));
    const names = [...needed].filter((name) => !this.installed.has(name));
    const contents = Promise.all(names.map((pack) => this.supply({ pack })));
    this.tidy();
    for (const pack of await contents) install(this.module.FS, pack);
    for (const name of names) this.installed.add(name);
    this.callAndKeep("prepare", imports);
  }

  private remember(): () => void {
    const [memory, restoreStreams] = [copyMemory(this.module), rememberStreams(this.module.FS)];
    clearWork(this.module.FS);
    return () => {
      restoreMemory(this.module, memory);
      restoreStreams();
      clearWork(this.module.FS);
    };
  }

  /** Make what the call does part of the state that every run starts from. */
  private callAndKeep(name: string, request?: unknown): void {
    this.tidy();
    this.callQuietly(name, request);
    this.restore = this.remember();
  }

  private callQuietly(name: string, request: unknown = null): void {
    let printed = "";
    this.onPrint = (_, bytes) => {
      printed += UTF8.decode(bytes);
    };
    this.module.FS.chdir("/likelab"); // Away from any module of the reader's.
    if (!this.call(name, request)) throw new Error(printed);
  }

  /** Call a function of pycore.kernel, and return whether it ended without an exception. */
  private call(name: string, request: unknown): boolean {
    const { module } = this;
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

  private setTicker(ticker: object | undefined): void {
    this.module.Py_EmscriptenSignalBuffer = ticker;
    this.module.HEAPU8[this.module._Py_EMSCRIPTEN_SIGNAL_HANDLING] = ticker ? 1 : 0;
  }

  private countLibraries(): number {
    return Object.keys(this.module.LDSO.loadedLibsByHandle).length;
  }
}

function sleep(seconds: number): void {
  const until = performance.now() + seconds * 1000;
  try {
    const { buffer } = new WebAssembly.Memory({ shared: true, initial: 1, maximum: 1 });
    Atomics.wait(new Int32Array(buffer), 0, 0, seconds * 1000);
  } catch {
    // Without shared memory the only way to wait is to stay busy.
  }
  while (performance.now() < until);
}
