/** The records of a reader's work, as they are stored and as a progress file carries them. */

export interface Edit {
  code: string;
  /** The course's own code when the reader began, by which a new edition is noticed. */
  base: string;
  /** The code that a Reset or an import displaced. */
  undo?: string;
  at: number;
}

export const RESULTS = ["passed", "failed", "error", "stopped"] as const;

/** One press of Check. None of its keys depends on the reader's language. */
export interface Check {
  at: number;
  result: (typeof RESULTS)[number];
  /** The id of the known mistake that the grader recognised. */
  mistake?: string;
  /** The grader's key for why it failed, such as wrong-sign. */
  reason?: string;
  /** The function that was at fault. */
  function?: string;
  /** The class of the exception that ended it, such as TypeError. */
  error?: string;
}

export interface Attempts {
  passed: boolean;
  /** The code that last passed. Format 1 does not have it. */
  passedWith?: string;
  /** When that code passed. Formats 1 and 2 have no dates. */
  passedAt?: number;
  /** How many there have been, counting those made before the log was kept. */
  checks: number;
  /** Oldest first. */
  log?: Check[];
  hints: number;
  /** The worked solution was opened, and there is no pass that was earned without it. */
  sawSolution: boolean;
  /** When it was first opened before a pass, on any device. */
  solutionAt?: number;
  /** How often each known mistake was made. */
  mistakes: Record<string, number>;
}

export interface Try {
  /** What was typed, or the ids of the choices with spaces between. */
  given: string;
  /** How it was judged at the time. Null for a prediction that has no right answer. */
  right: boolean | null;
  /** When it was given. Format 2 has no date, so a merge puts the try's position here. */
  at?: number;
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
  renamedAt?: number;
}

/** Where a cell stands in its notebook. */
export interface Place {
  kind: Source["kind"];
  order: number;
  isDeleted: boolean;
  at: number;
}

export interface Student {
  name: string;
  /** The student number, as it was typed. */
  number: string;
  /** A random id from each browser that has exported this student's work. */
  ids: string[];
}

/** The most cells that a notebook from a file or a link may have. */
export const MOST_CELLS = 1000;

export interface Records {
  /** By notebook of the playground. */
  notebooks: StoredNotebook;
  /** By cell of such a notebook, if it has been added, moved or deleted. */
  places: Place;
  /** By cell. */
  edits: Edit;
  /** By cell: code of the reader's that Resets and imports have displaced from its edit. */
  versions: string[];
  /** By exercise. */
  attempts: Attempts;
  /** By lesson: the exercise that was picked for the practice path. */
  picks: string;
  /** By lesson: when each exercise was picked, on any of the reader's devices. */
  pickDates: Record<string, number>;
  /** By lesson and question. */
  answers: Answer;
  /** There is only one, and it is not a part of the work. */
  student: Student;
}

export type Kind = keyof Records;

export const WORK_KINDS = [
  "edits",
  "versions",
  "attempts",
  "picks",
  "pickDates",
  "answers",
  "notebooks",
  "places",
] as const;

/** All of a reader's work: the records of each kind, by id. */
export type Work = { [K in (typeof WORK_KINDS)[number]]: Record<string, Records[K]> };

export function emptyWork(): Work {
  return Object.fromEntries(WORK_KINDS.map((kind) => [kind, {}])) as Work;
}

/** Return the id of an exercise's cell, which its edit is saved under. */
export function cellOf(exercise: string): string {
  return `exercise:${exercise}`;
}

export function randomId(): string {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
}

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
const isListOf = (value: unknown, isItem: (item: unknown) => boolean) =>
  Array.isArray(value) && value.every(isItem);

/** Whether this is a count of milliseconds that a Date can hold. */
export function isDate(value: unknown): value is number {
  return isCount(value) && !Number.isNaN(new Date(value as number).getTime());
}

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

const isCheck = (r: unknown) =>
  isObject(r) &&
  isDate(r.at) &&
  RESULTS.includes(r.result as Check["result"]) &&
  [r.mistake ?? "", r.reason ?? "", r.function ?? "", r.error ?? ""].every(isText);
const isTry = (r: unknown) =>
  isObject(r) && isText(r.given) && (r.right === null || isFlag(r.right)) && isDate(r.at ?? 0);

export const isValid: Record<Kind, (record: unknown) => boolean> = {
  notebooks: (r) => isObject(r) && [r.at, r.renamedAt ?? 0].every(isDate) && isContents(r),
  places: (r) =>
    isObject(r) &&
    isKind(r.kind) &&
    Number.isFinite(r.order) &&
    isFlag(r.isDeleted) &&
    isDate(r.at),
  edits: (r) => isObject(r) && [r.code, r.base, r.undo ?? ""].every(isText) && isDate(r.at),
  attempts: (r) =>
    isObject(r) &&
    [r.passed, r.sawSolution].every(isFlag) &&
    (r.passedWith === undefined || isText(r.passedWith)) &&
    [r.passedAt ?? 0, r.solutionAt ?? 0].every(isDate) &&
    isListOf(r.log ?? [], isCheck) &&
    isObject(r.mistakes) &&
    [r.checks, r.hints, ...Object.values(r.mistakes)].every(isCount),
  versions: (r) => isListOf(r, isText),
  picks: isText,
  pickDates: (r) => isMapOf(r, isDate),
  answers: (r) => isObject(r) && isFlag(r.sawAnswer) && isDate(r.at) && isListOf(r.tries, isTry),
  student: (r) => isObject(r) && [r.name, r.number].every(isText) && isListOf(r.ids, isText),
};
