/** Grade programs in one worker. Its memory and files are put back after each. */

import { gettext, joinAnd } from "../language";
import { newSeed } from "../notebook/run";
import { LoadError } from "../python/download";
import type { RunEvent, Verdict } from "../python/protocol";
import { newClient, supplier } from "../python/runtime";
import { type Ending, Session } from "../python/session";
import type { Result } from "./marks";
import { suspectNames } from "./tampering";

export type Rubric = { solution: string } & Record<string, unknown>;

/** Every answer meets the same inputs, and no student can know them beforehand. */
const SEED = newSeed();
/** A run starts again after it has waited for a package or a file. So many get their time afresh. */
const MOST_RESTARTS = 8;
const LONGEST_MESSAGE = 2000;

export class Grader {
  readonly session = new Session({
    ...supplier,
    async connect() {
      const client = newClient();
      await client.ready;
      return client;
    },
  });

  /** It rejects if it is stopped, or if Python or a package cannot be had. */
  async grade(code: string, rubric: Rubric, seconds: number, stop: AbortSignal): Promise<Result> {
    await this.session.warm();
    stop.throwIfAborted();
    const stopper = new AbortController();
    const abort = () => stopper.abort();
    stop.addEventListener("abort", abort);
    let timer: ReturnType<typeof setTimeout> | undefined;
    let events: RunEvent[] = [];
    let restarts = 0;
    const isDownloading = () => this.session.isImporting && restarts < MOST_RESTARTS;
    const startClock = () => {
      clearTimeout(timer);
      timer = setTimeout(() => (isDownloading() ? startClock() : abort()), 1000 * seconds);
    };
    try {
      const ending = await this.session.run({
        above: [],
        request: { code, rubric, seed: SEED },
        signal: stopper.signal,
        onStart: startClock,
        onEvent(_, event) {
          // The program can send any event, so a restart takes back no verdict.
          if (event.type === "restart" && restarts++ < MOST_RESTARTS) startClock();
          if (event.type === "verdict" || event.type === "error")
            events = [...events.slice(-2), event];
        },
      });
      return screened(resultOf(ending, events), code, rubric);
    } catch (error) {
      if (stop.aborted || error instanceof LoadError) throw error;
      if (!stopper.signal.aborted) return failed((error as Error).message);
      const message = gettext("It was stopped after {seconds} s.", { seconds });
      return { ...failed(message), timedOut: seconds };
    } finally {
      clearTimeout(timer);
      stop.removeEventListener("abort", abort);
    }
  }
}

/** A pass is a run that ends normally with one verdict. A forged verdict would make two. */
function resultOf({ end }: Ending, events: RunEvent[]): Result {
  const last = events.at(-1);
  if (typeof end === "object") return failed(gettext("It waits for input."));
  if (last?.type === "error") return failed(last.text);
  if (end !== "done" || events.length !== 1) {
    return failed(gettext("It interferes with the grader."));
  }
  const { passed, message, mistake, reason } = last as Verdict;
  const result = { ...failed(message), mistake: mistake ?? undefined };
  if (reason === "faulty-exercise") return { ...result, verdict: "review" };
  return passed ? { verdict: "passed", message: "" } : result;
}

function screened(result: Result, code: string, { solution }: Rubric): Result {
  const names = result.verdict === "passed" ? suspectNames(code, solution) : [];
  if (!names.length) return result;
  const message = gettext("It passes, but uses {names}, which can tamper with the grader.", {
    names: joinAnd(names.slice(0, 5).map((name) => `\`${name}\``)),
  });
  return { verdict: "review", message };
}

/** The message comes from the worker, so it may be anything. */
function failed(message: unknown): Result {
  const text = typeof message === "string" ? message : "";
  return { verdict: "failed", message: text.slice(0, LONGEST_MESSAGE) };
}
