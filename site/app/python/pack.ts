/** A pack in an interpreter. One that comes with a snapshot is read only as far as it is used. */

import { checksum } from "./checksum";
import { type Bytes, DAMAGED } from "./protocol";

const BLOCK = 2 ** 15;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export class Pack {
  /** What has not been read is zeros, which take up no memory. */
  readonly bytes: Bytes;
  private readonly unread = new Set<number>();

  /** A blob has not been checked, and comes with the `sums` of its blocks. */
  constructor(
    private readonly source: Bytes | Blob,
    private sums?: number[],
  ) {
    this.bytes = source instanceof Blob ? new Uint8Array(source.size) : source;
    if (source instanceof Blob) this.unread = new Set(this.blocks(this.bytes));
  }

  get checksums(): number[] {
    this.sums ??= this.blocks(this.bytes).map((block) => checksum(blockOf(this.bytes, block)));
    return this.sums;
  }

  /** Read a 4-byte length, that much JSON, and the contents. A file may be in an `other` pack. */
  files(): [path: string, contents: Bytes, size: number, other?: string][] {
    const { bytes } = this;
    this.read(bytes.subarray(0, 4));
    let at = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const index: [string, number, string?][] = JSON.parse(
      new TextDecoder().decode(this.read(bytes.subarray(4, at))),
    );
    return index.map(([path, size, other]) => {
      const start = at;
      if (!other) at += size;
      return [path, bytes.subarray(start, at), size, other];
    });
  }

  /** Fill in a part of `bytes`. What this throws is not an Error, so that nothing handles it. */
  read(part: Bytes): Bytes {
    const [blob, start] = this.unreadAround(part) ?? [];
    if (!blob || start === undefined) return part;
    try {
      this.bytes.set(this.checked(new FileReaderSync().readAsArrayBuffer(blob), start), start);
    } catch {
      throw DAMAGED;
    }
    for (const block of this.blocks(part)) this.unread.delete(block);
    return part;
  }

  /** Return what a part of `bytes` should hold, without keeping it or holding up the thread. */
  async peek(part: Bytes): Promise<Bytes> {
    const [blob, start] = this.unreadAround(part) ?? [];
    if (!blob || start === undefined) return part;
    const read = await blob.arrayBuffer().catch(() => Promise.reject(DAMAGED));
    const at = part.byteOffset - start;
    return this.checked(read, start).subarray(at, at + part.length);
  }

  /** If some of a part is unread, return all its blocks, and where they start. */
  private unreadAround(part: Bytes): [Blob, number] | undefined {
    const blocks = this.unread.size ? this.blocks(part) : [];
    if (!blocks.some((block) => this.unread.has(block))) return undefined;
    const start = (blocks[0] ?? 0) * BLOCK;
    return [(this.source as Blob).slice(start, start + blocks.length * BLOCK), start];
  }

  private checked(read: ArrayBuffer, start: number): Bytes {
    const bytes = new Uint8Array(read);
    for (let block = 0; block * BLOCK < bytes.length; block++) {
      if (checksum(blockOf(bytes, block)) !== this.sums?.[start / BLOCK + block]) throw DAMAGED;
    }
    return bytes;
  }

  private blocks(part: Bytes): number[] {
    const start = part.byteOffset - this.bytes.byteOffset;
    const first = Math.floor(start / BLOCK);
    const length = Math.ceil((start + part.length) / BLOCK) - first;
    return Array.from({ length }, (_, at) => first + at);
  }
}

function blockOf(bytes: Bytes, number: number): Bytes {
  return bytes.subarray(number * BLOCK, (number + 1) * BLOCK);
}
