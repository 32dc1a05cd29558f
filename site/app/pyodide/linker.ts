/**
 * Link compiled extensions into Python, by WebAssembly's convention for dynamic linking.
 *
 * This takes the place of Emscripten's linker, whose work cannot be undone or repeated. Every
 * address that is given out goes into a journal. A copy of the memory is valid with the function
 * table that its journal describes, and `replay` builds that table, in any worker.
 */

import type { Emscripten } from "./emscripten";
import release from "./release.json";

/** Where a `struct dso` holds a copy of its file (an address and a size), and the file's name. */
const [COPY_IN_HANDLE, NAME_IN_HANDLE] = [28, 36];
export const LIB = `/lib/python${release.python.replace(/\.\d+$/, "")}`;
const SEARCHED = ["/usr/lib", `${LIB}/site-packages`];
/** The path that stands for Python itself. */
const MAIN = "";
/** The address of each of Python's symbols: see likelab/runtime/symbols.py. */
const SYMBOLS = "/likelab/symbols.json";

interface Placement {
  path: string;
  memoryBase: number;
  tableBase: number;
  tableSize: number;
}

/** An entry of the journal. Each is kept as JSON, which is quick to send and to compare. */
type Entry =
  /** `addresses` has the value of each import from the global offset table, in order. */
  | ({ type: "library"; addresses: number[] } & Placement)
  | { type: "slot"; slot: number; path: string; symbol: string }
  | { type: "handle"; handle: number; path: string };

type Symbols = Record<string, unknown>;
type Callable = ((...values: unknown[]) => unknown) & { sig?: string };

interface Library extends Placement {
  exports: Symbols;
  /** The slot of each function that its own part of the table holds. */
  slots?: Map<unknown, number>;
}

export class Linker {
  private entries: string[] = [];
  /** The journal that the table reflects. It may be longer than `entries`, which is harmless. */
  private applied: string[] = [];
  private readonly instances = new Map<string, Library>();
  private readonly compiled = new Map<string, WebAssembly.Module>();
  private readonly table: WebAssembly.Table;
  private readonly main: Library;
  private mainAddresses: Record<string, number> | undefined;
  /** An index of `entries` by name. It is rebuilt when something is next linked. */
  private index: Index | undefined;

  constructor(
    private readonly module: Emscripten,
    private readonly provided: Symbols,
    exports: Symbols,
  ) {
    this.table = exports.__indirect_function_table as WebAssembly.Table;
    this.main = { path: MAIN, memoryBase: 0, tableBase: 0, tableSize: 0, exports };
  }

  get journal(): string[] {
    return [...this.entries];
  }

  /** Make the table match `journal`. Return whether that wrote to memory, as a new library does. */
  async replay(journal: string[]): Promise<boolean> {
    let same = 0;
    while (same < journal.length && journal[same] === this.applied[same]) same++;
    const entries: Entry[] = journal.slice(same).map((entry) => JSON.parse(entry));
    const libraries = entries.filter((entry) => entry.type === "library");
    await Promise.all(libraries.map(({ path }) => this.compileInBackground(path)));
    const globals = new Map<number, WebAssembly.Global>();
    for (const entry of entries) {
      if (entry.type === "slot") this.fill(entry.slot, entry.path, entry.symbol);
      if (entry.type !== "library") continue;
      const addresses = entry.addresses.values();
      this.instantiate(entry, () => {
        const address = addresses.next().value ?? 0;
        if (!globals.has(address)) globals.set(address, mutable(address));
        return globals.get(address);
      });
    }
    if (entries.length) this.applied = [...journal];
    this.rewind(journal);
    return libraries.length > 0;
  }

  /** Go back to a prefix of the current journal. */
  rewind(journal: string[]): void {
    [this.entries, this.index] = [[...journal], undefined];
  }

  dlopen(handle: number): number {
    const name = this.module.UTF8ToString(handle + NAME_IN_HANDLE);
    // Python's C library would keep the copy for ever, and so in every snapshot.
    const copy = new Uint32Array(this.module.HEAPU8.buffer, handle + COPY_IN_HANDLE, 2);
    this.module._free(copy[0] ?? 0);
    copy.fill(0);
    try {
      this.record({ type: "handle", handle, path: this.load(name, []).path });
      return 1;
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      this.module.dlSetError(`could not load dynamic lib: ${name}\n${error}`);
      return 0;
    }
  }

