/** Add to the record of an exercise, and read it. */

import { type Attempts, type Check, cellOf, type Work } from "./records";
import { compare } from "./sorting";
import { writtenIn } from "./versions";

/** From worst to best. */
export const STANDINGS = ["", "tried", "passed with solution", "passed"] as const;
export type Standing = (typeof STANDINGS)[number];

export function standing(attempts: Attempts | undefined): Standing {
  if (attempts?.passed) return attempts.sawSolution ? "passed with solution" : "passed";
  return attempts?.checks ? "tried" : "";
}

/** Return the record after one more Check, which was of `code`. */
export function withCheck(attempts: Attempts, check: Check, code: string): Attempts {
  const log = attempts.log ?? [];
  // The log stays in order even if another device's clock was ahead of this one's.
  const at = Math.max(check.at, (log.at(-1)?.at ?? 0) + 1);
  const mistakes = new Map(Object.entries(attempts.mistakes));
  if (check.mistake) mistakes.set(check.mistake, (mistakes.get(check.mistake) ?? 0) + 1);
  return {
    ...attempts,
    ...(check.result === "passed" && { passed: true, passedWith: code, passedAt: at }),
    checks: attempts.checks + 1,
    log: [...log, { ...check, at }],
    mistakes: Object.fromEntries(mistakes),
  };
}

/** Return the record after the worked solution is opened. That counts only before a pass. */
export function withSolutionSeen(attempts: Attempts, at: number): Attempts {
  return attempts.passed ? attempts : { solutionAt: at, ...attempts, sawSolution: true };
}

type ExerciseWork = Pick<Work, "attempts" | "edits">;

/** Return the code that passed, or else the latest that the reader wrote, if there is any. */
export function submittedCode({ attempts, edits }: ExerciseWork, id: string): string | undefined {
  const edit = edits[cellOf(id)];
  return attempts[id]?.passedWith ?? (edit && writtenIn(edit)[0]);
}

/** Order a lesson's picks: the one that the reader has got furthest with, then the oldest. */
export function rankedPicks(dates: Record<string, number>, work: ExerciseWork): string[] {
  const key = (id: string) => [
    -STANDINGS.indexOf(standing(work.attempts[id])),
    submittedCode(work, id) === undefined,
    dates[id] ?? 0,
    id,
  ];
  return Object.keys(dates).sort((a, b) => compare(key(a), key(b)));
}
