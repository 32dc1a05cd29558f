/** The page's end of one worker. */

import { site } from "../site";
import { addSnapshot, take, takePart } from "./assets";
import { downloadPlain } from "./download";
import type { Bytes, FromWorker, Launched, Need, Outcome, Request, RunEvent } from "./protocol";

export class Client {
  readonly ready: Promise<unknown>;
  /** Settles once the worker has handed over a snapshot, or is known to have none to give. */
  readonly rested: Promise<unknown>;
  /** The run is held up by something that it needs, and has not started again. */
  isImporting = false;
  private readonly worker: Worker;
  private closed = false;
  private waiter: { resolve(outcome: Outcome): void; reject(error: unknown): void } | undefined;
  private onEvent: (event: RunEvent) => void = () => {};
  private onRested: (stored?: Promise<void>) => void = () => {};

  constructor({ worker, unread }: Launched) {
    this.worker = worker;
    this.ready = this.reply();
    this.ready.catch(() => {}); // Whoever needs this worker will hear of it.
    this.rested = new Promise((resolve) => {
      this.onRested = resolve;
    });
    worker.onmessage = ({ data }) => this.receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.close(new Error(event.message ?? "this browser would not start a worker"));
    };
    for (const message of unread.splice(0)) this.receive(message);
  }

  run(request: Request, onEvent: (event: RunEvent) => void): Promise<Outcome> {
    this.onEvent = onEvent;
    this.worker.postMessage({ type: "run", request });
    return this.reply();
  }

  close(reason?: unknown): void {
    this.closed = true;
    this.onRested();
    this.worker.terminate();
    this.waiter?.reject(reason);
  }

  private receive(message: FromWorker): void {
    if (this.closed) return;
    if (message.type !== "snapshot") this.isImporting = message.type === "need";
    if (message.type === "ready" && message.fromSnapshot) this.onRested();
    if (message.type === "event") this.onEvent(message.event);
    else if (message.type === "snapshot") this.onRested(addSnapshot(message.bytes));
    else if (message.type === "failed") this.close(new Error(message.reason));
    else if (message.type === "finished") this.waiter?.resolve(message.outcome);
    else if (message.type === "ready") this.waiter?.resolve({ status: "done", spent: false });
    else this.supply(message.id, message.need).catch((error) => this.close(error));
  }

  private async supply(id: number, need: Need): Promise<void> {
    const bytes = await bytesFor(need);
    this.worker.postMessage({ type: "supply", id, bytes }, [bytes.buffer]);
  }

  private reply(): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.waiter = { resolve, reject };
      if (this.closed) reject(new Error("it had stopped"));
    });
  }
}

async function bytesFor(need: Need): Promise<Bytes> {
  if ("part" in need) return takePart(need.part);
  const asset = "pack" in need ? site.python.packs[need.pack] : site.python.files[need.file];
  if (!asset) throw new Error("the worker asked for something that this site lacks");
  return "pack" in need ? take(asset) : downloadPlain(asset);
}