  dlsym(handle: number, name: number): number {
    const symbol = this.module.UTF8ToString(name);
    const library = this.library(this.known().handles.get(handle) ?? MAIN);
    if (this.has(library, symbol)) return this.addressIn(library, symbol);
    this.module.dlSetError(`there is no symbol "${symbol}" in ${library.path || "Python"}`);
    return 0;
  }

  private load(name: string, folders: string[]): Library {
    const path = this.find(name, folders);
    if (this.known().paths.has(path)) return this.library(path);
    if (!this.compiled.has(path)) this.compiled.set(path, new WebAssembly.Module(this.read(path)));
    const about = this.module.getDylinkMetadata(this.compiled.get(path) as WebAssembly.Module);
    const origin = path.slice(0, path.lastIndexOf("/"));
    const runtimePaths = about.runtimePaths.map((folder) => folder.replace("$ORIGIN", origin));
    for (const needed of about.neededDynlibs) this.load(needed, runtimePaths);

    const alignment = 2 ** about.memoryAlign;
    const block = this.module._calloc(about.memorySize + alignment, 1);
    if (!block) throw new Error("there is no memory left for it");
    const memoryBase = Math.ceil(block / alignment) * alignment;
    const place = { path, memoryBase, tableBase: this.table.length, tableSize: about.tableSize };
    const wanted: [string, WebAssembly.Global][] = [];
    const library = this.instantiate(place, (symbol) => {
      wanted.push([symbol, mutable(0)]);
      return wanted.at(-1)?.[1];
    });

    // The slots that are given out here may be for its own functions, so it is recorded first.
    const at = this.record({ type: "library", addresses: [], ...place });
    try {
      for (const [symbol, global] of wanted) {
        const owner = this.ownerOf(symbol);
        if (owner) global.value = this.addressIn(owner, symbol);
        else if (!about.weakImports.has(symbol)) throw new Error(`undefined symbol '${symbol}'`);
      }
    } catch (error) {
      this.rewind(this.entries.slice(0, at));
      throw error;
    }
    const addresses = wanted.map(([, global]) => global.value);
    this.entries[at] = this.applied[at] = JSON.stringify({ type: "library", addresses, ...place });
    for (const step of ["__wasm_apply_data_relocs", "__wasm_call_ctors"]) {
      (library.exports[step] as Callable | undefined)?.();
    }
    return library;
  }

  private instantiate(place: Placement, address: (symbol: string) => unknown): Library {
    const library: Library = { ...place, exports: {} };
    const bases: Symbols = { __memory_base: place.memoryBase, __table_base: place.tableBase };
    const env = lookUp(
      (name) => bases[name] ?? this.importFromMain(name) ?? this.boundOnUse(library, name),
    );
    const offsets = lookUp(address);
    const imports = { env, wasi_snapshot_preview1: env, "GOT.mem": offsets, "GOT.func": offsets };
    this.growTable(place.tableBase + place.tableSize);
    const compiled = this.compiled.get(place.path) as WebAssembly.Module;
    library.exports = new WebAssembly.Instance(compiled, imports).exports;
    this.instances.set(place.path, library);
    return library;
  }

  /** Resolve a function on its first call: in the library itself, or else in another library. */
  private boundOnUse(library: Library, name: string): Callable {
    let target: Callable | undefined;
    return (...values) => {
      target ??= (library.exports[name] ?? this.ownerOf(name)?.exports[name]) as Callable;
      if (!target) throw new Error(`${library.path} needs the missing function ${name}`);
      return target(...values);
    };
  }

  private ownerOf(symbol: string): Library | undefined {
    for (const path of this.known().paths) {
      if (this.has(this.library(path), symbol)) return this.library(path);
    }
    return undefined;
  }

