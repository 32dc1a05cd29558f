/** A pack in an interpreter. One that is loaded with a snapshot is read in blocks, on demand. */

import { checksum } from "./checksum";
import { type Bytes, DAMAGED } from "./protocol";

const BLOCK = 2 ** 15;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export class Pack {
  /** Unread blocks are zeros, which the system does not back with real memory. */
  readonly bytes: Bytes;
  private readonly unread = new Set<number>();
  private batch: { start: number; end: number; bytes?: Promise<Bytes> } | undefined;

  /** A blob's blocks are checked against `sums` as they are read, if there are any. */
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
    if (!this.isUnread(part)) return part;
    const [start, end] = this.extentOf(part);
    try {
      const read = new FileReaderSync().readAsArrayBuffer(this.source.slice(start, end) as Blob);
      this.bytes.set(this.checked(read, start), start);
    } catch {
      throw DAMAGED;
    }
    for (const block of this.blocks(part)) this.unread.delete(block);
    return part;
  }

  /**
   * Return what a part of `bytes` should hold, without storing it or blocking the thread.
   *
   * Each read is a round trip to another process, so parts that are asked for at once share one.
   */
  async peek(part: Bytes): Promise<Bytes> {
    if (!this.isUnread(part)) return part;
    const [first, last] = this.extentOf(part);
    this.batch ??= { start: first, end: last };
    const { batch } = this;
    [batch.start, batch.end] = [Math.min(batch.start, first), Math.max(batch.end, last)];
    await Promise.resolve();
    this.batch = undefined;
    batch.bytes ??= (this.source as Blob)
      .slice(batch.start, batch.end)
      .arrayBuffer()
      .then((read) => this.checked(read, batch.start))
      .catch(() => Promise.reject(DAMAGED));
    const at = part.byteOffset - batch.start;
    return (await batch.bytes).subarray(at, at + part.length);
  }

  private isUnread(part: Bytes): boolean {
    return this.unread.size > 0 && this.blocks(part).some((block) => this.unread.has(block));
  }

  /** Return where the blocks that hold a part start and end. */
  private extentOf(part: Bytes): [number, number] {
    const blocks = this.blocks(part);
    const start = (blocks[0] ?? 0) * BLOCK;
    return [start, start + blocks.length * BLOCK];
  }

  private checked(read: ArrayBuffer, start: number): Bytes {
    const bytes = new Uint8Array(read);
    for (let block = 0; this.sums && block * BLOCK < bytes.length; block++) {
      if (checksum(blockOf(bytes, block)) !== this.sums[start / BLOCK + block]) throw DAMAGED;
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
