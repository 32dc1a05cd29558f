/** The records of a reader's work, as they are stored and as a progress file carries them. */

export interface Edit {
  code: string;
  /** The course's own code when the reader began, by which a new edition is noticed. */
  base: string;
  /** The code that a Reset or an import displaced. */
  undo?: string;
  at: number;
}

export interface Attempts {
  passed: boolean;
  /** The code that last passed. Format 1 does not have it. */
  passedWith?: string;
  checks: number;
  hints: number;
  sawSolution: boolean;
  /** How often each known mistake was made. */
  mistakes: Record<string, number>;
}

export interface Try {
  /** What was typed, or the ids of the choices with spaces between. */
  given: string;
  /** How it was judged at the time. Null for a prediction that has no right answer. */
  right: boolean | null;
}

export interface Answer {
  tries: Try[];
  sawAnswer: boolean;
  at: number;
}

export interface Records {
  /** By cell. */
  edits: Edit;
  /** By exercise. */
  attempts: Attempts;
  /** By lesson: the exercise that was picked for the practice path. */
  picks: string;
  /** By lesson and question. */
  answers: Answer;
}

export type Kind = keyof Records;

export const NO_ATTEMPTS: Attempts = {
  passed: false,
  checks: 0,
  hints: 0,
  sawSolution: false,
  mistakes: {},
};

const isText = (value: unknown) => typeof value === "string";
const isFlag = (value: unknown) => typeof value === "boolean";
const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const isValid: Record<Kind, (record: unknown) => boolean> = {
  edits: (r) => isObject(r) && [r.code, r.base, r.undo ?? ""].every(isText) && isCount(r.at),
  attempts: (r) =>
    isObject(r) &&
    [r.passed, r.sawSolution].every(isFlag) &&
    isText(r.passedWith ?? "") &&
    isObject(r.mistakes) &&
    [r.checks, r.hints, ...Object.values(r.mistakes)].every(isCount),
  picks: isText,
  answers: (r) =>
    isObject(r) &&
    isFlag(r.sawAnswer) &&
    isCount(r.at) &&
    Array.isArray(r.tries) &&
    r.tries.every((t) => isObject(t) && isText(t.given) && (t.right === null || isFlag(t.right))),
};
