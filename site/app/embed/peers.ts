/**
 * Share downloads among the embedded cells of one host page, so that each file is fetched once.
 *
 * Frames may have no storage and no HTTP cache in common, but they can always post messages.
 * Before it fetches a file, a frame asks each of the others for it. One that has the file, or
 * began to want it earlier, reports its progress and then sends it.
 *
 * A frame listens only to frames of its own origin. All sandboxed frames have the origin "null",
 * so there the sender may be anyone, and a file is used only if it has the hash in its URL.
 */

import { pause } from "../dom";
import { countProgress, downloadThrough, receivedBytes } from "../python/download";
import { isIntact } from "../python/intact";
import type { Asset, Bytes } from "../python/protocol";

/** The time that other frames have to answer the first greeting. */
const GREETING_MS = 300;
const REPORT_MS = 200;
/** A frame that says nothing for this long is given up. */
const SILENCE_MS = 5000;
/** So is one that has not delivered after 30 s, plus the time that a file takes at 20 KB/s. */
const longestWait = (size: number) => 30_000 + size / 20;
/** No file grows by more than this factor when it is decompressed. */
const MOST_EXPANSION = 100;

type Message = { likelab: "hello" | "welcome" } | { likelab: "want"; url: string; since: number };
/** The bytes received so far, the file itself, or null for "fetch it yourself". */
type Reply = number | Blob | null;

interface Entry {
  /** When this frame began to want the file, or 0 once it has stopped asking the others. */
  since: number;
  blob: Promise<Blob>;
}

const isSandboxed = origin === "null";
const peers = new Set<Window>();
const files = new Map<string, Entry>();
let greeted: Promise<void>;

export function shareDownloads(): void {
  if (isSandboxed && !crypto.subtle) return; // Neither the sender nor the bytes could be checked.
  addEventListener("message", receive);
  for (const frame of framesIn(top as Window)) {
    if (frame !== window) frame.postMessage({ likelab: "hello" } satisfies Message, "*");
  }
  greeted = pause(GREETING_MS);
  downloadThrough(obtain);
}

function* framesIn(outer: Window): Generator<Window> {
  for (let at = 0; at < outer.length; at++) {
    yield outer[at] as Window;
    yield* framesIn(outer[at] as Window);
  }
}

function receive({ data, source, ports, origin: from }: MessageEvent<Message | undefined>): void {
  if (from !== origin || !source) return;
  if (data?.likelab === "want" && ports[0]) answer(ports[0], files.get(data.url), data);
  if (data?.likelab === "hello" || data?.likelab === "welcome") peers.add(source as Window);
  if (data?.likelab === "hello") {
    (source as Window).postMessage({ likelab: "welcome" } satisfies Message, "*");
  }
}

async function answer(
  port: MessagePort,
  entry: Entry | undefined,
  wanted: { url: string; since: number },
) {
  const send = (reply: Reply) => port.postMessage(reply);
  // Of two frames that are both still asking, only the later waits, so there is no deadlock.
  if (!entry || entry.since >= wanted.since) return send(null);
  const timer = setInterval(() => send(receivedBytes.get(wanted.url) ?? 0), REPORT_MS);
  send(await entry.blob.catch(() => null));
  clearInterval(timer);
}

async function obtain(
  asset: Asset,
  quietly: boolean,
  download: () => Promise<Bytes>,
): Promise<Bytes> {
  const known = files.get(asset.url);
  if (known) return bytesOf(await known.blob);
  const since = Date.now() + Math.random();
  const bytes = fromPeers(asset, since, quietly).then((shared) => {
    entry.since = 0;
    return shared ?? download();
  });
  const entry: Entry = { since, blob: bytes.then((whole) => new Blob([whole])) };
  files.set(asset.url, entry);
  await entry.blob.catch(() => files.delete(asset.url));
  return bytes;
}

async function fromPeers(
  { url, size }: Asset,
  since: number,
  quietly: boolean,
): Promise<Bytes | undefined> {
  const report = quietly ? () => {} : countProgress;
  let shown = 0;
  const onProgress = (received: number) => {
    if (!(received > shown && received <= size)) return;
    report(0, received - shown, 0);
    shown = received;
  };
  report(1, 0, size);
  try {
    await greeted;
    const deadline = Date.now() + longestWait(size);
    for (const peer of peers) {
      if (Date.now() > deadline) break;
      if (peer.closed) continue;
      const reply = await ask(peer, { likelab: "want", url, since }, deadline, onProgress);
      if (reply === null) continue;
      const isPlausible = reply instanceof Blob && reply.size <= size * MOST_EXPANSION;
      const bytes = isPlausible && (await bytesOf(reply).catch(() => undefined));
      if (bytes && (await isIntact(url, bytes))) {
        onProgress(size);
        return bytes;
      }
      peers.delete(peer);
    }
    report(0, -shown, -size); // The download will count for itself.
    return undefined;
  } finally {
    report(-1, 0, 0);
  }
}

/** Return the frame's last reply, unchecked, or undefined if it does not come in time. */
function ask(
  peer: Window,
  message: Message,
  deadline: number,
  onProgress: (received: number) => void,
): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, SILENCE_MS);
    port1.onmessage = ({ data }) => {
      clearTimeout(timer);
      if (typeof data !== "number" || Date.now() > deadline) return resolve(data);
      onProgress(data);
      timer = setTimeout(resolve, SILENCE_MS);
    };
    peer.postMessage(message, isSandboxed ? "*" : origin, [port2]);
  }).finally(() => port1.close());
}

async function bytesOf(blob: Blob): Promise<Bytes> {
  return new Uint8Array(await blob.arrayBuffer());
}
