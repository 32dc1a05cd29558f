/** The records of a reader's work, as they are stored and as a progress file carries them. */

export const VERSION = 1;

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
  checks: number;
  hints: number;
  sawSolution: boolean;
  /** How often each known mistake was made. */
  mistakes: Record<string, number>;
}

export interface Records {
  /** By cell. */
  edits: Edit;
  /** By exercise. */
  attempts: Attempts;
  /** By lesson: the exercise that was picked for the practice path. */
  picks: string;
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
const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const isValid: Record<Kind, (record: unknown) => boolean> = {
  edits: (r) => isObject(r) && [r.code, r.base, r.undo ?? ""].every(isText) && isCount(r.at),
  attempts: (r) =>
    isObject(r) &&
    [r.passed, r.sawSolution].every((flag) => typeof flag === "boolean") &&
    isObject(r.mistakes) &&
    [r.checks, r.hints, ...Object.values(r.mistakes)].every(isCount),
  picks: isText,
};
