/** Download the site's Python files, and keep count for the progress display. */

import { DOWNLOADING } from "../offline/names";
import { site } from "../site";
import { isIntact, withOwnLineEnds } from "./intact";
import type { Asset, Bytes } from "./protocol";

const STALL_MS = 30_000;
/** Large downloads take turns, so that the first can be put to use. They overlap by this much. */
const OVERLAP = 1e6;

interface Manner {
  cache: RequestCache;
  /** Nobody waits for it, so it has no priority and is left out of the progress display. */
  quietly: boolean;
}

export class LoadError extends Error {
  constructor(url: string, reason: string) {
    super(`Python could not load ${url}: ${reason}.`);
  }
}

/** Something came, but not the file. A cache on the way may be holding it. */
class BadAnswer extends LoadError {}

/** The downloads under way, taken together. It sends "change" as they go on. */
export const progress = Object.assign(new EventTarget(), { active: 0, loaded: 0, total: 0 });

function count(active: number, loaded: number, total: number): void {
  progress.active += active;
  progress.loaded = progress.active ? progress.loaded + loaded : 0;
  progress.total = progress.active ? progress.total + total : 0;
  progress.dispatchEvent(new Event("change"));
}

let lastTurn: Promise<void> | undefined;

/** Wait for a download's turn, and return the function that ends it. */
async function takeTurn(size: number): Promise<() => void> {
  let end = () => {};
  if (size <= OVERLAP) return end;
  const before = lastTurn;
  lastTurn = new Promise((resolve) => {
    end = resolve;
  });
  await before;
  return end;
}

/** Return an error for the case that what came turns out not to be the file. */
function stream(asset: Asset, manner: Manner, take: (chunk: Bytes) => unknown): Promise<BadAnswer> {
  const download = receive(asset, manner, take);
  if (!manner.quietly) {
    // The service worker's own downloads wait while a page holds this lock.
    navigator.locks?.request(DOWNLOADING, { mode: "shared" }, () => download).catch(() => {});
  }
  return download;
}

async function receive(
  { url, size }: Asset,
  { cache, quietly }: Manner,
  take: (chunk: Bytes) => unknown,
): Promise<BadAnswer> {
  const report = quietly ? () => {} : count;
  report(1, 0, size);
  const endTurn = await takeTurn(size);
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = watch();
  let received = 0;
  try {
    const response = await fetch(url, { cache, signal: stall.signal });
    if (!response.ok || !response.body) {
      const advice = response.status === 404 ? " (if the course has changed, reload the page)" : "";
      throw new BadAnswer(url, `the server answered ${response.status}${advice}`);
    }
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      received += next.value.length;
      report(0, next.value.length, 0);
      if (size - received < OVERLAP) endTurn();
      take(next.value);
    }
    const type = response.headers.get("Content-Type");
    const wrongSize = `${received} bytes of ${type} came, where ${size} were expected`;
    return new BadAnswer(url, received === size ? "the file is damaged" : wrongSize);
  } catch (error) {
    if (error instanceof LoadError) throw error;
    const reason = stall.signal.aborted
      ? "the download stalled"
      : "it is blocked, or you are offline";
    throw new LoadError(url, reason);
  } finally {
    clearTimeout(timer);
    endTurn();
    report(-1, 0, 0);
  }
}

/** After a bad answer, ask once more, past every cache. */
function withSecondTry(download: (asset: Asset, manner: Manner) => Promise<Bytes>) {
  return (asset: Asset, quietly = false) =>
    download(asset, { cache: "default", quietly }).catch((error) => {
      if (error instanceof BadAnswer) return download(asset, { cache: "reload", quietly });
      throw error;
    });
}

export const downloadPlain = withSecondTry(async (asset, manner) => {
  const chunks: Bytes[] = [];
  const ifBad = await stream(asset, manner, (chunk) => chunks.push(chunk));
  const bytes = withOwnLineEnds(new Uint8Array(await new Blob(chunks).arrayBuffer()), asset.size);
  if (bytes.length !== asset.size || !(await isIntact(asset.url, bytes))) throw ifBad;
  return bytes;
});

let unpacker: Promise<string> | undefined;

function scriptURL(code: BlobPart): string {
  return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
}

export const downloadCompressed = withSecondTry(async (asset, manner) => {
  unpacker ??= downloadPlain(site.unpacker).then(scriptURL);
  const { port1, port2 } = new MessageChannel(); // It holds the chunks until the worker is up.
  const unpacked = new Promise<ArrayBuffer | null>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  let ifBad: BadAnswer;
  try {
    [ifBad] = await Promise.all([
      stream(asset, manner, (chunk) => port1.postMessage(chunk)),
      unpacker.then((url) => new Worker(url).postMessage(port2, [port2])),
    ]);
  } catch (error) {
    unpacker = undefined;
    throw error;
  } finally {
    port1.postMessage(null);
  }
  const buffer = await unpacked; // An xz file has a checksum of its own.
  if (!buffer?.byteLength) throw ifBad;
  return new Uint8Array(buffer);
});
