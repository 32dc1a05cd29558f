/** Grade a class's programs again, in several workers. */

import { home } from "../home";
import { cacheDownloads, needWhole } from "../python/assets";
import { snapshotsWritten } from "../python/device-snapshots";
import { downloadPlain, LoadError } from "../python/download";
import { course } from "./course";
import { Grader, type Rubric } from "./grader";
import type { Program } from "./marks";

const MOST_WORKERS = 4;
/** Fewer programs than this do not repay the start of another worker. */
const PROGRAMS_PER_WORKER = 8;

export interface Regrading {
  /** Return the programs that are still to grade. A failure may bring a student's next one up. */
  pending(): Program[];
  /** The time limit for each. */
  seconds: number;
  signal: AbortSignal;
}

/** Give each program its result. Those that lack a download are left for later, and it rejects. */
export async function regrade({ pending, seconds, signal }: Regrading): Promise<void> {
  needWhole();
  const wanted = Math.ceil(pending().length / PROGRAMS_PER_WORKER);
  const size = Math.max(1, Math.min(wanted, navigator.hardwareConcurrency, MOST_WORKERS));
  const graders = Array.from({ length: size }, () => new Grader());
  const postponed = new Map<Program, LoadError>();
  const next = () => pending().filter((program) => !postponed.has(program));
  try {
    const [rubrics] = await Promise.all([loadRubrics(), startFirst(graders[0] as Grader)]);
    const work = async (grader: Grader, queue: Program[]) => {
      for (let program = queue.shift(); program; program = queue.shift()) {
        const rubric = rubrics[program.exercise] as Rubric;
        try {
          program.result = await grader.grade(program.code, rubric, seconds, signal);
        } catch (error) {
          if (!(error instanceof LoadError)) throw error;
          postponed.set(program, error);
        }
      }
    };
    for (let queue = next(); queue.length; queue = next()) {
      // No worker is closed in the middle of an answer, which would then seem to have crashed it.
      const endings = await Promise.allSettled(graders.map((grader) => work(grader, queue)));
      for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
    }
  } finally {
    for (const { session } of graders) session.close();
    cacheDownloads();
  }
  for (const error of postponed.values()) throw error;
}

async function loadRubrics(): Promise<Record<string, Rubric>> {
  const bytes = await downloadPlain({ ...course.rubrics, url: home + course.rubrics.url });
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** The first worker leaves a snapshot on the device, from which every later one starts quickly. */
async function startFirst({ session }: Grader): Promise<void> {
  await session.save();
  await snapshotsWritten();
  await cacheDownloads();
}
