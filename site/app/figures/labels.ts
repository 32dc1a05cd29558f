/**
 * Labels that hold formulas. Python sends each formula as START, its TeX and END, and formulas.ts
 * adds what it says in words, for the places where only text will do.
 */

import type { Figure } from "./spec";

export const [START, WORDS, END] = ["\u0002", "\u0001", "\u0003"];
export const FORMULA = new RegExp(`${START}([^${WORDS}${END}]*)${WORDS}?([^${END}]*)${END}`, "g");

/** A label with its formulas in words. */
export function plain(label: string): string {
  return label.includes(START) ? label.replace(FORMULA, "$2") : label;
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
