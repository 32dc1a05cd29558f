/** Clear earlier editions out of the cache of decompressed Python files. */

import { UNPACKED } from "./names";

/** Delete each entry that was made from a Python file whose URL is not among the `current`. */
export async function dropOldPython(current: string[]): Promise<void> {
  const cache = await caches.open(UNPACKED);
  const isCurrent = (source: string) => current.some((url) => url.endsWith(source));
  for (const request of await cache.keys()) {
    const sources = request.url.match(/python\/[^/?&]+(?=[?&]|$)/g) ?? [];
    if (!sources.every(isCurrent)) await cache.delete(request);
  }
}
