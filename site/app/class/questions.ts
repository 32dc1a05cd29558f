/** How the class answered each question. */

import { element, withCode } from "../dom";
import { gettext } from "../language";
import { hasChoices, judge } from "../questions/judge";
import type { Question, Scope } from "./course";
import { count, type QuestionMark, type Row } from "./marks";
import { bar } from "./ranking";

const MOST_ANSWERS_LISTED = 5;

/** List the questions that were answered, with those that most often went wrong first. */
export function questionItems(rows: Row[], { questions }: Scope): HTMLElement[] {
  return questions
    .map((question, at) => {
      const marks = rows
        .map((row) => row.questions[at] as QuestionMark)
        .filter(({ status }) => status);
      return {
        question,
        marks,
        wrong: marks.filter(({ tries }) => tries[0]?.right === false).length,
      };
    })
    .filter(({ marks }) => marks.length)
    .sort((a, b) => b.wrong - a.wrong)
    .map(({ question, marks, wrong }) => {
      const values = {
        answered: marks.length,
        total: rows.length,
        first: marks.length - wrong,
        right: count(marks, "verified"),
      };
      return element(
        "li",
        {},
        element("a", { href: question.url, target: "_blank" }, question.title),
        element("p", {}, ...withCode(question.prompt)),
        element("p", { class: "aside" }, tally(question, values)),
        firstAnswers(question, marks),
      );
    });
}

function tally({ options, predicts }: Question, values: Record<string, number>): string {
  if (!options.some(({ right }) => right))
    return gettext("{answered} of {total} answered.", values);
  return predicts
    ? gettext("{answered} of {total} answered, {first} right first time.", values)
    : gettext(
        "{answered} of {total} answered, {first} right first time, {right} right in the end.",
        values,
      );
}

function firstAnswers(question: Question, marks: QuestionMark[]): HTMLElement {
  const counts = new Map<string, number>();
  for (const { tries } of marks) {
    const words = described(question, tries[0]?.given ?? "");
    counts.set(words, (counts.get(words) ?? 0) + 1);
  }
  const lines = [...counts].sort((a, b) => b[1] - a[1]);
  const rest = lines.splice(MOST_ANSWERS_LISTED).reduce((sum, [, times]) => sum + times, 0);
  if (rest) lines.push([gettext("other answers"), rest]);
  const items = lines.map(([words, times]) => bar(times, marks.length, ...withCode(words)));
  return element("ul", { "aria-label": gettext("First answers") }, ...items);
}

/** Return an answer in words, with a tick if it is right. */
export function described(question: Question, given: string): string {
  const { matched = [], right } = judge(question, given) ?? {};
  const labels = matched.map(({ id, written }) => written ?? question.labels[id]);
  const other = hasChoices(question) ? gettext("a choice that has been reworded since") : given;
  return `${labels.join(" + ") || other}${right ? " ✓" : ""}`;
}
