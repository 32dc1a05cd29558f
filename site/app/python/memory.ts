/**
 * Keep a copy of the interpreter's memory, and put it back after each run.
 *
 * This is why nothing leaks from one run into the next, and why a run can be abandoned at any
 * point, even by a stack overflow inside C.
 */

import type { Emscripten } from "./emscripten";
import type { Snapshot } from "./protocol";

export function copyMemory(module: Emscripten): Snapshot {
  const highAt = module._emscripten_stack_get_base();
  return {
    low: module.HEAPU8.slice(0, module._emscripten_stack_get_end()),
    high: module.HEAPU8.slice(highAt, module._sbrk(0) >>> 0),
    highAt,
  };
}

export function restoreMemory(module: Emscripten, { low, high, highAt }: Snapshot): void {
  module.HEAPU8.set(low);
  module.HEAPU8.set(high, highAt);
}
