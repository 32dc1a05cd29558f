/** The worker that runs Python. Once it has started, it can fetch and store nothing. */

import { buffersOf, unpack } from "../figures/spec";
import { Interpreter } from "./interpreter";
import type { Command, Delta, Link, Reply, RunEvent, Start } from "./protocol";

/** Globals that reach the network, the origin's storage, or another realm that could. */
const FORBIDDEN = [
  ...["fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource"],
  ...["caches", "indexedDB", "navigator", "BroadcastChannel", "FontFace", "Notification"],
  ...["webkitRequestFileSystem", "webkitRequestFileSystemSync", "Worker", "importScripts"],
  ...["handover", "onmessage"],
];
/** Copying memory back while the page draws a result would slow the drawing. */
const DRAWING_MS = 4;

const { link, start } = (self as unknown as { handover: { link: Link; start: Start } }).handover;
let interpreter: Interpreter;
let undoing: ReturnType<typeof setTimeout> | undefined;

/** A figure's numbers are decoded here, so that a million of them do not hold up the page. */
function show(event: RunEvent): void {
  if (event.type === "figure") {
    const spec = unpack(event.spec);
    link.send({ type: "event", event: { ...event, spec } }, buffersOf(spec));
  } else {
    link.send({ type: "event", event });
  }
}

async function execute([name, ...values]: Command): Promise<void> {
  clearTimeout(undoing);
  if (name === "undo") {
    undoing = setTimeout(() => interpreter.undo(), DRAWING_MS);
    return link.send({ type: "reply", reply: undefined });
  }
  const reply = await interpreter.call(name, ...values);
  if (name === "snapshot") {
    const made = reply as Reply<"snapshot">;
    made.bytes = new Blob([made.bytes]); // It is large, and the page need never copy a blob.
  }
  const pages = (reply as Partial<Delta> | undefined)?.pages;
  link.send({ type: "reply", reply }, pages ? [pages.bytes.buffer] : []);
}

function fail(error: unknown): void {
  link.send({ type: "failed", reason: String(error) });
}

async function begin(): Promise<void> {
  interpreter = await Interpreter.start(start);
  interpreter.onEvent = show;
  for (let scope = self; scope; scope = Object.getPrototypeOf(scope)) {
    for (const name of FORBIDDEN) Reflect.deleteProperty(scope, name);
  }
  let queue = Promise.resolve();
  link.onCommand = (command) => {
    queue = queue.then(() => execute(command)).catch(fail);
  };
  link.send({ type: "reply", reply: interpreter.origin });
}

begin().catch(fail);
