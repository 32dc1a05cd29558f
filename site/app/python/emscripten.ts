/** The parts of Pyodide's Emscripten module that we use. site/trim.mjs drops any not named here. */

import type { Bytes } from "./protocol";

export interface Node {
  mode: number;
  usedBytes: number;
  contents: Bytes;
  stream_ops: object;
}

export interface FileSystem {
  streams: ({ fd: number; position: number } | null)[];
  mkdirTree(path: string): void;
  create(path: string, mode: number): Node;
  writeFile(path: string, data: string | Bytes): void;
  readFile(path: string): Bytes;
  readdir(path: string): string[];
  lookupPath(path: string, options: { follow: boolean }): { node: Node };
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
  unlink(path: string): void;
  rmdir(path: string): void;
  chmod(path: string, mode: number): void;
  chdir(path: string): void;
  open(path: string, flags: string): unknown;
  close(stream: unknown): void;
  makedev(major: number, minor: number): number;
  registerDevice(device: number, operations: object): void;
  mkdev(path: string, device: number): void;
  ignorePermissions: boolean;
}

export interface Emscripten {
  ENV: Record<string, string>;
  FS: FileSystem;
  HEAPU8: Bytes;
  LDSO: { loadedLibsByHandle: object };
  /** Python reads `[0]` of this now and then, while the flag at the other address is set. */
  Py_EmscriptenSignalBuffer: object | undefined;
  _Py_EMSCRIPTEN_SIGNAL_HANDLING: number;
  callMain(): number;
  stackSave(): number;
  stackRestore(pointer: number): void;
  stringToUTF8OnStack(text: string): number;
  _PyImport_ImportModule(name: number): number;
  _PyObject_CallMethod(object: number, name: number, format: 0, rest: 0): number;
  _PyErr_Print(): void;
  _sbrk(increment: number): number;
  _emscripten_stack_get_base(): number;
  _emscripten_stack_get_end(): number;
}
