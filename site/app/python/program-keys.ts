/** Keys that are equal when two runs must give the same result. */

import type { Program } from "./protocol";

const signatures = new WeakMap<Program, string>();

/** Programs with equal signatures behave alike from the same state. Never mutate a program. */
export function signatureOf(program: Program | undefined): string {
  if (!program) return "";
  let signature = signatures.get(program);
  if (!signature) {
    const { code, seed, name, id, uploads, folder, isNotebook, printsMarkdown, mayRaise } = program;
    const { positions = {}, starts = {}, answers = [], readings = [], tracksFiles } = program;
    const settings = [
      name,
      id,
      uploads,
      folder,
      isNotebook,
      printsMarkdown,
      mayRaise,
      tracksFiles,
    ].map((v) => v || 0);
    const controls = [positions, starts].map((values) => Object.entries(values).sort());
    signature = JSON.stringify([code, seed, settings, controls, answers, readings]);
    signatures.set(program, signature);
  }
  return signature;
}

/** Numbers that each stand for a cell's signature together with those of all the cells above it. */
export class Keys {
  private readonly known = new Map<string, number>();
  private count = 0;

  of(programs: Program[]): number[] {
    let key = 0;
    return programs.map((program) => {
      const text = `${key} ${signatureOf(program)}`;
      key = this.known.get(text) ?? ++this.count;
      this.known.set(text, key);
      return key;
    });
  }

  /** Invalidate all earlier keys. */
  renew(): void {
    this.known.clear();
  }
}
