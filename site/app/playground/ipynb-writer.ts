/** Write the notebook on show as a Jupyter notebook, with the results that are up to date. */

import { isPicture } from "../cells/elements";
import { forDesktop } from "../cells/exporting";
import { download, find, findAll } from "../dom";
import type { Output } from "../python/messages";
import type { CellList } from "./cell-list";
import type { CodeCell } from "./code-cell";

const KERNEL = { name: "python3", display_name: "Python 3", language: "python" };

export async function saveNotebook(list: CellList): Promise<void> {
  const { items, codeCells, contents } = list;
  const { name, folder, metadata } = contents;
  const cells = new Map<string, object>();
  // Python sees only an outline, and adds to it whatever a desktop needs to run the code.
  const outline = [{ id: "preamble", source: "", metadata: {} }];
  for (const [at, { kind, text, metadata = {}, attachments }] of contents.cells.entries()) {
    const id = `cell-${at + 1}`;
    const item = items[at];
    const code = codeCells.find((cell) => cell === item?.cell);
    const more = code ? { execution_count: null, outputs: await outputsOf(code) } : { attachments };
    cells.set(id, { cell_type: kind, id, metadata, source: linesOf(text), ...more });
    outline.push({ id, source: "", metadata: { likelab: item?.entry.id } });
  }
  const bytes = await forDesktop(codeCells, { notebook: { cells: outline }, isOwn: true });
  const completed: typeof outline = JSON.parse(new TextDecoder().decode(bytes)).cells;
  const added = { cell_type: "code", execution_count: null, outputs: [] };
  const notebook = {
    cells: completed.map((cell) => cells.get(cell.id) ?? { ...added, ...cell }),
    metadata: { ...metadata, kernelspec: KERNEL, likelab: folder ? { folder } : undefined },
    nbformat: 4,
    nbformat_minor: 5,
  };
  download(`${name.trim() || "notebook"}.ipynb`, `${JSON.stringify(notebook, null, 1)}\n`);
}

async function outputsOf({ model, outputs, section }: CodeCell): Promise<object[]> {
  if (!model.shown || model.stale) return [];
  const figures = findAll(".figures > figure", section);
  const pictures: Output[] = outputs.filter(isPicture);
  const written = outputs.map((output) => outputOf(output, figures[pictures.indexOf(output)]));
  return (await Promise.all(written)).flatMap((output) => output ?? []);
}

async function outputOf(output: Output, figure: HTMLElement | undefined) {
  const shown = (type: string, data: string) => ({
    output_type: "display_data",
    data: { [type]: data },
    metadata: {},
  });
  switch (output.type) {
    case "text": {
      const name = output.stream === "err" ? "stderr" : "stdout";
      return { output_type: "stream", name, text: linesOf(output.text) };
    }
    case "error": {
      const traceback = output.text.split("\n");
      const [ename, ...rest] = (traceback.at(-1) ?? "").split(": ");
      return { output_type: "error", ename, evalue: rest.join(": "), traceback };
    }
    case "rich":
      return shown(`text/${output.format}`, output.source);
    case "image":
      return shown("image/png", output.png);
    case "animation": {
      const [, type, data] = /^data:(image\/\w+);base64,(.*)/s.exec(output.frames[0] ?? "") ?? [];
      return type && data ? shown(type, data) : undefined;
    }
    case "figure": {
      if (!figure?.querySelector(".figure-body")) return undefined;
      const { toSvg } = await import("../figures/live");
      const { blob } = toSvg({ figure: output.spec, body: find(".figure-body", figure) });
      return shown("image/svg+xml", await blob.text());
    }
    default:
      return undefined;
  }
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
