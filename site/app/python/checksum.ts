/** A fast checksum of stored bytes. crypto.subtle is slower here, as it copies its input first. */

import type { Bytes } from "./protocol";

/** Each step is invertible, so a change to any one word changes the result. */
function step(sum: number, word: number): number {
  const added = (sum + word) | 0;
  return Math.imul((added << 13) | (added >>> 19), 0x9e3779b1);
}

/** The bytes must start at a multiple of four in their buffer. */
export function checksum(bytes: Bytes): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, 4 * (bytes.length >>> 4));
  let [a, b, c, d] = [1, 2, 3, bytes.length];
  for (let at = 0; at < words.length; at += 4) {
    a = step(a, words[at] as number);
    b = step(b, words[at + 1] as number);
    c = step(c, words[at + 2] as number);
    d = step(d, words[at + 3] as number);
  }
  return [b, c, d, ...bytes.subarray(words.byteLength)].reduce(step, a);
}
