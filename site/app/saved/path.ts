/** The practice path: the required exercises, and one more from each lesson. */

import { get, set } from "./store";

/** Return the lesson's exercise for this reader. It is picked once, and then kept. */
export function pickFor(lesson: string, optional: string[]): string | undefined {
  const kept = get("picks", lesson);
  if (kept !== undefined && optional.includes(kept)) return kept;
  const picked = optional[Math.floor(Math.random() * optional.length)];
  if (picked !== undefined) set("picks", lesson, picked);
  return picked;
}
