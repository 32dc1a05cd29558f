/** The worker that runs Python. Once it has started, it can fetch and store nothing. */

import { Interpreter } from "./interpreter";
import type { Bytes, Link, Need, Request, Start } from "./protocol";
import { layOutSnapshot } from "./snapshot";

/** Ways to the network, to what the origin stores, and to another realm that has them. */
const FORBIDDEN = [
  ...["fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource"],
  ...["caches", "indexedDB", "navigator", "BroadcastChannel", "FontFace", "Notification"],
  ...["webkitRequestFileSystem", "webkitRequestFileSystemSync", "Worker", "importScripts"],
  ...["handover", "onmessage"],
];
const IDLE_MS = 150;

const { link, start } = (self as unknown as { handover: { link: Link; start: Start } }).handover;
let interpreter: Interpreter;
let idle: ReturnType<typeof setTimeout> | undefined;

function fail(error: unknown): void {
  link.send({ type: "failed", reason: String(error) });
}

/** A run is undone, and the one snapshot is taken, while nobody waits. */
function rest(): void {
  interpreter.tidy();
  const snapshot = interpreter.snapshot();
  if (!snapshot) return;
  const bytes = layOutSnapshot(snapshot);
  link.send({ type: "snapshot", bytes }, [bytes.buffer]);
}

function supply(need: Need): Promise<Bytes> {
  const bytes = link.supply(need);
  rest(); // There can be no snapshot once a pack has gone in.
  return bytes;
}

async function run(request: Request): Promise<void> {
  clearTimeout(idle);
  const outcome = await interpreter.run(request, (event) => link.send({ type: "event", event }));
  link.send({ type: "finished", outcome });
  if (!outcome.spent) rest();
}

async function begin(): Promise<void> {
  interpreter = await Interpreter.start(start, supply);
  for (let scope = self; scope; scope = Object.getPrototypeOf(scope)) {
    for (const name of FORBIDDEN) Reflect.deleteProperty(scope, name);
  }
  link.onRun = (request) => run(request).catch(fail);
  link.send({ type: "ready", fromSnapshot: Boolean(await start.snapshot) });
  idle = setTimeout(rest, IDLE_MS);
}

begin().catch(fail);
