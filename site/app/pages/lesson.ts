/** A lesson: its cells, and the tools at its foot. */

import { Cell, notebook } from "../cells/cell";
import { Exercise } from "../cells/exercise";
import { forDesktop } from "../cells/exporting";
import { Figures } from "../cells/figures";
import { download, find, findAll } from "../dom";
import { gettext } from "../language";
import { notify } from "../notices";
import { pickFor } from "../saved/path";

/** Go on from an anchor whose heading or example is now in a lesson that was split from this one. */
function followMoved(): void {
  const anchor = findAll(".continued > span").find(
    ({ id }) => `#${encodeURI(id)}` === location.hash,
  );
  const link = anchor?.parentElement?.querySelector("a");
  if (link) location.replace(link.href + location.hash);
}

export function setUpCells(): Cell[] {
  const cells = new Map<string, Cell>();
  for (const section of findAll("[data-cell]")) {
    const uses = (section.dataset.uses?.split(" ") ?? []).flatMap((id) => cells.get(id) ?? []);
    // A cell that follows another names only that one.
    if ("follows" in section.dataset) uses.unshift(...(uses[0]?.uses ?? []));
    const cell = section.dataset.exercise ? new Exercise(section) : new Cell(section, uses);
    cells.set(cell.name, cell);
  }
  notebook.refresh();
  return [...cells.values()];
}

export function setUpLesson(): void {
  followMoved();
  addEventListener("hashchange", followMoved);
  const cells = setUpCells();
  // Where the code is not published there is no cell, but its figures still come to life.
  for (const box of findAll(".codeless:not([data-cell]) .figures")) new Figures(box);
  const lesson = find("main").dataset.lesson ?? "";
  const optional = findAll("[data-exercise]:not([data-required])");
  const picked = pickFor(
    lesson,
    optional.map(({ dataset }) => dataset.exercise ?? ""),
  );
  optional.find(({ dataset }) => dataset.exercise === picked)?.setAttribute("data-picked", "");
  for (const tool of findAll("[data-tool]")) {
    tool.onclick = () => useTool(tool, cells);
  }
}

async function useTool(tool: HTMLElement, cells: Cell[]): Promise<void> {
  if (tool.dataset.tool === "notebook") {
    const { url = "", name = "" } = tool.dataset;
    return downloadNotebook(url, name, cells).catch((error) => notify("export", error.message));
  }
  const edited = cells.filter((cell) => cell.code.isEdited);
  for (const cell of edited) cell.reset();
  const done = gettext("The code is as the course wrote it. Each cell can bring back your edits.");
  notify("reset", edited.length ? done : gettext("You have not edited anything here."));
}

async function downloadNotebook(url: string, name: string, cells: Cell[]): Promise<void> {
  download(name, await forDesktop(cells, { notebook: await (await fetch(url)).json() }));
}
