/** Set what each student's files claim beside what has been verified on this device. */

import { gettext, N_ } from "../language";
import { judge, type Outcome, outcome } from "../questions/judge";
import { type Attempts, cellOf, type Try } from "../saved/records";
import { writtenIn } from "../saved/versions";
import type { Exercise, Question, Scope } from "./course";
import type { Student } from "./students";

export const STATUSES = {
  verified: { symbol: "✓", label: N_("verified") },
  claimed: { symbol: "○", label: N_("claimed, not yet verified") },
  refuted: { symbol: "✗", label: N_("claimed, but does not pass") },
  review: { symbol: "?", label: N_("needs your review") },
  tried: { symbol: "–", label: N_("tried") },
};

/** It is "" for what has not been tried. */
export type Status = keyof typeof STATUSES | "";

export function labelOf(status: Status): string {
  return status && gettext(STATUSES[status].label);
}

export interface Result {
  verdict: "passed" | "failed" | "review";
  message: string;
  /** The known mistake that was recognised. */
  mistake?: string;
  /** The time limit in seconds, if that is what ended the run. */
  timedOut?: number;
}

/** Code that was handed in for an exercise. Students who handed in the same code share one. */
export interface Program {
  exercise: string;
  code: string;
  result?: Result;
}

const programs = new Map<string, Program>();

/** Forget the results of runs that were ended by a shorter time limit than this. */
export function allowTime(seconds: number): void {
  for (const program of programs.values()) {
    if ((program.result?.timedOut ?? seconds) < seconds) program.result = undefined;
  }
}

export class ExerciseMark {
  readonly attempts: Attempts | undefined;
  readonly isClaimed: boolean;
  /** From each file, the code that is said to have passed and the latest. One must pass. */
  readonly programs: Program[];

  constructor(
    readonly item: Exercise,
    { work, files }: Student,
  ) {
    this.attempts = work.attempts[item.id];
    this.isClaimed = Boolean(this.attempts?.passed);
    const codes = files.flatMap(({ progress: { attempts, edits } }) => {
      const { passed, passedWith } = attempts[item.id] ?? {};
      const edit = edits[cellOf(item.id)];
      const written = edit ? writtenIn(edit) : [];
      if (passedWith !== undefined) return [passedWith, ...written.slice(0, 1)];
      // Format 1 does not say which code passed.
      return passed ? written : written.slice(0, 1);
    });
    this.programs = [...new Set(codes)].map((code) => {
      const key = `${item.id}\n${code}`;
      if (!programs.has(key)) programs.set(key, { exercise: item.id, code });
      return programs.get(key) as Program;
    });
  }

  /** The program to grade next, unless the mark is final. */
  get pending(): Program | undefined {
    return this.withVerdict("passed") ? undefined : this.programs.find(({ result }) => !result);
  }

  /** The program that decides the mark. */
  get best(): Program | undefined {
    return this.withVerdict("passed") ?? this.withVerdict("review") ?? this.programs[0];
  }

  get status(): Status {
    if (this.withVerdict("passed")) return "verified";
    if (this.withVerdict("review")) return "review";
    if (this.isClaimed) return this.pending ? "claimed" : "refuted";
    return this.programs.length || this.attempts?.checks ? "tried" : "";
  }

  private withVerdict(verdict: Result["verdict"]): Program | undefined {
    return this.programs.find(({ result }) => result?.verdict === verdict);
  }
}

/** A question needs no Python, so it is graded by the course's key as soon as a file is read. */
export class QuestionMark {
  readonly tries: Try[];
  readonly outcome: Outcome;
  readonly isClaimed: boolean;
  readonly status: Status;

  constructor(
    readonly item: Question,
    { work }: Student,
  ) {
    const answer = work.answers[item.id];
    this.tries = (answer?.tries ?? []).map(({ given }) => {
      const judgement = judge(item, given);
      return { given, right: judgement ? judgement.right : false };
    });
    this.outcome = outcome(item, answer && { ...answer, tries: this.tries });
    // A prediction earns its point by being made.
    this.isClaimed = item.predicts
      ? this.tries.length > 0
      : Boolean(answer?.tries.some(({ right }) => right) && !answer.sawAnswer);
    if (["right first time", "right", "predicted"].includes(this.outcome)) this.status = "verified";
    else if (this.isClaimed) this.status = "refuted";
    else this.status = this.outcome ? "tried" : "";
  }
}

export type Mark = ExerciseMark | QuestionMark;

/** One student's marks for a scope, in its order. */
export class Row {
  readonly exercises: ExerciseMark[];
  readonly questions: QuestionMark[];

  constructor(
    readonly student: Student,
    scope: Scope,
  ) {
    this.exercises = scope.exercises.map((item) => new ExerciseMark(item, student));
    this.questions = scope.questions.map((item) => new QuestionMark(item, student));
  }

  get marks(): Mark[] {
    return [...this.exercises, ...this.questions];
  }

  /** A point for each verified answer. There is no total while any answer is ungraded. */
  get total(): number | undefined {
    return this.exercises.some(({ pending }) => pending)
      ? undefined
      : count(this.marks, "verified");
  }
}

export function count(marks: Mark[], status: Status): number {
  return marks.filter((mark) => mark.status === status).length;
}

export function countClaimed(marks: Mark[]): number {
  return marks.filter(({ isClaimed }) => isClaimed).length;
}
