/**
 * The text of labels: their formulas, direction and width. Python sends each formula as START, its
 * TeX and END, and formulas.ts adds a plain version, for the places where only text will do.
 */

import type { Figure } from "./spec";

export const [START, PLAIN, END] = ["\u0002", "\u0001", "\u0003"];
export const FORMULA = new RegExp(`${START}([^${PLAIN}${END}]*)${PLAIN}?([^${END}]*)${END}`, "g");

/** A label with its formulas as plain text. */
export function plain(label: string): string {
  return label.includes(START) ? label.replace(FORMULA, "$2") : label;
}

const RIGHT_TO_LEFT =
  /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** Whether the first letter of a label, outside its formulas, is of a right-to-left script. */
export function isRightToLeft(label: string): boolean {
  return RIGHT_TO_LEFT.test(label.replace(FORMULA, ""));
}

/** A line for SVG text, which has no dir="auto". Unicode's isolates give it its own direction. */
export function isolated(line: string): string {
  // The right-to-left mark keeps a final space on the left.
  return isRightToLeft(line) ? `\u2067${line}\u200f\u2069` : line;
}

/** Chinese, Japanese and Korean characters, and emoji, which are one em wide in any font. */
const FULL_WIDTH = /[\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\u{3ffff}]/u;
const NO_WIDTH = /[\p{Mn}\p{Cf}]/u;

function emsOf(letter: string, squeeze: number): number {
  if (letter > "~" && NO_WIDTH.test(letter)) return 0;
  if (letter > "~" && FULL_WIDTH.test(letter)) return 1;
  if ("mwMW%".includes(letter)) return squeeze;
  return squeeze * (" .,:;'|iljtfr()".includes(letter) ? 0.36 : 0.64);
}

/**
 * A generous estimate of the width of text, which cannot be measured at build time. A `squeeze`
 * below 1 makes it less generous to the letters whose width depends on the font.
 */
export function textWidth(text: string, size = 12, squeeze = 1): number {
  let widest = 0;
  for (const line of plain(text).split("\n")) {
    let ems = 0;
    for (const letter of line) ems += emsOf(letter, squeeze);
    widest = Math.max(widest, ems);
  }
  return widest * size;
}

/** A label that is at most `width` pixels wide, with an ellipsis if it had to be cut. */
export function truncated(label: string, width: number): string {
  if (textWidth(label) <= width) return label;
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(plain(label))) {
    if (textWidth(`${kept}${segment}…`) > width) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** A copy of a figure with each of its labels, and each sentence of its summary, changed. */
export function mapLabels(figure: Figure, change: (label: string) => string): Figure {
  const labelled = <T extends { label: string }>(part: T) => ({
    ...part,
    label: change(part.label),
  });
  const panels = figure.panels.map((panel) => {
    const [x, y] = [panel.x, panel.y].map((axis) => ({
      ...labelled(axis),
      names: axis.names?.map(change) ?? null,
    }));
    return {
      ...panel,
      x: x ?? panel.x,
      y: y ?? panel.y,
      title: change(panel.title),
      legendTitle: change(panel.legendTitle),
      colorbar: panel.colorbar && labelled(panel.colorbar),
      marks: panel.marks.map((mark) =>
        mark.kind === "text" ? { ...labelled(mark), text: change(mark.text) } : labelled(mark),
      ),
      summary: panel.summary.map((sentence) => plain(change(sentence))),
    };
  });
  return { ...figure, title: change(figure.title), panels };
}

export function hasFormulas(figure: Figure): boolean {
  let found = false;
  mapLabels(figure, (label) => {
    found ||= label.includes(START);
    return label;
  });
  return found;
}
