/** The playground: one free cell, the reader's own files, and code that came in a link. */

import { Cell, notebook } from "../cells/cell";
import { button, element, find } from "../dom";
import { notify } from "../notices";
import { replaceEdit } from "../saved/edits";
import { codeIn, isLink } from "../saved/links";
import * as store from "../saved/store";
import { setUpUploads } from "./uploads";

const BANNER =
  "This code came from a link, and opening a link runs nothing. " +
  "The code and your edits to it are kept apart from your own work.";

export async function setUpPlayground(): Promise<void> {
  const section = find("[data-cell]");
  const own = { id: section.dataset.cell ?? "", original: find("pre", section).textContent ?? "" };
  const shared = isLink(location.hash) ? await codeIn(location.hash).catch(complain) : undefined;
  if (shared !== undefined) {
    // It gets a cell of its own, so neither it nor edits to it touch the reader's own work.
    section.dataset.cell = `link:${location.hash.slice(-16).replace(/\W/g, "")}`;
    find("pre", section).textContent = shared;
  }
  const cell = new Cell(section);
  cell.code.namesURL = find("main").dataset.names;
  if (shared !== undefined) {
    const leave = () => location.assign("playground.html");
    const adopt = () => {
      const { code, base } = store.get("edits", own.id) ?? {};
      const undo = code === base ? undefined : code;
      replaceEdit(own.id, { code: cell.code.text, base: own.original, undo, at: Date.now() });
      if (store.saving.isOn) leave();
      else notify("link", "Saving is off, so this code cannot be kept. Download it as a .py file.");
    };
    find("#shared").append(
      element("p", {}, BANNER),
      button("Back to my own work", leave),
      button("Make this my own", adopt),
    );
  }
  addEventListener("hashchange", ({ oldURL }) => {
    if (isLink(location.hash) || (isLink(new URL(oldURL).hash) && !location.hash))
      location.reload();
  });
  notebook.refresh();
  await setUpUploads();
}

function complain(error: Error): undefined {
  notify("link", error.message);
  return undefined;
}
