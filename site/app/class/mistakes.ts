/** The mistakes that a class made in its exercises. */

import { element, withCode } from "../dom";
import { gettext, N_ } from "../language";
import type { Scope } from "./course";
import type { ExerciseMark, Row } from "./marks";
import { bar } from "./ranking";

/** Those of the grader's reasons that say more than that an answer was wrong. */
const REASONS = new Map([
  ["missing-function", N_("A function was missing.")],
  ["wrong-parameters", N_("A function had the wrong parameters.")],
  ["no-answer", N_("A function returned nothing.")],
  ["wrong-form", N_("The answer had the wrong type or length.")],
  ["wrong-sign", N_("The answer had the wrong sign.")],
  ["forbidden-call", N_("A library was used in place of the method.")],
]);

/** List each mistake with the number of students who made it at least once. */
export function mistakeItems(rows: Row[], { exercises }: Scope): HTMLElement[] {
  const made = exercises.flatMap((exercise, at) => {
    const counts = new Map<string, number>();
    for (const row of rows) {
      for (const message of mistakesIn(row.exercises[at] as ExerciseMark)) {
        counts.set(message, (counts.get(message) ?? 0) + 1);
      }
    }
    return [...counts].map(([message, count]) => ({ exercise, message, count }));
  });
  return made
    .sort((a, b) => b.count - a.count)
    .map(({ exercise: { url, title }, message, count }) => {
      const link = element("a", { href: url, target: "_blank" }, title);
      return bar(count, rows.length, link, " ", ...withCode(message));
    });
}

/** From the student's own record, and from grading their code again. */
function mistakesIn({ item, attempts, programs }: ExerciseMark): Set<string> {
  const isMade = (id: string) =>
    attempts?.mistakes[id] || programs.some(({ result }) => result?.mistake === id);
  const known = Object.entries(item.mistakes).flatMap(([id, message]) =>
    isMade(id) ? message : [],
  );
  const others = (attempts?.log ?? []).flatMap(({ error, reason = "" }) => {
    if (error) return gettext("The code raised `{error}`.", { error });
    const message = REASONS.get(reason);
    return message ? gettext(message) : [];
  });
  return new Set([...known, ...others]);
}
