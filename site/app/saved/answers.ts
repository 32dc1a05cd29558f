/** Add to the record of a question. */

import type { Answer, Try } from "./records";

const MOST_TRIES = 20;

/** An answer that is given twice running counts once. */
export function withTry(answer: Answer | undefined, latest: Try): Answer {
  const { tries = [], sawAnswer = false } = answer ?? {};
  const isRepeat = tries.at(-1)?.given === latest.given;
  return { tries: isRepeat ? tries : shortened([...tries, latest]), sawAnswer, at: Date.now() };
}

/** Join two records of one question. The one that was last used earlier is taken to come first. */
export function mergedAnswers(ours: Answer, theirs: Answer): Answer {
  const [earlier, later] = ours.at <= theirs.at ? [ours, theirs] : [theirs, ours];
  const parting = later.tries.findIndex(({ given }, at) => given !== earlier.tries[at]?.given);
  const tries = [...earlier.tries, ...(parting < 0 ? [] : later.tries.slice(parting))];
  return { tries: shortened(tries), sawAnswer: ours.sawAnswer || theirs.sawAnswer, at: later.at };
}

/** Keep the first try, the first that was right, and the latest few. */
function shortened(tries: Try[]): Try[] {
  const firstRight = tries.findIndex(({ right }) => right);
  return tries.filter((_, at) => !at || at === firstRight || at >= tries.length - MOST_TRIES);
}
