/** Get Python's files from the device's cache, or else download them and then cache them. */

import { pause } from "../dom";
import { namesFor } from "../offline/names";
import { isEmbedded, savesData, site } from "../site";
import { downloadCompressed } from "./download";
import { isIntact } from "./intact";
import { join } from "./join";
import type { Asset, Bytes, Part } from "./protocol";

const names = namesFor(site);
const loading = new Map<string, Promise<Bytes>>();
/** Files that have been downloaded or built, and are not yet in the cache. */
const uncached = new Map<string, Bytes>();
const { wasm, packs } = site.python;
/** The download of the interpreter's first part. It is cleared once both parts are joined. */
let firstPart: Promise<Bytes> | undefined;
let isWholeWanted = false;

/** The first part can run the packs `core` and `library`. Others need the whole interpreter. */
function needsWhole(): boolean {
  return isWholeWanted || site.packs.some((name) => name !== "library");
}

/** Call `use` with the cache. The result is undefined where storage is denied or full. */
export async function withCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open(names.cache));
  } catch {
    return undefined;
  }
}

/** Start loading a file. With `quietly`, it is left out of the progress display. */
export function prefetch(asset: Asset, quietly = false): Promise<Bytes> {
  const bytes = loading.get(asset.url) ?? read(asset, quietly);
  loading.set(asset.url, bytes);
  bytes.catch(() => loading.delete(asset.url));
  return bytes;
}

async function read(asset: Asset, quietly: boolean): Promise<Bytes> {
  return (await readCached(asset)) ?? uncached.get(asset.url) ?? download(asset, quietly);
}

/** Return the cached copy. A damaged copy is deleted. */
function readCached({ url }: Asset): Promise<Bytes | undefined> {
  return withCache(async (cache) => {
    const response = await cache.match(url);
    if (!response) return undefined;
    const bytes = new Uint8Array(await response.arrayBuffer().catch(() => new ArrayBuffer(0)));
    if (await isIntact(url, bytes)) return bytes;
    await cache.delete(url);
    return undefined;
  });
}

async function download(asset: Asset, quietly = false): Promise<Bytes> {
  const bytes = await (asset === wasm
    ? downloadWhole(quietly)
    : downloadCompressed(asset, quietly));
  uncached.set(asset.url, bytes);
  return bytes;
}

function downloadFirstPart(): Promise<Bytes> {
  firstPart ??= downloadCompressed(site.wasmParts[0]).catch((error) => {
    firstPart = undefined;
    throw error;
  });
  return firstPart;
}

async function downloadWhole(quietly: boolean): Promise<Bytes> {
  const both = [downloadFirstPart(), downloadCompressed(site.wasmParts[1], quietly)] as const;
  const whole = join(...(await Promise.all(both)));
  [firstPart, isWholeWanted] = [undefined, true];
  return whole;
}

/** Return the first part of the interpreter, unless a new worker should have the whole. */
export async function takeFirstPart(): Promise<Bytes | undefined> {
  return needsWhole() ? undefined : (await downloadFirstPart()).slice();
}

export function needWhole(): void {
  isWholeWanted = true;
}

/** If only the interpreter's first part is downloaded, fetch the rest and cache the whole. */
export async function cacheWhole(): Promise<void> {
  if (firstPart) await prefetch(wasm, true).then(cacheDownloads);
}

/** The packs that come in two parts, and whose second part is not yet known to be cached. */
const divided = new Set(Object.keys(packs).filter((name) => `${name}.rest` in packs));

/** Fetch the second part of each cached package, so that all of it works offline. */
export async function cacheRestOfPacks(): Promise<void> {
  if (savesData || isEmbedded) return;
  for (const name of divided) {
    const [first, rest] = [packs[name], packs[`${name}.rest`]] as [Asset, Asset];
    if (!(await isCached(first))) continue;
    if (!(await isCached(rest))) await prefetch(rest, true).then(cacheDownloads);
    divided.delete(name);
  }
}

/** Return a file's bytes in a buffer that the caller may transfer to a worker. */
export async function take(asset: Asset): Promise<Bytes> {
  const loaded = prefetch(asset);
  const bytes = await loaded;
  if (loading.get(asset.url) !== loaded) return take(asset); // Another caller has taken these.
  loading.delete(asset.url);
  return bytes === uncached.get(asset.url) ? bytes.slice() : bytes;
}

const parts = { wasm, core: packs.core as Asset, script: site.worker };

function startDownload(asset: Asset): void {
  if (loading.has(asset.url) || uncached.has(asset.url)) return;
  loading.set(asset.url, download(asset));
  prefetch(asset);
}

/** Return a part of Python that a new worker did not find in the cache. */
export async function takePart(part: Part): Promise<Bytes> {
  if (part === "snapshot") return uncached.get(names.snapshot)?.slice() ?? new Uint8Array();
  startDownload(parts[part]);
  return take(parts[part]);
}

/** On a first visit, start the downloads without waiting for the worker to find the cache empty. */
export function prefetchOnFirstVisit(): void {
  try {
    if (navigator.serviceWorker?.controller || localStorage.getItem(names.cache)) return;
    localStorage.setItem(names.cache, "begun");
  } catch {
    // With storage denied, every visit is a first.
  }
  if (needsWhole()) startDownload(wasm);
  else downloadFirstPart().catch(() => {}); // The worker will ask again, and report it.
  const wanted = site.packs.map((name) => packs[name] as Asset);
  [parts.core, parts.script, ...wanted].forEach(startDownload);
}

export async function addSnapshot(blob: Blob): Promise<void> {
  uncached.set(names.snapshot, new Uint8Array(await blob.arrayBuffer()));
}

let caching: Promise<unknown> = Promise.resolve();

/** Write the uncached files to the cache. Call this when the page is idle. */
export function cacheDownloads(): Promise<unknown> {
  caching = caching.then(async () => {
    for (const [url, bytes] of uncached) {
      const headers = { "Content-Type": url === wasm.url ? "application/wasm" : "" };
      await withCache(async (cache) => {
        await cache.put(url, new Response(bytes, { headers }));
        uncached.delete(url);
        loading.delete(url);
      });
      await pause();
    }
  });
  return caching;
}

/** For speed, a worker does not check the cached files that it starts from. Check them afterwards. */
export async function checkCachedParts(): Promise<void> {
  for (const part of Object.values(parts)) {
    if ((await isCached(part)) && !(await readCached(part))) await dropCachedParts();
    await pause();
  }
}

export async function isCached({ url }: Asset): Promise<boolean> {
  return Boolean(await withCache((cache) => cache.match(url)));
}

/** Delete the cached files that Python starts from, which may be damaged. Return whether there were any. */
export async function dropCachedParts(): Promise<boolean> {
  const hadSnapshot = uncached.has(names.snapshot);
  loading.clear();
  uncached.clear();
  const urls = [names.snapshot, names.script, names.wasm, names.core];
  const dropped = await withCache((cache) => Promise.all(urls.map((url) => cache.delete(url))));
  return hadSnapshot || Boolean(dropped?.includes(true));
}
