/** The parts of Pyodide's Emscripten module that we use. trim.mjs drops any not named here. */

import type { Bytes } from "../python/protocol";

/** A file, folder or link of the file system in memory. */
export interface Node {
  mode: number;
  mtime: number;
  usedBytes: number;
  /** For a folder, this holds its nodes by name instead. */
  contents: Bytes;
  link?: string;
  /** Our own addition: where its contents come from. */
  pack?: { read(contents: Bytes): void; peek(contents: Bytes): Promise<Bytes> };
  /** Every file shares these two tables. */
  node_ops: {
    setattr(node: Node, change: { size?: number }): void;
    mknod(folder: Node, name: string, mode: number, device: 0): Node;
  };
  stream_ops: Record<string, ((stream: Stream, ...rest: unknown[]) => unknown) | undefined>;
}

export interface Stream {
  fd: number;
  node: Node;
  flags: number;
  position: number;
}

export interface FileSystem {
  streams: (Stream | null)[];
  create(path: string, mode: number): Node;
  mkdir(path: string, mode: number): Node;
  symlink(target: string, path: string): Node;
  writeFile(path: string, data: string | Bytes): void;
  readFile(path: string): Bytes;
  analyzePath(path: string, followsNoLink?: boolean): { object: Node | null };
  getPath(node: Node): string;
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
  unlink(path: string): void;
  rmdir(path: string): void;
  chdir(path: string): void;
  cwd(): string;
  open(path: string, flags: string | number): Stream;
  makedev(major: number, minor: number): number;
  registerDevice(device: number, operations: object): void;
  mkdev(path: string, device: number): void;
  ignorePermissions: boolean;
}

/** What a library's "dylink.0" section says. Alignments are powers of two. */
export interface Dylink {
  memorySize: number;
  memoryAlign: number;
  tableSize: number;
  neededDynlibs: string[];
  runtimePaths: string[];
  weakImports: Set<string>;
}

export interface Emscripten {
  ENV: Record<string, string>;
  FS: FileSystem;
  HEAPU8: Bytes;
  /** While the byte at this address is set, Python asks now and then whether a signal has come. */
  _Py_EMSCRIPTEN_SIGNAL_HANDLING: number;
  callMain(): number;
  growMemory(size: number): number | undefined;
  getDylinkMetadata(library: WebAssembly.Module): Dylink;
  convertJsFunctionToWasm(target: unknown, signature: string): unknown;
  dlSetError(message: string): void;
  stackSave(): number;
  stackRestore(pointer: number): void;
  stringToUTF8OnStack(text: string): number;
  UTF8ToString(address: number): string;
  _PyImport_ImportModule(name: number): number;
  _PyObject_CallMethod(object: number, name: number, format: 0, rest: 0): number;
  _PyErr_Print(): void;
  _calloc(count: number, size: number): number;
  _free(address: number): void;
  _sbrk(increment: number): number;
  _emscripten_stack_get_base(): number;
  _emscripten_stack_get_end(): number;
}
