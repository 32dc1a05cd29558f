/** A snapshot as bytes: a SHA-256 of all that follows, the layout, and the two parts of memory. */

import type { Bytes, Snapshot } from "./protocol";

const SUM = 32;
const HEADER = SUM + 16;

async function checksum(bytes: Bytes): Promise<Uint8Array> {
  // Where a page or a worker is not secure, there is neither this digest nor a cache to be damaged.
  const sum = await crypto.subtle?.digest("SHA-256", bytes.subarray(SUM));
  return new Uint8Array(sum ?? new ArrayBuffer(0));
}

export function layOutSnapshot({ low, high, highAt }: Snapshot): Bytes {
  const bytes = new Uint8Array(HEADER + low.length + high.length);
  new Uint32Array(bytes.buffer, SUM, 2).set([low.length, highAt]);
  bytes.set(low, HEADER);
  bytes.set(high, HEADER + low.length);
  return bytes;
}

export async function sealSnapshot(bytes: Bytes): Promise<Bytes> {
  bytes.set(await checksum(bytes));
  return bytes;
}

export async function decodeSnapshot(bytes: Bytes): Promise<Snapshot> {
  const isWhole = (await checksum(bytes)).every((byte, at) => byte === bytes[at]);
  if (!isWhole) throw new Error("the snapshot is damaged");
  const [split = 0, highAt = 0] = new Uint32Array(bytes.buffer, SUM, 2);
  return {
    low: bytes.subarray(HEADER, HEADER + split),
    high: bytes.subarray(HEADER + split),
    highAt,
  };
}
