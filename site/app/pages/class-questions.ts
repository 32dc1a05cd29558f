/** The part of the class view that is about questions. */

import { element, find, withCode } from "../dom";
import { catalogue, type Listed } from "../questions/catalogue";
import { hasChoices, isRight, isSettled, judge, type Outcome, outcome } from "../questions/judge";
import type { Progress } from "../saved/progress-file";

const MOST_ANSWERS_LISTED = 5;

const isGood = (result: Outcome) => result.startsWith("right");
const titleOf = ({ lesson, number }: Listed) => `${lesson}, question ${number}`;

/** Return a heading row and a row for each student: two counts, then each question's outcome. */
export function questionColumns(students: Progress[]): string[][] {
  const questions = catalogue();
  if (!questions.length) return [];
  return [
    ["Questions done", "Right first time", ...questions.map(titleOf)],
    ...students.map(({ answers }) => {
      const results = questions.map((question) => outcome(question, answers[question.id]));
      const first = results.filter((result) => result === "right first time");
      return [String(results.filter(isSettled).length), String(first.length), ...results];
    }),
  ];
}

/** List the questions that were answered, with those that most often went wrong at the top. */
export function showQuestions(students: Progress[]): void {
  if (!document.getElementById("questions")) return;
  const items = catalogue().flatMap((question) => {
    const answers = students.flatMap(({ answers }) => answers[question.id] ?? []);
    const firsts = answers.flatMap(({ tries }) => tries[0] ?? []);
    const wrong = firsts.filter((first) => isRight(question, first) === false).length;
    const results = answers.map((answer) => outcome(question, answer));
    const counts = [`${firsts.length} of ${students.length} answered`];
    if (question.options.some(({ right }) => right)) {
      counts.push(`${firsts.length - wrong} right first time`);
      if (!question.predicts) counts.push(`${results.filter(isGood).length} right in the end`);
    }
    const item = element(
      "li",
      {},
      element("a", { href: question.url }, titleOf(question)),
      element("strong", {}, ` ${counts.join(", ")}.`),
      element("p", {}, ...withCode(question.prompt)),
      firstAnswers(
        question,
        firsts.map(({ given }) => given),
      ),
    );
    return firsts.length ? [{ item, wrong }] : [];
  });
  items.sort((a, b) => b.wrong - a.wrong);
  find("#questions").replaceChildren(...items.map(({ item }) => item));
}

function firstAnswers(question: Listed, answers: string[]): HTMLElement {
  const counts = new Map<string, number>();
  for (const given of answers) {
    const words = described(question, given);
    counts.set(words, (counts.get(words) ?? 0) + 1);
  }
  const lines = [...counts].sort((a, b) => b[1] - a[1]);
  const rest = lines.splice(MOST_ANSWERS_LISTED).reduce((sum, [, count]) => sum + count, 0);
  if (rest) lines.push(["other answers", rest]);
  const items = lines.map(([words, count]) => element("li", {}, `${count} × `, ...withCode(words)));
  return element("ul", { "aria-label": "First answers" }, ...items);
}

function described(question: Listed, given: string): string {
  const { matched = [], right } = judge(question, given) ?? {};
  const labels = matched.map(({ id, written }) => written ?? question.labels[id]);
  const other = hasChoices(question) ? "a choice that has been reworded since" : given;
  return `${labels.join(" + ") || other}${right ? " ✓" : ""}`;
}
