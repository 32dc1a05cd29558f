/** The worker that runs Python. The page hands it every byte: it can fetch and store nothing. */

import { Interpreter } from "./interpreter";
import type { Bytes, FromWorker, Need, Start, ToWorker } from "./protocol";

/** Ways to the network, to what the origin stores, and to another realm that has them. */
const FORBIDDEN = [
  ...["fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource"],
  ...["caches", "indexedDB", "navigator", "BroadcastChannel", "FontFace", "Notification"],
  ...["webkitRequestFileSystem", "webkitRequestFileSystemSync", "Worker", "importScripts"],
];
const IDLE_MS = 150;

const send: (message: FromWorker) => void = postMessage.bind(self);
const deliveries: ((bytes: Bytes) => void)[] = [];
let interpreter: Interpreter;
let idle: ReturnType<typeof setTimeout> | undefined;
let snapshotIsDue = true;

function supply(need: Need): Promise<Bytes> {
  return new Promise((deliver) => send({ type: "need", id: deliveries.push(deliver) - 1, need }));
}

function sendSnapshot(): void {
  const snapshot = snapshotIsDue && interpreter.snapshot();
  snapshotIsDue = false;
  if (snapshot) send({ type: "snapshot", snapshot });
}

async function start(message: Start): Promise<void> {
  interpreter = await Interpreter.start(message, supplyAfterSnapshot, "https://localhost/");
  for (let scope = self; scope; scope = Object.getPrototypeOf(scope)) {
    for (const name of FORBIDDEN) Reflect.deleteProperty(scope, name);
  }
  send({ type: "ready" });
  idle = setTimeout(sendSnapshot, IDLE_MS);
}

/** A snapshot must be taken before the first pack goes in; the wait for that pack is free time. */
function supplyAfterSnapshot(need: Need): Promise<Bytes> {
  const bytes = supply(need);
  sendSnapshot();
  return bytes;
}

async function handle(message: ToWorker): Promise<void> {
  if (message.type === "start") return start(message);
  if (message.type === "supply") return deliveries[message.id]?.(message.bytes);
  clearTimeout(idle);
  const outcome = await interpreter.run(message.request, (event) => send({ type: "event", event }));
  send({ type: "finished", outcome });
  if (outcome.spent) return;
  interpreter.tidy();
  sendSnapshot();
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  handle(data).catch((error) => send({ type: "failed", reason: String(error) }));
};
