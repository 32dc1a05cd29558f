/** Make the whole interpreter from the two parts that likelab/runtime/split.py has made of it. */

import type { Bytes } from "./protocol";

/** `rest` holds a count, then triples of lengths (copy, skip, insert), then the bytes to insert. */
export function join(first: Bytes, rest: Bytes): Bytes {
  const [count = 0] = new Uint32Array(rest.buffer, rest.byteOffset, 1);
  const steps = new Uint32Array(rest.buffer, rest.byteOffset + 4, count);
  const whole = new Uint8Array(
    steps.reduce((sum, size, at) => (at % 3 === 1 ? sum : sum + size), 0),
  );
  let [inFirst, inRest, inWhole] = [0, 4 + steps.byteLength, 0];
  for (let at = 0; at < count; at += 3) {
    const [copied = 0, passed = 0, added = 0] = steps.subarray(at, at + 3);
    whole.set(first.subarray(inFirst, inFirst + copied), inWhole);
    whole.set(rest.subarray(inRest, inRest + added), inWhole + copied);
    inFirst += copied + passed;
    inRest += added;
    inWhole += copied + added;
  }
  return whole;
}
