/** Replace a cell's saved code without losing any version of it. */

import type { Edit } from "./records";
import { get, set } from "./store";
import { writtenIn } from "./versions";

/** Save `edit`. It holds the code and one undo, so anything else joins the cell's `versions`. */
export function replaceEdit(id: string, edit: Edit): void {
  const old = get("edits", id);
  const held = [edit.code, edit.undo, edit.base];
  const displaced = old ? writtenIn(old).filter((code) => !held.includes(code)) : [];
  if (displaced.length) {
    set("versions", id, [...new Set([...(get("versions", id) ?? []), ...displaced])]);
  }
  set("edits", id, edit);
}
