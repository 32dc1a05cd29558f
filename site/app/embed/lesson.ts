/** What the Embed dialog and an embedded page both read from a lesson's HTML. */

import { findAll } from "../dom";

/** The examples whose code a reader can see. */
export function visibleExamples(): HTMLElement[] {
  return findAll("[data-cell]:not([data-exercise], .codeless)");
}

/** An exercise's title, or the nearest heading above an example. */
export function headingOf(cell: HTMLElement): HTMLElement {
  const isAbove = (heading: Node) =>
    heading.compareDocumentPosition(cell) & Node.DOCUMENT_POSITION_FOLLOWING;
  const headings = findAll("main :is(h1, h2, h3):not([data-exercise] *)");
  return cell.querySelector(":scope > h3") ?? (headings.findLast(isAbove) as HTMLElement);
}

/** The text of a heading. KaTeX writes each formula three times, and one is enough. */
export function textOf(heading: HTMLElement): string {
  const copy = heading.cloneNode(true) as HTMLElement;
  for (const repeat of findAll(".katex-mathml", copy)) repeat.remove();
  return copy.textContent?.trim() ?? "";
}