  private listedAddress(symbol: string): number | undefined {
    this.mainAddresses ??= Object.setPrototypeOf(
      JSON.parse(new TextDecoder().decode(this.read(SYMBOLS))),
      null,
    );
    return this.mainAddresses?.[symbol];
  }

  /** A library imports variables by their addresses, so a listed symbol here is a function. */
  private importFromMain(name: string): unknown {
    const slot = name in this.main.exports ? undefined : this.listedAddress(name);
    return slot ? this.table.get(slot) : this.valueIn(this.main, name);
  }

  private has(library: Library, symbol: string): boolean {
    return Boolean(
      (library === this.main && this.listedAddress(symbol)) || this.valueIn(library, symbol),
    );
  }

  private valueIn(library: Library, symbol: string): unknown {
    return library.exports[symbol] ?? (library === this.main ? this.provided[symbol] : undefined);
  }

  /** A function has one address wherever it is used, so one that has a slot keeps it. */
  private addressIn(library: Library, symbol: string): number {
    const listed = library === this.main && this.listedAddress(symbol);
    if (listed) return listed;
    const value = this.valueIn(library, symbol);
    if (value instanceof WebAssembly.Global) return library.memoryBase + value.value;
    if (!library.slots) {
      library.slots = new Map();
      for (let at = 0; at < library.tableSize; at++) {
        library.slots.set(this.table.get(library.tableBase + at), library.tableBase + at);
      }
    }
    const { path } = library;
    const known = library.slots.get(value) ?? this.known().slots.get(`${path} ${symbol}`);
    if (known) return known;
    const slot = this.table.length;
    this.fill(slot, path, symbol);
    this.record({ type: "slot", slot, path, symbol });
    return slot;
  }

  private fill(slot: number, path: string, symbol: string): void {
    const value = this.valueIn(this.library(path), symbol) as Callable;
    this.growTable(slot + 1);
    this.table.set(slot, value.sig ? this.module.convertJsFunctionToWasm(value, value.sig) : value);
  }

  private growTable(length: number): void {
    if (length > this.table.length) this.table.grow(length - this.table.length);
  }

  /** Add an entry to the journal, and return its position. */
  private record(entry: Entry): number {
    this.known().add(entry);
    this.applied.length = this.entries.length;
    this.applied.push(JSON.stringify(entry));
    return this.entries.push(JSON.stringify(entry)) - 1;
  }

  private known(): Index {
    this.index ??= new Index(this.entries.map((entry) => JSON.parse(entry)));
    return this.index;
  }

  private library(path: string): Library {
    return this.instances.get(path) ?? this.main;
  }

  private find(name: string, folders: string[]): string {
    const { FS } = this.module;
    const paths = name.includes("/")
      ? [name]
      : [...folders, ...SEARCHED].map((at) => `${at}/${name}`);
    const node = paths.map((path) => FS.analyzePath(path).object).find(Boolean);
    if (!node) throw new Error(`${name} was not found`);
    return FS.getPath(node);
  }

  private read(path: string): BufferSource {
    return this.module.FS.readFile(path);
  }

  private async compileInBackground(path: string): Promise<void> {
    if (this.compiled.has(path)) return;
    const node = this.module.FS.analyzePath(path).object;
    const bytes = (await node?.pack?.peek(node.contents)) ?? this.read(path);
    this.compiled.set(path, await WebAssembly.compile(bytes));
  }
}

class Index {
  /** In the order of loading, which is the order in which symbols are looked for. */
  readonly paths = new Set([MAIN]);
  readonly slots = new Map<string, number>();
  readonly handles = new Map<number, string>();

  constructor(entries: Entry[]) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: Entry): void {
    if (entry.type === "library") this.paths.add(entry.path);
    else if (entry.type === "slot") this.slots.set(`${entry.path} ${entry.symbol}`, entry.slot);
    else this.handles.set(entry.handle, entry.path);
  }
}

function mutable(value: number): WebAssembly.Global {
  return new WebAssembly.Global({ value: "i32", mutable: true }, value);
}

function lookUp(get: (name: string) => unknown): WebAssembly.ModuleImports {
  return new Proxy({}, { get: (_, name) => get(name as string) });
}
