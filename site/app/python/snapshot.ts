/**
 * A snapshot as bytes: a header, some JSON, the numbers of its pages, and their contents.
 *
 * The header is a checksum of the JSON, one of the pages, and the JSON's length.
 */

import { checksum } from "./checksum";
import { PAGE } from "./pages";
import type { Bytes, Pages, Snapshot } from "./protocol";

const HEADER = 12;

export function encodeSnapshot(about: Omit<Snapshot, "pages">, pages: Pages): Bytes {
  const text = new TextEncoder().encode(JSON.stringify(about));
  const numbersAt = pagesStart(text.length);
  const pagesAt = numbersAt + pages.numbers.byteLength;
  const bytes = new Uint8Array(pagesAt + pages.bytes.length);
  bytes.set(text, HEADER);
  new Uint32Array(bytes.buffer, numbersAt, pages.numbers.length).set(pages.numbers);
  bytes.set(pages.bytes, pagesAt);
  const sums = [checksum(text), checksum(bytes.subarray(numbersAt))];
  new Int32Array(bytes.buffer, 0, 3).set([...sums, text.length]);
  return bytes;
}

/** The pages are most of the bytes, so they are a promise, read in the background. */
export async function decodeSnapshot(stored: Blob | Bytes): Promise<Snapshot> {
  async function read(start: number, end?: number, sum?: number): Promise<Bytes> {
    const bytes =
      stored instanceof Blob
        ? new Uint8Array(await stored.slice(start, end).arrayBuffer())
        : stored.subarray(start, end);
    if (sum !== undefined && sum !== checksum(bytes)) throw new Error("the snapshot is damaged");
    return bytes;
  }
  const header = new Int32Array((await read(0, HEADER)).buffer, 0, 3);
  const [textSum, pagesSum, length = 0] = header;
  const about = JSON.parse(new TextDecoder().decode(await read(HEADER, HEADER + length, textSum)));
  const pages = read(pagesStart(length), undefined, pagesSum).then((bytes) => {
    const numbers = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / (4 + PAGE));
    return { numbers, bytes: bytes.subarray(numbers.byteLength) };
  });
  pages.catch(() => {}); // The caller that awaits them handles the error.
  return { ...about, pages };
}

function pagesStart(textLength: number): number {
  return HEADER + 4 * Math.ceil(textLength / 4);
}
