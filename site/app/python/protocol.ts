/** Everything that passes between the page (or the builder) and Python. */

import type { Output } from "./events";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file of the site, and its size as it is downloaded. */
export interface Asset {
  url: string;
  size: number;
}

/** What a site holds for Python. The builder writes it. */
export interface Manifest {
  wasm: Asset;
  /** Archives of modules. `needs` lists every pack that must be installed with one, itself too. */
  packs: Record<string, Asset & { needs: string[]; optional: boolean }>;
  /** The course's data files and modules, by their path in a run's working folder. */
  files: Record<string, Asset>;
}

export interface Request {
  code: string;
  /** Hexadecimal. It decides all the randomness that the program does not seed itself. */
  seed: string;
  /** Where the program starts, within the course's files. */
  folder?: string;
  /** Values are printed as IPython prints them. */
  isNotebook?: boolean;
  uses?: { name: string; code: string }[];
  positions?: Record<string, number>;
  /** Each moved control's starting value at the time. */
  starts?: Record<string, number>;
  answers?: string[];
  /** What the clocks said, up to the last question. */
  readings?: string[];
  /** A control has asked for this run, and so is likely to ask for the same program again. */
  isMove?: boolean;
  /** With a rubric the code is graded. */
  rubric?: unknown;
  /** The reader's own files. */
  uploads?: Record<string, Bytes>;
}

export type Control = { label: string; start: number; value: number } & (
  | { kind: "slider"; low: number; high: number; step: number; play: boolean }
  | { kind: "choice"; options: string[] }
);

export interface Verdict {
  passed: boolean;
  message: string;
  mistake: string | null;
  rows: [string, string][];
}

export type RunEvent =
  | Output
  | { type: "control"; control: Control }
  | ({ type: "verdict" } & Verdict)
  | { type: "file"; name: string; bytes: Bytes }
  /** The run begins again from the top, and will repeat what it has shown. */
  | { type: "restart" };

export interface Outcome {
  status: "done" | "error" | "waiting";
  /** The interpreter should be replaced: it has grown large, or cannot be put back. */
  spent: boolean;
  /** For the request that continues a run which is waiting. */
  readings?: string[];
}

export type Part = "script" | "wasm" | "core" | "snapshot";

export type Need = { pack: string } | { file: string } | { part: Part };

/** Python's memory just after it started, less the stack that lies between the two parts. */
export interface Snapshot {
  low: Bytes;
  high: Bytes;
  highAt: number;
}

/** What Python starts from. It gets on with whatever has arrived. */
export interface Start {
  wasm: Promise<WebAssembly.Module>;
  core: Promise<Bytes>;
  snapshot: Promise<Snapshot | undefined>;
  manifest: Manifest;
}

/** The first message to a worker. */
export interface Setting {
  manifest: Manifest;
  kept: Record<Part | "cache", string>;
}

export interface Launched {
  worker: Worker;
  /** What it sent before the rest of the page's script was there to listen. */
  unread: FromWorker[];
}

export type ToWorker =
  { type: "run"; request: Request } | { type: "supply"; id: number; bytes: Bytes };

export type FromWorker =
  | { type: "ready"; fromSnapshot: boolean }
  | { type: "snapshot"; bytes: Bytes }
  | { type: "need"; id: number; need: Need }
  | { type: "event"; event: RunEvent }
  | { type: "finished"; outcome: Outcome }
  | { type: "failed"; reason: string };

/** The worker's way to the page. */
export interface Link {
  send(message: FromWorker, transfer?: Transferable[]): void;
  supply(need: Need): Promise<Bytes>;
  onRun(request: Request): void;
}
