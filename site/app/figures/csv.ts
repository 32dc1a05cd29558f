/** A figure's numbers as CSV: a row for each point, bar or cell. */

import { gettext, pgettext } from "../language";
import { textCell } from "../spreadsheet";
import { namedStatistics } from "./boxplot";
import { formatDate } from "./dates";
import { cellCentre } from "./probe";
import { type Axis, at, type Figure, type Mark, type Panel } from "./spec";

/** x, y, the far x, the far y and the value, as far as a mark has them. */
type Row = (number | undefined)[];

const BATCH = 20_000;

/** `names`, if there, says what each row is within its series. */
function rowsOf(mark: Mark): { count: number; row: (i: number) => Row; names?: string[] } {
  if (mark.kind === "text" || mark.boxPart === "line") return { count: 0, row: () => [] };
  if (mark.box) {
    const { at: place, horizontal } = mark.box;
    const statistics = namedStatistics(mark.box);
    const values = statistics.map(([, value]) => value);
    const row = (i: number) => (horizontal ? [values[i], place] : [place, values[i]]);
    return { count: values.length, row, names: statistics.map(([name]) => name) };
  }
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

function writer({ ticks, names, dates }: Pick<Axis, "ticks" | "names" | "dates">) {
  const write = dates ? formatDate : String;
  const named = new Map(names?.map((name, i) => [ticks?.[i], textCell(name)]));
  return (value: number | undefined) =>
    named.get(value) || (value === undefined || Number.isNaN(value) ? "" : write(value));
}

/** Return the headings of the five parts of a row, in one panel. */
function headings({ x, y, colorbar }: Panel): string[] {
  const across = x.label || "x";
  const up = y.label === across ? `${across} (y)` : y.label || "y";
  const value = colorbar?.label || gettext("value");
  const last = [across, up].includes(value) ? gettext("{name} (colour)", { name: value }) : value;
  const end = (name: string) => pgettext("the far end of a bar", "{name} (to)", { name });
  return [across, up, end(across), end(up), last];
}

function kindName(kind: Exclude<Mark["kind"], "text">): string {
  return {
    line: pgettext("kind of mark", "line"),
    points: pgettext("kind of mark", "points"),
    band: pgettext("kind of mark", "band"),
    segments: pgettext("kind of mark", "segments"),
    bars: pgettext("kind of mark", "bars"),
    contour: pgettext("kind of mark", "contour"),
    image: pgettext("kind of mark", "image"),
  }[kind];
}

/** Return a name for each mark: its label, or else what the figure says of it. */
function seriesNames({ marks, title, x, y, colorbar }: Panel, figureTitle: string): string[] {
  // Error bars and stalks come just after the mark that they belong to.
  const isPart = (mark: Mark) => mark.kind === "segments" && mark.nameable === false;
  const unnamed = marks.filter(
    (mark) => !mark.label && mark.kind !== "text" && !isPart(mark) && !mark.box && !mark.boxPart,
  );
  let [owner, count] = ["", 0];
  return marks.map((mark) => {
    if (isPart(mark)) return pgettext("error bars", "{name} (bars)", { name: owner });
    if (mark.boxPart) return gettext("{name} (outlier)", { name: owner });
    if (mark.kind === "text") return "";
    if (mark.box) {
      const measure = mark.box.horizontal ? x.label : y.label;
      owner = mark.label || measure || title || figureTitle || pgettext("kind of mark", "box");
      return owner;
    }
    const isField = mark.kind === "contour" || mark.kind === "image";
    const measure = "horizontal" in mark && mark.horizontal ? x.label : y.label;
    const subject = (isField ? colorbar?.label : measure) || title || figureTitle;
    const which = `${kindName(mark.kind)} ${mark.label ? "" : ++count}`;
    owner =
      mark.label || (!subject ? which : unnamed.length > 1 ? `${subject} (${which})` : subject);
    return owner;
  });
}

/** Each axis's name is a column, which panels share where they use the same name. */
export async function toCsv({ panels, title }: Figure): Promise<Blob> {
  const used = panels.flatMap((panel) => {
    const firstRows = panel.marks.map((mark) => rowsOf(mark).row(0));
    const isUsed = (k: number) => k < 2 || firstRows.some((row) => row[k] !== undefined);
    return firstRows.length ? headings(panel).filter((_, k) => isUsed(k)) : [];
  });
  const columns = [...new Set(used)];
  const several = panels.length > 1;
  const header = [
    ...(several ? [pgettext("column heading", "panel")] : []),
    pgettext("column heading", "series"),
    ...columns,
  ];
  // The byte order mark tells Excel that the text is UTF-8.
  const parts: BlobPart[] = [`\ufeff${header.map((text) => textCell(text)).join()}\r\n`];
  let lines = "";
  let written = 0;
  for (const [p, panel] of panels.entries()) {
    const [onX, onY, plain] = [panel.x, panel.y, { ticks: null, names: null }].map(writer);
    const writers = [onX, onY, onX, onY, plain];
    const places = columns.map((name) => headings(panel).indexOf(name));
    const names = seriesNames(panel, title);
    for (const [m, mark] of panel.marks.entries()) {
      const { count, row, names: rowNames } = rowsOf(mark);
      const where = several ? `${textCell(panel.title || String(p + 1))},` : "";
      const series = textCell(names[m] ?? "");
      for (let i = 0; i < count; i++) {
        const start = where + (rowNames ? textCell(`${names[m]} (${rowNames[i]})`) : series);
        const values = row(i);
        lines += `${start},${places.map((k) => writers[k]?.(values[k])).join()}\r\n`;
        if (++written % BATCH) continue;
        parts.push(new Blob([lines]));
        lines = "";
        await new Promise((resume) => setTimeout(resume));
      }
    }
  }
  return new Blob([...parts, lines], { type: "text/csv" });
}
