/** The course's assignments, which every page lists in its table of contents. */

import { element, findAll } from "../dom";
import type { Assignment } from "../saved/assignments";

let listed: Assignment[] | undefined;

export function assignments(): Assignment[] {
  listed ??= findAll("#contents [data-assignment]").map((link) => ({
    ...JSON.parse(link.dataset.assignment ?? ""),
    url: link.getAttribute("href"),
  }));
  return listed;
}

/** Add to the label of an exercise or a question a link to each assignment that it is in. */
export function linkToAssignments(box: Element, kind: "exercises" | "questions", id: string): void {
  for (const { title, url } of assignments().filter((each) => each[kind].includes(id))) {
    box.querySelector(".kicker")?.append(" · ", element("a", { href: url }, title));
  }
}
