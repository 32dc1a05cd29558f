/** The worker that runs Python. Once it has started, it can fetch and store nothing. */

import { buffersOf, unpack } from "../figures/spec";
import { Interpreter } from "./interpreter";
import type { Bytes, Link, Need, Request, RunEvent, Start } from "./protocol";
import { layOutSnapshot } from "./snapshot";

/** Ways to the network, to what the origin stores, and to another realm that has them. */
const FORBIDDEN = [
  ...["fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource"],
  ...["caches", "indexedDB", "navigator", "BroadcastChannel", "FontFace", "Notification"],
  ...["webkitRequestFileSystem", "webkitRequestFileSystemSync", "Worker", "importScripts"],
  ...["handover", "onmessage"],
];
const IDLE_MS = 150;
/** Copying memory back while the page draws a result would slow the drawing. */
const DRAWING_MS = 4;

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

/** A figure's numbers are decoded here, so that a million of them do not hold up the page. */
function show(event: RunEvent): void {
  if (event.type === "figure") {
    const spec = unpack(event.spec);
    link.send({ type: "event", event: { ...event, spec } }, buffersOf(spec));
  } else {
    link.send({ type: "event", event });
  }
}

async function run(request: Request): Promise<void> {
  clearTimeout(idle);
  const outcome = await interpreter.run(request, show);
  link.send({ type: "finished", outcome });
  if (outcome.spent) return;
  idle = setTimeout(() => {
    rest();
    if (request.isMove && outcome.status === "done") interpreter.precompile(request);
  }, DRAWING_MS);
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
