/** An assignment: a set of exercises and questions that is handed in as one file. */

import { cellOf, emptyWork, type Work } from "./records";

/** As likelab/pages/assignments.py describes it to a page. */
export interface Assignment {
  id: string;
  title: string;
  url: string;
  /** A date and time as ISO 8601, or "". Without an offset it is in the reader's time zone. */
  due: string;
  exercises: string[];
  questions: string[];
}

/** Return the part of `work` that belongs to an assignment. */
export function workFor({ exercises, questions }: Assignment, work: Work): Work {
  const only = <T>(records: Record<string, T>, ids: string[]) =>
    Object.fromEntries(Object.entries(records).filter(([id]) => ids.includes(id)));
  return {
    ...emptyWork(),
    edits: only(work.edits, exercises.map(cellOf)),
    versions: only(work.versions, exercises.map(cellOf)),
    attempts: only(work.attempts, exercises),
    answers: only(work.answers, questions),
  };
}
