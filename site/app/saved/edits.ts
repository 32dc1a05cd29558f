/** Replace a cell's saved code without losing any version of it. */

import type { Edit } from "./records";
import { all, get, set } from "./store";

/**
 * Save `edit`. A cell holds two versions, its code and one to undo to. Any other that it held, or
 * that comes in `others`, is shelved where the progress page lists it.
 */
export function replaceEdit(id: string, edit: Edit, ...others: Edit[]): void {
  const old = [get("edits", id), ...others].flatMap((other) =>
    other ? [other.code, other.undo ?? other.base].filter((code) => code !== other.base) : [],
  );
  const shelf = all("edits").filter(([name]) => name.startsWith(`${id}, earlier `));
  const held = new Set([edit.code, edit.undo, edit.base, ...shelf.map(([, { code }]) => code)]);
  let count = shelf.length;
  for (const code of new Set(old)) {
    if (!held.has(code)) set("edits", `${id}, earlier ${++count}`, { code, base: "", at: edit.at });
  }
  set("edits", id, edit);
}
