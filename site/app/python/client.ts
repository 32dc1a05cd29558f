/** The page's end of one worker. */

import { gettext } from "../language";
import { needWhole, takeFirstPart, takePart } from "./assets";
import { PartialFailure } from "./machine";
import type * as protocol from "./protocol";
import type { Commands, Connection, FromWorker, Patch, Reply, RunEvent } from "./protocol";

export class Client implements Connection {
  readonly ready: Promise<unknown>;
  origin: Connection["origin"];
  isPartial = false;
  onEvent: (event: RunEvent) => void = () => {};
  private readonly worker: Worker;
  private closed = false;
  /** The pending calls, in the order in which their replies will come. */
  private readonly waiters: { resolve(reply: never): void; reject(error: unknown): void }[] = [];

  constructor({ worker, unread }: protocol.Launched) {
    this.worker = worker;
    this.ready = this.reply<Connection["origin"]>().then((origin) => {
      this.origin = origin;
    });
    this.ready.catch(() => {}); // The caller that awaits `ready` handles the error.
    worker.onmessage = ({ data }) => this.receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.close(new Error(event.message ?? gettext("this browser would not start a worker")));
    };
    for (const message of unread.splice(0)) this.receive(message);
  }

  call<Name extends keyof Commands>(name: Name, ...values: Parameters<Commands[Name]>) {
    // The caller does not use a pack's or a patch's buffer again, so it is transferred.
    const given =
      name === "apply" ? (values[0] as Patch).pages.bytes : name === "install" && values[1];
    const transfer = given instanceof Uint8Array ? [given.buffer] : [];
    this.worker.postMessage({ type: "command", command: [name, ...values] }, transfer);
    return this.reply<Reply<Name>>();
  }

  close(reason: unknown = new Error(gettext("it had stopped"))): void {
    this.closed = true;
    this.worker.terminate();
    for (const waiter of this.waiters.splice(0)) waiter.reject(reason);
  }

  private receive(message: FromWorker): void {
    if (this.closed) return;
    if (message.type === "event") this.onEvent(message.event);
    else if (message.type === "reply") this.waiters.shift()?.resolve(message.reply as never);
    else if (message.type === "failed") this.fail(message.reason);
    else this.supply(message.part).catch((error) => this.close(error));
  }

  private fail(reason: string): void {
    if (this.isPartial) needWhole();
    this.close(new (this.isPartial ? PartialFailure : Error)(reason));
  }

  private async supply(part: protocol.Part): Promise<void> {
    const first = part === "wasm" ? await takeFirstPart() : undefined;
    if (first) this.isPartial = true;
    const bytes = first ?? (await takePart(part));
    this.worker.postMessage({ type: "part", part, bytes }, [bytes.buffer]);
  }

  private reply<T>(): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiters.push({ resolve, reject });
      if (this.closed) this.close();
    });
  }
}
