/** Memory in pages, which is how a checkpoint holds what has changed. */

import type { Bytes, Pages } from "./protocol";

export const PAGE = 4096;

/** Copy pages into one buffer, which can be sent to another thread. */
export function gather(pages: Map<number, Bytes>): Pages {
  const bytes = new Uint8Array(pages.size * PAGE);
  let at = 0;
  for (const page of pages.values()) bytes.set(page, PAGE * at++);
  return { numbers: Uint32Array.from(pages.keys()), bytes };
}

export function pageAt(bytes: Bytes, index: number): Bytes {
  return bytes.subarray(index * PAGE, (index + 1) * PAGE);
}
