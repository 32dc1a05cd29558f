/** A pack in an interpreter. One that comes with a snapshot is read only as far as it is used. */

import { checksum } from "./checksum";
import { type Bytes, DAMAGED } from "./protocol";

const BLOCK = 2 ** 17;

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
    this.sums ??= this.blocks(this.bytes).map((block) => checksum(this.block(block)));
    return this.sums;
  }

  /** The path and contents of each file: a 4-byte length, that much JSON, and the contents. */
  files(): [string, Bytes][] {
    const { bytes } = this;
    this.read(bytes.subarray(0, 4));
    let at = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const index: [string, number][] = JSON.parse(
      new TextDecoder().decode(this.read(bytes.subarray(4, at))),
    );
    return index.map(([path, size]) => {
      at += size;
      return [path, bytes.subarray(at - size, at)];
    });
  }

  /** Fill in a part of `bytes`. What this throws is not an Error, so that nothing handles it. */
  read(part: Bytes): Bytes {
    const blocks = this.unread.size ? this.blocks(part).filter((at) => this.unread.has(at)) : [];
    if (!blocks.length) return part;
    const [start, end] = [Math.min(...blocks) * BLOCK, (Math.max(...blocks) + 1) * BLOCK];
    try {
      const read = new FileReaderSync().readAsArrayBuffer((this.source as Blob).slice(start, end));
      this.bytes.set(new Uint8Array(read), start);
    } catch {
      throw DAMAGED;
    }
    if (blocks.some((block) => checksum(this.block(block)) !== this.sums?.[block])) throw DAMAGED;
    for (const block of blocks) this.unread.delete(block);
    return part;
  }

  private block(number: number): Bytes {
    return this.bytes.subarray(number * BLOCK, (number + 1) * BLOCK);
  }

  private blocks(part: Bytes): number[] {
    const start = part.byteOffset - this.bytes.byteOffset;
    const first = Math.floor(start / BLOCK);
    const length = Math.ceil((start + part.length) / BLOCK) - first;
    return Array.from({ length }, (_, at) => first + at);
  }
}
