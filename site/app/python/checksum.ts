/** A fast checksum of stored bytes. crypto.subtle is slower here, as it copies its input first. */

import type { Bytes } from "./protocol";

/** Each step is invertible, so a change to any one word changes the result. */
function sumOf(words: Int32Array, start: number): number {
  let sum = start;
  for (let at = 0; at < words.length; at++) {
    sum = Math.imul(((sum << 13) | (sum >>> 19)) ^ (words[at] as number), 0x9e3779b1);
  }
  return sum;
}

/** The bytes must start at a multiple of four in their buffer. */
export function checksum(bytes: Bytes): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  return sumOf(words, sumOf(Int32Array.from(bytes.subarray(words.byteLength)), bytes.length));
}
