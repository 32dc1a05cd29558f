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

/** A cell of a notebook, before any edit. The last two are as a Jupyter notebook has them. */
export interface Source {
  kind: "code" | "markdown" | "raw";
  text: string;
  metadata?: Record<string, unknown>;
  attachments?: Record<string, Record<string, string>>;
}

/** A notebook, as a file or a link brings it. */
export interface Contents {
  name: string;
  cells: Source[];
  /** These two are settings of each cell's program. */
  folder?: string;
  isNotebook?: boolean;
  metadata?: Record<string, unknown>;
}

export interface StoredNotebook extends Contents {
  /** When it was last opened. */
  at: number;
}

/** Where a cell stands in its notebook. */
export interface Place {
  kind: Source["kind"];
  order: number;
  isDeleted: boolean;
  at: number;
}

/** In a notebook that a file or a link brings. */
export const MOST_CELLS = 1000;

export interface Records {
  /** By notebook of the playground. */
  notebooks: StoredNotebook;
  /** By cell of such a notebook, if it has been added, moved or deleted. */
  places: Place;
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

const isKind = (value: unknown) => ["code", "markdown", "raw"].includes(value as string);
const isMapOf = (value: unknown, isItem: (item: unknown) => boolean) =>
  isObject(value) && Object.values(value).every(isItem);
const isSource = (r: unknown) =>
  isObject(r) &&
  isKind(r.kind) &&
  isText(r.text) &&
  (r.metadata === undefined || isObject(r.metadata)) &&
  (r.attachments === undefined || isMapOf(r.attachments, (forms) => isMapOf(forms, isText)));

/** Whether this is a path that stays within the course's files. */
export function isFolder(value: unknown): value is string {
  return typeof value === "string" && !/^\/|(^|\/)\.\.(\/|$)|[\\:\p{Cc}]/u.test(value);
}

export function isContents(r: unknown): r is Contents {
  return (
    isObject(r) &&
    isText(r.name) &&
    (r.folder === undefined || isFolder(r.folder)) &&
    isFlag(r.isNotebook ?? false) &&
    isObject(r.metadata ?? {}) &&
    Array.isArray(r.cells) &&
    r.cells.every(isSource)
  );
}

export const isValid: Record<Kind, (record: unknown) => boolean> = {
  notebooks: (r) => isObject(r) && isCount(r.at) && isContents(r),
  places: (r) =>
    isObject(r) &&
    isKind(r.kind) &&
    Number.isFinite(r.order) &&
    isFlag(r.isDeleted) &&
    isCount(r.at),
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
