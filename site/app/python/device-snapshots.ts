/** The snapshots on the reader's device. Each one's cache key lists the URLs of its packs. */

import { namesFor } from "../offline/names";
import { site } from "../site";
import { addSnapshot, withCache } from "./assets";
import type { SnapshotStore, StoredSnapshot } from "./snapshot-store";

/** The size limit for all snapshots that have packs. The oldest are evicted first. */
const MOST_BYTES = 500e6;

const plain = namesFor(site).snapshot;
/** Snapshots that this page's checkpoints depend on. Another tab may evict them from the cache. */
const held = new Map<string, StoredSnapshot & { blob: Blob }>();
let writing: Promise<unknown> = Promise.resolve();

type Listed = StoredSnapshot & { url: string; size: number };

function urlOf({ id, packs }: StoredSnapshot, size: number): string {
  return [plain, id, size, ...packs.map((name) => site.python.packs[name]?.url)].join("&");
}

async function listCached(): Promise<Listed[]> {
  const names = new Map(Object.entries(site.python.packs).map(([name, { url }]) => [url, name]));
  const requests = (await withCache((cache) => cache.keys())) ?? [];
  const start = new URL(`${plain}&`).href;
  return [...requests].reverse().flatMap(({ url }) => {
    const [id = "", size, ...urls] = url.slice(start.length).split("&");
    const packs = urls.flatMap((pack) => names.get(pack) ?? []);
    const suits = url.startsWith(start) && packs.length === urls.length;
    return suits ? [{ id, packs, url, size: Number(size) }] : [];
  });
}

async function write(snapshot: StoredSnapshot, blob: Blob): Promise<void> {
  let total = blob.size;
  const outdated = (await listCached()).filter(({ packs, size }) => {
    if (`${packs}` === `${snapshot.packs}`) return true;
    total += size;
    return total > MOST_BYTES;
  });
  await withCache(async (cache) => {
    for (const { url } of outdated) await cache.delete(url);
    await cache.put(urlOf(snapshot, blob.size), new Response(blob));
  });
}

export const deviceSnapshots: SnapshotStore = {
  async list() {
    return [
      ...[...held.values()].reverse().filter(({ packs }) => packs.length),
      ...(await listCached()),
    ];
  },

  async read(id) {
    if (held.has(id)) return held.get(id)?.blob;
    const { url = plain, packs = [] } = (await listCached()).find((kept) => kept.id === id) ?? {};
    const blob = await withCache(async (cache) => (await cache.match(url))?.blob());
    if (blob) held.set(id, { id, packs, blob });
    return blob;
  },

  add(snapshot, bytes) {
    const blob = new Blob([bytes]);
    held.set(snapshot.id, { ...snapshot, blob });
    writing = writing.then(() =>
      snapshot.packs.length ? write(snapshot, blob) : addSnapshot(blob),
    );
  },

  async drop(id) {
    held.delete(id);
    const { url } = (await listCached()).find((kept) => kept.id === id) ?? {};
    if (url) await withCache((cache) => cache.delete(url));
  },
};

/** Settles once every snapshot that has been added is stored. */
export function snapshotsWritten(): Promise<unknown> {
  return writing;
}
