/** Add to the record of a question. */

import type { Answer, Try } from "./records";
import { greater } from "./sorting";

const MOST_TRIES = 20;

/** An answer that is given twice running counts once. */
export function withTry(answer: Answer | undefined, tried: Required<Try>): Answer {
  const { tries = [], sawAnswer = false } = answer ?? {};
  const last = lastTry(answer);
  // The tries stay in order even if another device's clock was ahead of this one's.
  const at = Math.max(tried.at, (last?.at ?? 0) + 1);
  const isRepeat = last?.given === tried.given;
  return { tries: isRepeat ? tries : shortened([...tries, { ...tried, at }]), sawAnswer, at };
}

/** After a merge, the try that counts as the first may also be the most recent. */
export function lastTry(answer: Answer | undefined): Try | undefined {
  const [first, last] = [answer?.tries[0], answer?.tries.at(-1)];
  return first && last && greater(last, first, ({ at }) => [at ?? 0]);
}

/** Keep the first try, the first that was right, and the latest few. */
function shortened(tries: Try[]): Try[] {
  const firstRight = tries.findIndex(({ right }) => right);
  return tries.filter((_, at) => !at || at === firstRight || at >= tries.length - MOST_TRIES);
}
