/** A snapshot as bytes: a checksum of all that follows, two lengths, some JSON, and its pages. */

import { checksum } from "./checksum";
import type { Bytes, Snapshot } from "./protocol";

const HEADER = 12;

export function encodeSnapshot({ pages, ...rest }: Snapshot): Bytes {
  const text = new TextEncoder().encode(JSON.stringify(rest));
  const numbersAt = HEADER + 4 * Math.ceil(text.length / 4);
  const pagesAt = numbersAt + pages.numbers.byteLength;
  const bytes = new Uint8Array(pagesAt + pages.bytes.length);
  const header = new Int32Array(bytes.buffer, 0, 3);
  header.set([text.length, pages.numbers.length], 1);
  bytes.set(text, HEADER);
  new Uint32Array(bytes.buffer, numbersAt, pages.numbers.length).set(pages.numbers);
  bytes.set(pages.bytes, pagesAt);
  header[0] = checksum(bytes.subarray(4));
  return bytes;
}

export async function decodeSnapshot(stored: Blob | Bytes): Promise<Snapshot> {
  const bytes = stored instanceof Blob ? new Uint8Array(await stored.arrayBuffer()) : stored;
  const [sum, length = 0, count = 0] = new Int32Array(bytes.buffer, 0, 3);
  if (sum !== checksum(bytes.subarray(4))) throw new Error("the snapshot is damaged");
  const numbers = new Uint32Array(bytes.buffer, HEADER + 4 * Math.ceil(length / 4), count);
  const pages = { numbers, bytes: bytes.subarray(numbers.byteOffset + numbers.byteLength) };
  const text = new TextDecoder().decode(bytes.subarray(HEADER, HEADER + length));
  return { ...JSON.parse(text), pages };
}
