/** Take a cell's code elsewhere: to the playground, or to a desktop. */

import { download, find, findAll } from "../dom";
import { home } from "../home";
import { gettext } from "../language";
import type { CellModel } from "../notebook/model";
import { dismiss, notify } from "../notices";
import type { Position } from "../python/messages";
import type { Bytes } from "../python/protocol";
import { explain, runtime } from "../python/runtime";
import { linkTo } from "../saved/links";
import type { Contents, Source } from "../saved/records";
import { site } from "../site";

/** What is read of a Cell. */
interface Cell {
  name: string;
  section: HTMLElement;
  code: { text: string };
  model: CellModel;
  uses: Cell[];
}

const NOTICE_DELAY_MS = 500;
const WRITTEN = "likelab-download";

export async function exportCell(cell: Cell, action: string): Promise<void> {
  if (action === "open") {
    location.assign(await linkTo(asNotebook([...cell.uses, cell])));
  } else {
    const name = cell.name.replace(/^.*:/, "").replace(/\W/g, "_");
    download(`likelab_${name}.py`, await forDesktop([...cell.uses, cell]));
  }
}

function asNotebook(cells: Cell[]): Contents {
  const { folder, isNotebook } = cells.at(-1)?.model.program ?? {};
  const sources = cells.map(({ code, model }): Source => {
    const metadata = model.program.mayRaise ? { tags: ["raises-exception"] } : undefined;
    return { kind: "code", text: code.text, metadata };
  });
  const name = document.querySelector("h1")?.textContent ?? "";
  return { name, cells: sources, folder, isNotebook };
}

/** Have Python put the cells into a notebook, or else write the last of them as a program. */
export async function forDesktop(
  cells: Cell[],
  into?: { notebook: unknown; isOwn?: boolean },
): Promise<Bytes> {
  const packs = Object.entries(site.python.packs);
  // The Job of pycore/desktop/export.py.
  const job = JSON.stringify({
    cells: cells.map(({ section, code, uses, model }) => ({
      id: section.dataset.cell,
      code: code.text,
      uses: uses.map((used) => used.section.dataset.cell),
      positions: movedControls(section),
      mayRaise: model.program.mayRaise,
    })),
    folder: cells.at(-1)?.model.program.folder ?? "",
    wheel: new URL(site.wheel, home),
    packages: packs.flatMap(([name, pack]) =>
      pack.optional && !name.endsWith(".rest") ? name : [],
    ),
    ...into,
  });
  const code = `from pycore.desktop.export import save\nsave(${JSON.stringify(job)}, "${WRITTEN}")`;
  const waiting = gettext("The download will start once Python is ready and no cell is running.");
  const timer = setTimeout(() => notify("export", waiting), NOTICE_DELAY_MS);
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
  const reason = problem.split("\n").at(-1) ?? "";
  if (!written) throw new Error(gettext("The download could not be made. {reason}", { reason }));
  return written;
}

function movedControls(section: HTMLElement): Record<string, Position> {
  const moved = findAll(".control:not(.repeatable)", section).flatMap((row) => {
    const { label, start } = JSON.parse(row.dataset.shape ?? "{}");
    const position = JSON.parse(find<HTMLInputElement>("input, select", row).value);
    return JSON.stringify(position) === JSON.stringify(start) ? [] : [[label, position]];
  });
  return Object.fromEntries(moved);
}
