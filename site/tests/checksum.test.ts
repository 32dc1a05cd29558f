/** Noticing damage to stored bytes. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { checksum } from "../app/python/checksum";

const sample = (length: number) => Uint8Array.from({ length }, (_, at) => at * at * 37);

test("a change to any one bit is noticed, whatever the length", () => {
  for (let length = 1; length < 40; length++) {
    const intact = checksum(sample(length));
    for (let at = 0; at < length; at++) {
      for (let bit = 1; bit < 256; bit *= 2) {
        const damaged = sample(length).map((byte, place) => (place === at ? byte ^ bit : byte));
        assert.notEqual(checksum(damaged), intact, `byte ${at} of ${length}`);
      }
    }
  }
});

test("zeros of different lengths differ, as do words in another order", () => {
  const sums = Array.from({ length: 100 }, (_, length) => checksum(new Uint8Array(length)));
  assert.equal(new Set(sums).size, 100);
  const sumOf = (...words: number[]) => checksum(new Uint8Array(Int32Array.from(words).buffer));
  assert.notEqual(sumOf(1, 2, 3), sumOf(3, 2, 1));
});

test("only the bytes in view count", () => {
  assert.equal(checksum(sample(30).subarray(8, 23)), checksum(sample(30).slice(8, 23)));
});
