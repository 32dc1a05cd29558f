/** The practice path: the required exercises, and one more from each lesson. */

import { rankedPicks } from "./attempts";
import { get, loadWork, set } from "./store";

/** Return the lesson's exercise for this reader. It is picked once, and then kept. */
export function pickFor(lesson: string, optional: string[]): string | undefined {
  const kept = get("picks", lesson);
  if (kept !== undefined && optional.includes(kept)) return kept;
  const dates = get("pickDates", lesson);
  // An import can bring a pick that this edition no longer has. Then the next best stands.
  const earlier = dates && rankedPicks(dates, loadWork()).find((id) => optional.includes(id));
  const picked = earlier ?? optional[Math.floor(Math.random() * optional.length)];
  if (picked === undefined) return undefined;
  set("pickDates", lesson, { [picked]: Date.now(), ...dates });
  set("picks", lesson, picked);
  return picked;
}
