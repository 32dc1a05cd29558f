/** The bytes that Python is made from: kept on the device once unpacked, or else downloaded. */

import { UNPACKED } from "../offline/names";
import { site } from "../site";
import { downloadCompressed } from "./download";
import type { Asset, Bytes, Snapshot } from "./protocol";

/** Undefined where storage is denied. */
async function withCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open(UNPACKED));
  } catch {
    return undefined;
  }
}

const loading = new Map<string, Promise<Bytes>>();
const unkept = new Map<string, Bytes>();

export function load(asset: Asset): Promise<Bytes> {
  const bytes = loading.get(asset.url) ?? read(asset);
  loading.set(asset.url, bytes);
  bytes.catch(() => loading.delete(asset.url));
  return bytes;
}

async function read(asset: Asset): Promise<Bytes> {
  const kept = await withCache(async (cache) => (await cache.match(asset.url))?.arrayBuffer());
  if (kept) return new Uint8Array(kept);
  const bytes = await downloadCompressed(asset);
  unkept.set(asset.url, bytes);
  return bytes;
}

export async function loadWasm(): Promise<WebAssembly.Module> {
  const { wasm } = site.python;
  const kept = await withCache(async (cache) => {
    const response = await cache.match(wasm.url);
    return response && WebAssembly.compileStreaming(response);
  });
  return kept ?? WebAssembly.compile(await load(wasm));
}

/** Store what has been downloaded, at a moment when nobody is waiting. */
export async function keepDownloads(): Promise<void> {
  for (const [url, bytes] of unkept) {
    unkept.delete(url);
    const headers = { "Content-Type": url === site.python.wasm.url ? "application/wasm" : "" };
    await withCache((cache) => cache.put(url, new Response(bytes, { headers })));
    if (url === site.python.wasm.url) loading.delete(url);
  }
}

export async function isKept({ url }: Asset): Promise<boolean> {
  return Boolean(await withCache((cache) => cache.match(url)));
}

/** Drop what Python starts from, in case the device has damaged it. Say if there was any. */
export async function forgetKept(): Promise<boolean> {
  loading.clear();
  unkept.clear();
  const { wasm, packs } = site.python;
  const assets = [wasm, site.worker, ...Object.values(packs).filter((pack) => !pack.optional)];
  const urls = [snapshotURL, ...assets.map(({ url }) => url)];
  const dropped = await withCache((cache) => Promise.all(urls.map((url) => cache.delete(url))));
  return Boolean(dropped?.includes(true));
}

// A snapshot suits only the files that it was made from, and their names are hashes.
const snapshotURL = `${site.python.packs.core?.url}?${site.worker.url}&${site.python.wasm.url}`;

async function checksum(layout: string, bytes: ArrayBuffer): Promise<string> {
  return `${layout} ${new Uint32Array(await crypto.subtle.digest("SHA-256", bytes)).join(" ")}`;
}

export function loadSnapshot(): Promise<Snapshot | undefined> {
  return withCache(async (cache) => {
    const response = await cache.match(snapshotURL);
    if (!response) return undefined;
    const [layout, bytes] = [response.headers.get("Layout") ?? "", await response.arrayBuffer()];
    if (response.headers.get("Checksum") !== (await checksum(layout, bytes))) return undefined;
    const [split = 0, highAt = 0] = layout.split(" ").map(Number);
    return { low: new Uint8Array(bytes, 0, split), high: new Uint8Array(bytes, split), highAt };
  });
}

export async function keepSnapshot({ low, high, highAt }: Snapshot): Promise<void> {
  await withCache(async (cache) => {
    const layout = `${low.length} ${highAt}`;
    const bytes = await new Blob([low, high]).arrayBuffer();
    const headers = { Layout: layout, Checksum: await checksum(layout, bytes) };
    await cache.put(snapshotURL, new Response(bytes, { headers }));
  });
}
