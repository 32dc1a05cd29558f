/** Download the site's Python files, and keep count for the progress display. */

import { gettext } from "../language";
import { DOWNLOADING } from "../offline/names";
import { site } from "../site";
import { isIntact, withOwnLineEnds } from "./intact";
import type { Asset, Bytes } from "./protocol";

const STALL_MS = 30_000;
/** Large downloads take turns, so the first is usable sooner. They overlap by this many bytes. */
const OVERLAP = 1e6;

interface Options {
  cache: RequestCache;
  /** A background download: it takes no lock, and is left out of the progress display. */
  quietly: boolean;
}

export class LoadError extends Error {}

/** The response is not the expected file. An HTTP cache may be holding the bad copy. */
class BadResponse extends LoadError {}

/** Totals for the active downloads. It dispatches "change" as they advance. */
export const progress = Object.assign(new EventTarget(), { active: 0, loaded: 0, total: 0 });

/** The bytes of each file that have arrived so far, by URL. */
export const receivedBytes = new Map<string, number>();

export function countProgress(active: number, loaded: number, total: number): void {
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

/** Pass each chunk to `take`. Return the error to throw if the bytes then fail their check. */
function stream(
  asset: Asset,
  options: Options,
  take: (chunk: Bytes) => unknown,
): Promise<BadResponse> {
  const download = receive(asset, options, take);
  if (!options.quietly) {
    // The service worker's own downloads wait while a page holds this lock.
    navigator.locks?.request(DOWNLOADING, { mode: "shared" }, () => download).catch(() => {});
  }
  return download;
}

async function receive(
  { url, size }: Asset,
  { cache, quietly }: Options,
  take: (chunk: Bytes) => unknown,
): Promise<BadResponse> {
  const report = quietly ? () => {} : countProgress;
  report(1, 0, size);
  const endTurn = await takeTurn(size);
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = watch();
  let received = 0;
  try {
    const response = await fetch(url, { cache, signal: stall.signal });
    if (!response.ok || !response.body) {
      const { status } = response;
      throw new BadResponse(
        status === 404
          ? gettext(
              "Python could not load {url}: the server answered 404 (if the course has changed, reload the page).",
              { url },
            )
          : gettext("Python could not load {url}: the server answered {status}.", { url, status }),
      );
    }
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      received += next.value.length;
      receivedBytes.set(url, received);
      report(0, next.value.length, 0);
      if (size - received < OVERLAP) endTurn();
      take(next.value);
    }
    const type = String(response.headers.get("Content-Type"));
    return new BadResponse(
      received === size
        ? gettext("Python could not load {url}: the file is damaged.", { url })
        : gettext(
            "Python could not load {url}: {received} bytes of {type} came, where {size} were expected.",
            { url, received, type, size },
          ),
    );
  } catch (error) {
    if (error instanceof LoadError) throw error;
    throw new LoadError(
      stall.signal.aborted
        ? gettext("Python could not load {url}: the download stalled.", { url })
        : gettext("Python could not load {url}: it is blocked, or you are offline.", { url }),
    );
  } finally {
    clearTimeout(timer);
    endTurn();
    report(-1, 0, 0);
  }
}

/** Returns a file's bytes. It calls `download` only if it has no other source for them. */
type Source = (asset: Asset, quietly: boolean, download: () => Promise<Bytes>) => Promise<Bytes>;

let source: Source = (_asset, _quietly, download) => download();

export function downloadThrough(other: Source): void {
  source = other;
}

/** After a bad response, try once more, bypassing every cache. */
function withSecondTry(download: (asset: Asset, options: Options) => Promise<Bytes>) {
  return (asset: Asset, quietly = false) =>
    source(asset, quietly, () =>
      download(asset, { cache: "default", quietly }).catch((error) => {
        if (error instanceof BadResponse) return download(asset, { cache: "reload", quietly });
        throw error;
      }),
    );
}

export const downloadPlain = withSecondTry(async (asset, options) => {
  const chunks: Bytes[] = [];
  const ifBad = await stream(asset, options, (chunk) => chunks.push(chunk));
  const bytes = withOwnLineEnds(new Uint8Array(await new Blob(chunks).arrayBuffer()), asset.size);
  if (bytes.length !== asset.size || !(await isIntact(asset.url, bytes))) throw ifBad;
  return bytes;
});

let unpacker: Promise<string> | undefined;

function scriptURL(code: BlobPart): string {
  return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
}

export const downloadCompressed = withSecondTry(async (asset, options) => {
  unpacker ??= downloadPlain(site.unpacker).then(scriptURL);
  const { port1, port2 } = new MessageChannel(); // It holds the chunks until the worker is up.
  const unpacked = new Promise<ArrayBuffer | null>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  let ifBad: BadResponse;
  try {
    [ifBad] = await Promise.all([
      stream(asset, options, (chunk) => port1.postMessage(chunk)),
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
