/** What the progress page and an assignment's page both show: ticks, counts and due dates. */

import { find, findAll } from "../dom";
import { formatDate, gettext } from "../language";
import { catalogue, type Listed } from "../questions/catalogue";
import { isSettled, outcome } from "../questions/judge";
import type { Assignment } from "../saved/assignments";
import * as store from "../saved/store";

export function isPassed(exercise: string): boolean {
  return Boolean(store.get("attempts", exercise)?.passed);
}

export function isAnswered(question: Listed): boolean {
  return isSettled(outcome(question, store.get("answers", question.id)));
}

export function progressIn({ exercises, questions }: Assignment) {
  const asked = catalogue().filter(({ id }) => questions.includes(id));
  const done = exercises.filter(isPassed).length + asked.filter(isAnswered).length;
  const total = exercises.length + asked.length;
  return { done, total, text: gettext("{done} of {total} done", { done, total }) };
}

export function setTick(item: HTMLElement, isDone: boolean, label = gettext("Done:")): void {
  item.toggleAttribute("data-passed", isDone);
  find(".tick", item).setAttribute("aria-label", isDone ? label : gettext("To do:"));
}

/** Put each due date in the reader's language and time zone. */
export function showDueDates(): void {
  for (const line of findAll("[data-due]")) {
    const due = new Date(line.dataset.due ?? "");
    const date = formatDate(due, { dateStyle: "full", timeStyle: "short" });
    line.textContent = gettext("Due {date}", { date });
  }
}
