/** Take a cell's code elsewhere: to the playground, into a link, or to a desktop. */

import { download, find, findAll } from "../dom";
import { home } from "../home";
import { dismiss, notify } from "../notices";
import type { Bytes } from "../python/protocol";
import { explain, runtime } from "../python/runtime";
import { linkTo } from "../saved/links";
import { site } from "../site";
import type { Cell } from "./cell";

const PATIENCE_MS = 500;
const WRITTEN = "likelab-download";

export async function exportCell(cell: Cell, action: string): Promise<void> {
  if (action === "open") {
    location.assign(await linkTo(cell.program));
  } else if (action === "share") {
    const link = await linkTo(cell.code.text);
    const copied = navigator.clipboard?.writeText(link).then(() => "The link is copied.");
    const told = (await copied?.catch(() => {})) ?? `Copy this link: ${link}`;
    notify("export", `${told} It holds your code, and none of your files.`);
  } else {
    const name = cell.name.replace(/^.*:/, "").replace(/\W/g, "_");
    download(`likelab_${name}.py`, await forDesktop([...cell.uses, cell]));
  }
}

/** Have Python put the cells into this notebook, or else write the last of them as a program. */
export async function forDesktop(cells: Cell[], notebook?: unknown): Promise<Bytes> {
  const packs = Object.entries(site.python.packs);
  // The Job of pycore/desktop/export.py.
  const job = JSON.stringify({
    cells: cells.map(({ section, code, uses, model }) => ({
      id: section.dataset.cell,
      code: code.text,
      uses: uses.map((used) => used.section.dataset.cell),
      positions: movedControls(section),
      mayRaise: model.original.mayRaise,
    })),
    folder: cells.at(-1)?.model.original.folder ?? "",
    wheel: new URL(site.wheel, home),
    packages: packs.filter(([, pack]) => pack.optional).map(([name]) => name),
    notebook,
  });
  const code = `from pycore.desktop.export import save\nsave(${JSON.stringify(job)}, "${WRITTEN}")`;
  const waiting = "The download will start once Python is ready and no cell is running.";
  const timer = setTimeout(() => notify("export", waiting), PATIENCE_MS);
  let written: Bytes | undefined;
  let problem = "";
  try {
    await runtime.run({
      above: [],
      request: { code, seed: "0" },
      signal: new AbortController().signal,
      onStart() {},
      onEvent(_, event) {
        if (event.type === "file" && event.name === WRITTEN) written = event.bytes;
        if (event.type === "error" || event.type === "note") problem = event.text;
      },
    });
  } catch (error) {
    problem = explain(error);
  }
  clearTimeout(timer);
  await dismiss("export");
  if (!written) throw new Error(`The download could not be made. ${problem.split("\n").at(-1)}`);
  return written;
}

function movedControls(section: HTMLElement): Record<string, number> {
  const moved = findAll(".control", section).flatMap((row) => {
    const { label, start } = JSON.parse(row.dataset.shape ?? "{}");
    const position = Number(find<HTMLInputElement>("input, select", row).value);
    return position === start ? [] : [[label, position]];
  });
  return Object.fromEntries(moved);
}
