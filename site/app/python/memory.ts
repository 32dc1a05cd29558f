/**
 * Save the interpreter's memory, restore it after a run, or find what a run has changed.
 *
 * This is why nothing leaks from one run into the next, and why a run can be abandoned at any
 * point, even by a stack overflow inside C. The stack is empty between runs, and is left out,
 * as are the largest tables of constants.
 */

import { gettext } from "../language";
import type { Emscripten } from "../pyodide/emscripten";
import { gather, PAGE, pageAt } from "./pages";
import type { Bytes, Manifest, Pages } from "./protocol";

type Page = Int32Array<ArrayBuffer>;

const WORDS = PAGE / 4;
const ZEROS: Page = new Int32Array(WORDS);

export class Memory {
  /** The pages of the snapshot, by number. One that is absent holds zeros. */
  private base: (Page | undefined)[] = [];
  /** The saved pages that differ from the snapshot's. */
  private readonly changed = new Map<number, Page>();
  /** The length of the saved heap, in pages. */
  length = 0;
  /** The pages that are left out, in order. */
  private readonly gaps: [first: number, end: number][];

  constructor(
    private readonly module: Emscripten,
    constants: Manifest["constants"],
  ) {
    const stack = [
      module._emscripten_stack_get_end(),
      module._emscripten_stack_get_base(),
    ] as const;
    this.gaps = [...constants, stack].map(([start, end]) => [
      Math.ceil(start / PAGE),
      Math.floor(end / PAGE),
    ]);
  }

  /** The bytes allocated beyond the saved heap. WebAssembly memory never shrinks. */
  get surplus(): number {
    return this.module.HEAPU8.length - this.length * PAGE;
  }

  /** Replace the saved memory with the pages of a snapshot. */
  rebase({ numbers, bytes }: Pages): void {
    this.base = new Array((numbers.at(-1) ?? 0) + 1);
    numbers.forEach((number, at) => {
      this.base[number] = new Int32Array(bytes.buffer, bytes.byteOffset + at * PAGE, WORDS);
    });
    this.changed.clear();
  }

  /** Save new contents for some pages, and reset the `reverted` pages to the snapshot's. */
  amend({ numbers, bytes }: Pages, reverted: Iterable<number> = []): void {
    for (const number of reverted) this.changed.delete(number);
    numbers.forEach((number, at) => {
      const page = this.changed.get(number) ?? new Int32Array(WORDS);
      page.set(new Int32Array(bytes.buffer, bytes.byteOffset + at * PAGE, WORDS));
      this.changed.set(number, page);
    });
  }

  /** Make room for a heap of `length` pages. */
  resize(length: number): void {
    this.length = length;
    if (this.surplus < 0 && !this.module.growMemory(length * PAGE)) {
      throw new RangeError(gettext("the device has too little memory"));
    }
  }

  /** Copy the saved memory back: all of it, or just the pages with these numbers. */
  restore(numbers: Iterable<number> = this.numbers(this.length)): void {
    const heap = new Int32Array(this.module.HEAPU8.buffer);
    for (const number of numbers) {
      if (number < this.length) heap.set(this.saved(number), number * WORDS);
    }
  }

  /** Save the memory and return the changed pages, unless all changes would exceed `maxBytes`. */
  capture(maxBytes: number): Pages | undefined {
    const pages = this.find((number) => (number < this.length ? this.saved(number) : null));
    const added = [...pages.keys()].filter((number) => !this.changed.has(number));
    if ((this.changed.size + added.length) * PAGE > maxBytes) return undefined;
    const gathered = gather(pages);
    this.amend(gathered);
    this.length = this.usedLength();
    return gathered;
  }

  /** Save the memory as a new snapshot, and return its pages. */
  captureAll(): Pages {
    const pages = gather(this.find(() => ZEROS));
    this.rebase(pages);
    this.length = this.usedLength();
    return pages;
  }

  /** Return views of the pages in use that are not as `expected`. */
  private find(expected: (number: number) => Page | null): Map<number, Bytes> {
    const { HEAPU8 } = this.module;
    const heap = new Int32Array(HEAPU8.buffer);
    const found = new Map<number, Bytes>();
    for (const number of this.numbers(this.usedLength())) {
      const page = expected(number);
      if (!page || differs(heap, number * WORDS, page)) found.set(number, pageAt(HEAPU8, number));
    }
    return found;
  }

  private saved(number: number): Page {
    return this.changed.get(number) ?? this.base[number] ?? ZEROS;
  }

  private usedLength(): number {
    return Math.ceil((this.module._sbrk(0) >>> 0) / PAGE);
  }

  private numbers(length: number): Uint32Array {
    const numbers = new Uint32Array(length);
    let [count, next] = [0, 0];
    for (const [first, end] of [...this.gaps, [length, length] as const]) {
      while (next < first) numbers[count++] = next++;
      next = end;
    }
    return numbers.subarray(0, count);
  }
}

function differs(heap: Page, start: number, page: Page): boolean {
  for (let at = 0; at < WORDS; at++) if (heap[start + at] !== page[at]) return true;
  return false;
}
