/** Check a file of the site against the hash in its address. */

import type { Bytes } from "./protocol";

const [CR, LF] = [13, 10];

/** The hash is that of `digest` in likelab/cache.py. Over plain HTTP it is not checked. */
export async function isIntact(url: string, bytes: Bytes): Promise<boolean> {
  if (!crypto.subtle) return true;
  const whole = new Uint8Array(8 + bytes.length);
  new DataView(whole.buffer).setUint32(4, bytes.length);
  whole.set(bytes, 8);
  const hash = new DataView(await crypto.subtle.digest("SHA-256", whole)).getBigUint64(0);
  return url.includes(hash.toString(16).padStart(16, "0"));
}

/** Undo Git's conversion between LF and CRLF, in a text file that was built with `size` bytes. */
export function withOwnLineEnds(bytes: Bytes, size: number): Bytes {
  if (bytes.length === size) return bytes;
  if (bytes.length > size) return bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF);
  const restored = new Uint8Array(2 * bytes.length);
  let length = 0;
  for (const byte of bytes) {
    if (byte === LF) restored[length++] = CR;
    restored[length++] = byte;
  }
  return restored.slice(0, length);
}
