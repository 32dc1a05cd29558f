/** What passes between the page (or the builder) and an interpreter. Python's part is messages.ts. */

import type { ProgramNeed, Reported, Request } from "./messages";

export type { Control, Program, Request, Verdict } from "./messages";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file of the site, and its size as it is downloaded. */
export interface Asset {
  url: string;
  size: number;
}

/** What a site holds for Python. The builder writes it. */
export interface Manifest {
  wasm: Asset;
  /** Whole pages of the memory that never change, and that a partial interpreter lacks. */
  constants: [start: number, end: number][];
  /** Archives of modules. `needs` lists every pack that must be installed with one, itself too. */
  packs: Record<string, Asset & { needs: string[]; optional: boolean }>;
  /** The course's data files and modules, by their path in a run's working folder. */
  files: Record<string, Asset>;
}

export type RunEvent =
  | Reported
  | { type: "file"; name: string; bytes: Bytes }
  /** The run begins again from the top, and will repeat what it has shown. */
  | { type: "restart" };

/** Why a run was interrupted. It can restart once the need is met. */
export type Need = ProgramNeed | { need: "time" };

export interface Outcome {
  /** A crash is an error below the level of Python, which leaves no state to continue from. */
  end: "done" | "error" | "crash" | Need;
  /** The result depends on the seed or on the time. */
  isRandom: boolean;
  /** The interpreter holds so much memory that it should be replaced. */
  isBloated: boolean;
}

export interface Pages {
  numbers: Uint32Array<ArrayBuffer>;
  bytes: Bytes;
}

/** A folder, a link or a file. A file of the course has its name in place of its contents. */
export interface FileEntry {
  mode: number;
  time: number;
  contents?: Bytes;
  course?: string;
  link?: string;
}

export interface OpenFile {
  fd: number;
  /** Its path, or the file itself if that has been deleted. */
  file: string | FileEntry;
  flags: number;
  position: number;
}

/** What an interpreter has between runs, besides its memory and its files. */
export interface State {
  /** The length of the heap, in pages. */
  length: number;
  packs: string[];
  /** The linker's journal. */
  links: string[];
  folder: string;
  open: OpenFile[];
}

/** An interpreter that has run none of the reader's code. Pages of zeros are left out. */
export interface Snapshot {
  id: string;
  state: State;
  pages: Promise<Pages>;
  /** The checksums of each of its packs. */
  sums: Record<string, number[]>;
}

/** Thrown when a pack that was loaded with a snapshot fails its checksum. */
export const DAMAGED = "the device has damaged a package";

/** What a run has changed. A file that it deleted is null. */
export interface Delta {
  state: State;
  pages: Pages;
  files: Map<string, FileEntry | null>;
}

/** The changes from one state to another. Reverted pages and files return to the snapshot's. */
export interface Patch extends Delta {
  revertedPages: number[];
  revertedFiles: string[];
}

/** What an interpreter can be told to do. It does one thing at a time, in order. */
export interface Commands {
  install(name: string, pack: Bytes): void;
  supply(name: string, contents: Bytes): void;
  setUploads(files: Record<string, Bytes>): void;
  /** Install `packs` and load a snapshot. Return its state, or undefined if it is damaged. */
  load(snapshot: Blob | Bytes, id: string, packs: Map<string, Blob>): Promise<State | undefined>;
  apply(patch: Patch): Promise<void>;
  /** Run from the saved state or, with `continues`, from where the last run ended. */
  run(request: Request, continues: boolean): Outcome;
  /** Import modules. The result is a need for more packs, or else what has changed. */
  prepare(imports: string[]): Delta | Need;
  precompile(request: Request): Delta | Need;
  /** Save the state where the last run ended, unless it would exceed `maxBytes`. */
  keep(maxBytes: number): Delta | undefined;
  /** Undo the last run. `run` does so too, but doing it while idle makes the next run quicker. */
  undo(): void;
  /** Make a snapshot of the saved state, which takes the place of the one that was loaded. */
  snapshot(): { id: string; state: State; bytes: Blob | Bytes };
}

export type Command = [name: keyof Commands, ...Parameters<Commands[keyof Commands]>];

export type Reply<Name extends keyof Commands> = Awaited<ReturnType<Commands[Name]>>;

/** An interpreter, in this thread or in a worker. */
export interface Connection {
  /** The snapshot that it started from, if any. */
  readonly origin: Pick<Snapshot, "id" | "state"> | undefined;
  /** It has only the first part of the WebAssembly, and fails if a program needs the rest. */
  readonly isPartial?: boolean;
  onEvent(event: RunEvent): void;
  call<Name extends keyof Commands>(
    name: Name,
    ...values: Parameters<Commands[Name]>
  ): Promise<Reply<Name>>;
  close(reason?: unknown): void;
}

export type Part = "script" | "wasm" | "core" | "snapshot";

/** The parts that Python starts from. Each is awaited only when it is needed. */
export interface Start {
  wasm: Promise<WebAssembly.Module>;
  core: Promise<Bytes | Blob>;
  snapshot: Promise<Snapshot | undefined>;
  manifest: Manifest;
}

/** What a worker is told as it starts. */
export interface WorkerConfig {
  manifest: Manifest;
  cacheKeys: Record<Part | "cache", string>;
  /** The interpreter should come through the service worker: see launch.ts. */
  hasCodeCache: boolean;
}

export interface Launched {
  worker: Worker;
  /** The messages that it sent before the page's main script had loaded. */
  unread: FromWorker[];
}

export type ToWorker =
  { type: "command"; command: Command } | { type: "part"; part: Part; bytes: Bytes };

export type FromWorker =
  | { type: "need"; part: Part }
  | { type: "event"; event: RunEvent }
  /** The first reply is the connection's `origin`. Each later one answers a command. */
  | { type: "reply"; reply: unknown }
  | { type: "failed"; reason: string };

/** The worker's channel to the page. */
export interface Link {
  send(message: FromWorker, transfer?: Transferable[]): void;
  onCommand(command: Command): void;
}
