/** A snapshot as bytes: a SHA-256 of all that follows, two lengths, its state as JSON, its pages. */

import type { Bytes, Snapshot } from "./protocol";

const SUM = 32;
const HEADER = SUM + 8;

async function checksum(bytes: Bytes): Promise<Uint8Array> {
  // Where a page or a worker is not secure, there is neither this digest nor a cache to be damaged.
  const sum = await crypto.subtle?.digest("SHA-256", bytes.subarray(SUM));
  return new Uint8Array(sum ?? new ArrayBuffer(0));
}

export async function encodeSnapshot({ pages, ...rest }: Snapshot): Promise<Bytes> {
  const text = new TextEncoder().encode(JSON.stringify(rest));
  const numbersAt = HEADER + 4 * Math.ceil(text.length / 4);
  const pagesAt = numbersAt + pages.numbers.byteLength;
  const bytes = new Uint8Array(pagesAt + pages.bytes.length);
  new Uint32Array(bytes.buffer, SUM, 2).set([text.length, pages.numbers.length]);
  bytes.set(text, HEADER);
  new Uint32Array(bytes.buffer, numbersAt, pages.numbers.length).set(pages.numbers);
  bytes.set(pages.bytes, pagesAt);
  bytes.set(await checksum(bytes));
  return bytes;
}

export async function decodeSnapshot(stored: Blob | Bytes): Promise<Snapshot> {
  const bytes = stored instanceof Blob ? new Uint8Array(await stored.arrayBuffer()) : stored;
  const isWhole = (await checksum(bytes)).every((byte, at) => byte === bytes[at]);
  if (!isWhole) throw new Error("the snapshot is damaged");
  const [length = 0, count = 0] = new Uint32Array(bytes.buffer, SUM, 2);
  const numbers = new Uint32Array(bytes.buffer, HEADER + 4 * Math.ceil(length / 4), count);
  const pages = { numbers, bytes: bytes.subarray(numbers.byteOffset + numbers.byteLength) };
  return {
    ...JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER, HEADER + length))),
    pages,
  };
}
