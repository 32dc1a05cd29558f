/** One file that holds all of a reader's work. */

import { site } from "../site";
import { mergedAnswers } from "./answers";
import { replaceEdit } from "./edits";
import { BLANK, FIRST, SavedNotebook } from "./notebooks";
import {
  type Answer,
  type Attempts,
  type Edit,
  isObject,
  isValid,
  type Kind,
  type Records,
} from "./records";
import { all, get, set } from "./store";

const FORMAT = "likelab-progress";
const VERSION = 2;
const LARGEST = 20e6;

export interface Progress {
  format: typeof FORMAT;
  version: number;
  course: string;
  title: string;
  name: string;
  at: number;
  edits: Record<string, Edit>;
  attempts: Record<string, Attempts>;
  picks: Record<string, string>;
  answers: Record<string, Answer>;
  notebooks: Record<string, Records["notebooks"]>;
  places: Record<string, Records["places"]>;
}

export function exportProgress(name: string): Progress {
  return {
    format: FORMAT,
    version: VERSION,
    course: site.id,
    title: site.title,
    name,
    at: Date.now(),
    edits: Object.fromEntries(all("edits")),
    attempts: Object.fromEntries(all("attempts")),
    picks: Object.fromEntries(all("picks")),
    answers: Object.fromEntries(all("answers")),
    notebooks: Object.fromEntries(all("notebooks")),
    places: Object.fromEntries(all("places")),
  };
}

/** Read and check a whole file, or throw an error that says what is wrong with it. */
export async function readProgress(file: File): Promise<Progress> {
  const fault = (problem: string) => new Error(`${file.name} ${problem}.`);
  if (file.size > LARGEST) throw fault(`is over ${LARGEST / 1e6} MB, too large for progress`);
  const found = await new Response(file).json().catch(() => undefined);
  if (!isObject(found) || found.format !== FORMAT || !Number.isInteger(found.version)) {
    throw fault("is damaged, or is not a progress file. Export it again");
  }
  if ((found.version as number) > VERSION) throw fault("needs a newer edition of this course");
  if (found.course !== site.id) throw fault(`belongs to another course, “${found.title}”`);
  if (found.version === 1) found.answers = {};
  found.notebooks ??= {};
  found.places ??= {};
  for (const kind of Object.keys(isValid) as Kind[]) {
    const records = found[kind];
    if (!isObject(records)) throw fault(`is damaged: it has no ${kind}. Export it again`);
    const bad = Object.keys(records).find((id) => !isValid[kind](records[id]));
    if (bad !== undefined) throw fault(`is damaged at ${kind}, ${bad}. Export it again`);
  }
  if (typeof found.name !== "string" || typeof found.at !== "number") {
    throw fault("is damaged: its name or date is missing. Export it again");
  }
  return found as unknown as Progress;
}

/** Merge a file's work with this device's. Of two edits the later stands, and can be undone. */
export function importProgress(progress: Progress): void {
  const { edits, attempts, picks, answers } = progress;
  importNotebooks(progress);
  for (const [id, theirs] of Object.entries(edits)) {
    const ours = get("edits", id) ?? theirs;
    const [later, earlier] = ours.at > theirs.at ? [ours, theirs] : [theirs, ours];
    const differs = earlier.code !== later.code && earlier.code !== earlier.base;
    replaceEdit(id, differs ? { ...later, undo: earlier.code } : later, theirs);
  }
  for (const [id, theirs] of Object.entries(attempts)) {
    const ours = get("attempts", id) ?? theirs;
    const mistakes = new Map(Object.entries(ours.mistakes));
    for (const [name, count] of Object.entries(theirs.mistakes)) {
      mistakes.set(name, Math.max(count, mistakes.get(name) ?? 0));
    }
    const standing = get("edits", `exercise:${id}`)?.code;
    const passing = [ours, theirs].filter(({ passed }) => passed).map((each) => each.passedWith);
    set("attempts", id, {
      passedWith: passing.includes(standing) ? standing : passing[0],
      passed: ours.passed || theirs.passed,
      sawSolution: ours.sawSolution || theirs.sawSolution,
      checks: Math.max(ours.checks, theirs.checks),
      hints: Math.max(ours.hints, theirs.hints),
      mistakes: Object.fromEntries(mistakes),
    });
  }
  for (const [id, theirs] of Object.entries(answers)) {
    set("answers", id, mergedAnswers(get("answers", id) ?? theirs, theirs));
  }
  for (const [lesson, exercise] of Object.entries(picks)) set("picks", lesson, exercise);
}

/** A cell that has been written in stays, or comes back, unless both sides have deleted it. */
function importNotebooks({ notebooks, places, edits }: Progress): void {
  for (const id of new Set([...Object.keys(places), ...Object.keys(edits)])) {
    const [ours, theirs] = [get("places", id), places[id]];
    const later = ours && (!theirs || ours.at > theirs.at) ? ours : theirs;
    const isKept = (get("edits", id) && !ours?.isDeleted) || (edits[id] && !theirs?.isDeleted);
    if (later) set("places", id, { ...later, isDeleted: later.isDeleted && !isKept });
  }
  for (const [id, theirs] of Object.entries(notebooks)) {
    if (theirs.at > (get("notebooks", id)?.at ?? -1)) set("notebooks", id, theirs);
  }
  // Whoever has no record of a notebook has only ever had the first one open.
  if (edits[FIRST] && !Object.keys(notebooks).length && all("notebooks").length) {
    new SavedNotebook(FIRST, get("notebooks", FIRST) ?? BLANK).open();
  }
}
