/** The page's end of one worker. */

import { site } from "../site";
import { keepSnapshot, load, loadSnapshot, loadWasm } from "./assets";
import { downloadPlain, scriptURL } from "./download";
import type * as protocol from "./protocol";
import type { FromWorker, Outcome, Request, RunEvent, ToWorker } from "./protocol";

/** What every worker of this page starts from. */
export class Parts {
  readonly script = load(site.worker).then(scriptURL);
  readonly wasm = loadWasm();
  readonly core = load(site.python.packs.core as protocol.Asset);
  snapshot = loadSnapshot();
  /** Settles once a snapshot is stored, or is known not to be. */
  readonly snapshotKept: Promise<void>;
  private onSnapshotKept = () => {};

  constructor() {
    this.snapshotKept = new Promise((resolve) => {
      this.onSnapshotKept = resolve;
    });
    this.snapshot.then((found) => found && this.onSnapshotKept());
  }

  keep(snapshot: protocol.Snapshot): void {
    this.snapshot = Promise.resolve(snapshot);
    keepSnapshot(snapshot).then(this.onSnapshotKept);
  }
}

export class Client {
  readonly ready: Promise<unknown>;
  private worker: Worker | undefined;
  private closed = false;
  private waiter: { resolve(outcome: Outcome): void; reject(error: unknown): void } | undefined;
  private onEvent: (event: RunEvent) => void = () => {};

  constructor(private readonly parts: Parts) {
    this.ready = this.reply();
    this.ready.catch(() => {}); // Whoever needs this worker will hear of it.
    this.start().catch((error) => this.close(error));
  }

  async run(request: Request, onEvent: (event: RunEvent) => void): Promise<Outcome> {
    this.onEvent = onEvent;
    this.send({ type: "run", request });
    return this.reply();
  }

  close(reason?: unknown): void {
    this.closed = true;
    this.worker?.terminate();
    this.waiter?.reject(reason);
  }

  private async start(): Promise<void> {
    const { parts } = this;
    // A worker from a blob inherits the page's content security policy. One from a file would not.
    const started = parts.script.then((url) => {
      if (this.closed) return;
      // A sandboxed frame has no origin, and there Chromium starts no module from a blob.
      this.worker = new Worker(url, { type: origin === "null" ? "classic" : "module" });
      this.worker.onmessage = ({ data }) => this.closed || this.receive(data);
      this.worker.onerror = (event) => {
        event.preventDefault();
        this.close(new Error(event.message ?? "this browser would not start a worker"));
      };
    });
    const [wasm, core, snapshot] = await Promise.all([
      parts.wasm,
      parts.core,
      parts.snapshot,
      started,
    ]);
    this.send({ type: "start", wasm, core, snapshot, manifest: site.python });
  }

  private receive(message: FromWorker): void {
    if (message.type === "event") this.onEvent(message.event);
    else if (message.type === "snapshot") this.parts.keep(message.snapshot);
    else if (message.type === "failed") this.close(new Error(message.reason));
    else if (message.type === "finished") this.waiter?.resolve(message.outcome);
    else if (message.type === "ready") this.waiter?.resolve({ status: "done", spent: false });
    else this.supply(message.id, message.need).catch((error) => this.close(error));
  }

  private async supply(id: number, need: protocol.Need): Promise<void> {
    const { packs, files } = site.python;
    const asset = "pack" in need ? packs[need.pack] : files[need.file];
    if (!asset) throw new Error("the worker asked for something that this site lacks");
    const bytes = await ("pack" in need ? load(asset) : downloadPlain(asset));
    this.send({ type: "supply", id, bytes });
  }

  private reply(): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.waiter = { resolve, reject };
      if (this.closed) reject(new Error("it had stopped"));
    });
  }

  private send(message: ToWorker): void {
    this.worker?.postMessage(message);
  }
}
