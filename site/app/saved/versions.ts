/** The versions of a cell's code that are the reader's own. */

import type { Edit, Work } from "./records";

export function writtenIn({ code, base, undo }: Edit): string[] {
  return [...(code === base ? [] : [code]), ...(typeof undo === "string" ? [undo] : [])];
}

/** Formats 1 and 2 kept each earlier version as an edit named "CELL, earlier 1" and so on. */
export function withVersionsMoved(work: Work): Work {
  const edits = new Map(Object.entries(work.edits));
  const versions = new Map(Object.entries(work.versions));
  for (const [id, { code }] of edits) {
    const cell = /^(.*), earlier \d+$/.exec(id)?.[1];
    if (cell === undefined) continue;
    versions.set(cell, [...new Set([...(versions.get(cell) ?? []), code])]);
    edits.delete(id);
  }
  return { ...work, edits: Object.fromEntries(edits), versions: Object.fromEntries(versions) };
}
