/** Take a cell's code elsewhere: to the playground, into a link, or to a desktop. */

import { download } from "../dom";
import { home } from "../home";
import { notify } from "../notices";
import { downloadPlain } from "../python/download";
import type { Bytes } from "../python/protocol";
import { linkTo, toBase64 } from "../saved/links";
import { site } from "../site";
import type { Cell } from "./cell";

export async function exportCell(cell: Cell, action: string): Promise<void> {
  if (action === "open") {
    location.assign(await linkTo(cell.program));
  } else if (action === "share") {
    const link = await linkTo(cell.code.text);
    const copied = navigator.clipboard?.writeText(link).then(() => "The link is copied.");
    const told = (await copied?.catch(() => {})) ?? `Copy this link: ${link}`;
    notify("export", `${told} It holds your code, and none of your files.`);
  } else {
    const start = await preamble(cell.program, cell.uploads);
    const end = "# Draw the figures.\nimport pycore.plotting.pyplot\npycore.plotting.pyplot.show()";
    const name = cell.name.replace(/^.*:/, "").replace(/\W/g, "_");
    download(`likelab_${name}.py`, `${start}\n\n${cell.program}\n\n${end}\n`);
  }
}

/** The lines that give a program on a desktop the names and the files that it has in a page. */
export async function preamble(code: string, uploads: Record<string, Bytes> = {}): Promise<string> {
  const optional = Object.entries(site.python.packs).filter(([, pack]) => pack.optional);
  const known = new Set(["scipy", "pandas", ...optional.map(([name]) => name)]);
  const named = new Set(code.replaceAll("sklearn", "scikit_learn").toLowerCase().match(/\w+/g));
  const packages = [...known].filter((name) => named.has(name.replaceAll("-", "_")));
  const lines = [
    "# Before the first run:",
    `#   python -m pip install "${new URL(site.wheel, home)}" ${packages.join(" ")}`.trimEnd(),
    "from pycore.prelude import *",
  ];
  const files = new Map<string, Bytes>();
  for (const [name, asset] of Object.entries(site.python.files)) {
    const isUsed = name.endsWith(".py") || code.includes(name);
    if (isUsed) files.set(name, await downloadPlain(asset));
  }
  for (const [name, bytes] of Object.entries(uploads)) {
    if (code.includes(name.replace(/\.py$/, ""))) files.set(name, bytes);
  }
  if (files.size) lines.push("from pycore.desktop import unpack");
  for (const [name, bytes] of files) {
    lines.push(`unpack({${JSON.stringify(name)}: "${toBase64(bytes)}"})`);
  }
  return lines.join("\n");
}
