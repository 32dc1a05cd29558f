/** Download the site's Python files, and keep count for the progress display. */

import { DOWNLOADING } from "../offline/names";
import { site } from "../site";
import type { Asset, Bytes } from "./protocol";

const STALL_MS = 30_000;

export class LoadError extends Error {
  constructor(url: string, reason: string) {
    super(`Python could not load ${url}: ${reason}.`);
  }
}

/** The downloads under way, taken together. It sends "change" as they go on. */
export const progress = Object.assign(new EventTarget(), { active: 0, loaded: 0, total: 0 });

function count(active: number, loaded: number, total: number): void {
  progress.active += active;
  progress.loaded = progress.active ? progress.loaded + loaded : 0;
  progress.total = progress.active ? progress.total + total : 0;
  progress.dispatchEvent(new Event("change"));
}

async function stream({ url, size }: Asset, take: (chunk: Bytes) => unknown): Promise<void> {
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = watch();
  let received = 0;
  count(1, 0, size);
  try {
    const response = await fetch(url, { signal: stall.signal });
    if (!response.ok || !response.body) {
      const advice = response.status === 404 ? " (if the course has changed, reload the page)" : "";
      throw new LoadError(url, `the server answered ${response.status}${advice}`);
    }
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      received += next.value.length;
      count(0, next.value.length, 0);
      take(next.value);
    }
    if (received !== size) {
      const type = response.headers.get("Content-Type");
      throw new LoadError(url, `${received} bytes of ${type} came, where ${size} were expected`);
    }
  } catch (error) {
    if (error instanceof LoadError) throw error;
    const reason = stall.signal.aborted
      ? "the download stalled"
      : "it is blocked, or you are offline";
    throw new LoadError(url, reason);
  } finally {
    clearTimeout(timer);
    count(-1, 0, 0);
  }
}

/** The service worker's own downloads wait while a page holds this lock. */
function withPriority<T>(download: Promise<T>): Promise<T> {
  navigator.locks?.request(DOWNLOADING, { mode: "shared" }, () => download).catch(() => {});
  return download;
}

export async function downloadPlain(asset: Asset): Promise<Bytes> {
  const chunks: Bytes[] = [];
  await withPriority(stream(asset, (chunk) => chunks.push(chunk)));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

let unpacker: Promise<string> | undefined;

function scriptURL(code: BlobPart): string {
  return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
}

export async function downloadCompressed(asset: Asset): Promise<Bytes> {
  unpacker ??= downloadPlain(site.unpacker).then(scriptURL);
  const { port1, port2 } = new MessageChannel(); // It holds the chunks until the worker is up.
  const unpacked = new Promise<ArrayBuffer | null>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  try {
    await Promise.all([
      withPriority(stream(asset, (chunk) => port1.postMessage(chunk))),
      unpacker.then((url) => new Worker(url).postMessage(port2, [port2])),
    ]);
  } catch (error) {
    unpacker = undefined;
    throw error;
  } finally {
    port1.postMessage(null);
  }
  const buffer = await unpacked;
  if (!buffer) throw new LoadError(asset.url, "the file is damaged");
  return new Uint8Array(buffer);
}
