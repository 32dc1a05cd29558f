/** A figure's numbers as CSV: a row for each point, bar or cell. */

import { textCell } from "../spreadsheet";
import { cellCentre } from "./probe";
import { type Axis, at, type Figure, type Mark } from "./spec";

/** x, y, the far x, the far y and the value, as far as a mark has them. */
type Row = (number | undefined)[];

const BATCH = 20_000;

function rowsOf(mark: Mark): { count: number; row: (i: number) => Row } {
  if (mark.kind === "text") return { count: 0, row: () => [] };
  const { x, y } = mark;
  const none = undefined;
  switch (mark.kind) {
    case "line":
    case "points":
      return { count: x.length, row: (i) => [x[i], y[i], none, none, mark.values?.[i]] };
    case "band":
      return { count: x.length, row: (i) => [x[i], y[i], none, mark.y2[i]] };
    case "contour":
      return {
        count: mark.values.length,
        row: (k) => [x[k % x.length], y[Math.floor(k / x.length)], none, none, mark.values[k]],
      };
    case "image":
      return {
        count: mark.values.length,
        row: (k) => [...cellCentre(mark, k), none, none, mark.values[k]],
      };
    default:
      return { count: x.length, row: (i) => betweenRow(mark, i) };
  }
}

function betweenRow(mark: Mark & { kind: "bars" | "segments" }, i: number): Row {
  const { x, y, x2, y2, across } = mark;
  if (across === "x") return [undefined, y[i], undefined, y2[i]];
  if (across === "y") return [x[i], undefined, x2[i]];
  if (mark.kind === "segments") return [x[i], y[i], x2[i], y2[i]];
  const { centres, lengths, horizontal } = mark;
  if (centres) return horizontal ? [lengths?.[i], centres[i]] : [centres[i], lengths?.[i]];
  return horizontal
    ? [at(x2, i) - at(x, i), y[i], undefined, y2[i]]
    : [x[i], at(y2, i) - at(y, i), x2[i]];
}

function writer({ ticks, names }: Pick<Axis, "ticks" | "names">) {
  const named = new Map(names?.map((name, i) => [ticks?.[i], textCell(name)]));
  return (value: number | undefined) =>
    named.get(value) || (value === undefined || Number.isNaN(value) ? "" : String(value));
}

export async function toCsv({ panels }: Figure): Promise<Blob> {
  const firstRows = panels.flatMap((panel) => panel.marks.map((mark) => rowsOf(mark).row(0)));
  const used = [0, 1, 2, 3, 4].filter(
    (k) => k < 2 || firstRows.some((row) => row[k] !== undefined),
  );
  const [x, y] = (["x", "y"] as const).map((k) => {
    const labels = new Set(panels.map((panel) => panel[k].label));
    return (labels.size === 1 && [...labels][0]) || k;
  });
  const names = [x, y, `${x} (to)`, `${y} (to)`, "value"];
  const several = panels.length > 1;
  const header = [...(several ? ["panel"] : []), "series", ...used.map((k) => names[k] ?? "")];
  // The byte order mark tells Excel that the text is UTF-8.
  const parts: BlobPart[] = [`\ufeff${header.map(textCell).join()}\r\n`];
  let lines = "";
  let written = 0;
  for (const [p, panel] of panels.entries()) {
    const [onX, onY, plain] = [panel.x, panel.y, { ticks: null, names: null }].map(writer);
    const writers = [onX, onY, onX, onY, plain];
    for (const [m, mark] of panel.marks.entries()) {
      const series = textCell(mark.label || `${mark.kind} ${m + 1}`);
      const start = several ? `${textCell(panel.title || String(p + 1))},${series}` : series;
      const { count, row } = rowsOf(mark);
      for (let i = 0; i < count; i++) {
        const values = row(i);
        lines += `${start},${used.map((k) => writers[k]?.(values[k])).join()}\r\n`;
        if (++written % BATCH) continue;
        parts.push(new Blob([lines]));
        lines = "";
        await new Promise((resume) => setTimeout(resume));
      }
    }
  }
  return new Blob([...parts, lines], { type: "text/csv" });
}
