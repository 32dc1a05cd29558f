/** Judge an answer. A lesson, the progress page and the class view all do it here. */

import type { Answer, Try } from "../saved/records";
import { readings } from "./numbers";

/** A choice, or a number that the author expects. */
export interface Option {
  id: string;
  right: boolean;
  ends?: [number, number];
  written?: string;
}

export interface Key {
  kind: "one" | "several" | "number" | "text";
  predicts: boolean;
  options: Option[];
}

export interface Judgement {
  /** Null for a prediction that has no right answer. */
  right: boolean | null;
  /** The options that the answer amounts to. */
  matched: Option[];
}

export type Outcome = "" | "right first time" | "right" | "shown" | "tried" | "predicted";

export function hasChoices({ kind }: Key): boolean {
  return kind === "one" || kind === "several";
}

/** `given` is what was typed, or the choices' ids with spaces between. It may be no answer at all. */
export function judge(key: Key, given: string): Judgement | undefined {
  if (!given.trim()) return undefined;
  if (key.kind === "number") return judgeNumber(key.options, given);
  if (key.kind === "text") return { right: null, matched: [] };
  const ids = given.split(" ");
  const matched = key.options.filter(({ id }) => ids.includes(id));
  if (matched.length < ids.length) return undefined;
  const right = key.options.every((option) => option.right === matched.includes(option));
  return { right: key.options.some((option) => option.right) ? right : null, matched };
}

function judgeNumber(options: Option[], given: string): Judgement | undefined {
  const values = readings(given);
  if (!values.length) return undefined;
  // Where the answer is a percentage, 25 will do for 25%.
  if (options[0]?.written?.endsWith("%")) values.push(...readings(`${given}%`));
  const found = options.find(
    ({ ends }) => ends && values.some((value) => ends[0] <= value && value <= ends[1]),
  );
  return { right: found?.right ?? false, matched: found ? [found] : [] };
}

/** A try is judged by this edition's key, unless its choices have been reworded since. */
export function isRight(key: Key, { given, right }: Try): boolean | null {
  const now = judge(key, given);
  return now ? now.right : right;
}

export function outcome(key: Key, answer: Answer | undefined): Outcome {
  const marks = answer?.tries.map((tried) => isRight(key, tried)) ?? [];
  if (!marks.length) return "";
  if (marks[0]) return "right first time";
  if (key.predicts) return "predicted";
  if (answer?.sawAnswer) return "shown";
  return marks.includes(true) ? "right" : "tried";
}

/** Whether there is nothing left for the reader to do. */
export function isSettled(result: Outcome): boolean {
  return result !== "" && result !== "tried";
}
