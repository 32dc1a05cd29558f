/**
 * Merge two copies of a reader's work, so that nothing is lost and nothing becomes worse.
 *
 * Each rule is a union of sets or a maximum in a total order. What is kept therefore depends
 * neither on the order of the merges nor on how often a copy is merged.
 */

import { rankedPicks } from "./attempts";
import {
  type Answer,
  type Attempts,
  type Check,
  cellOf,
  type Edit,
  type Place,
  type StoredNotebook,
  type Try,
  type Work,
} from "./records";
import { compare, greater } from "./sorting";
import { writtenIn } from "./versions";

export function mergeWork(ours: Work, theirs: Work): Work {
  const edits = mergeById(ours.edits, theirs.edits, mergeEdits);
  const attempts = mergeById(ours.attempts, theirs.attempts, mergeAttempts);
  const pickDates = mergeById(pickDatesOf(ours), pickDatesOf(theirs), (a, b) =>
    mergeById(a, b, Math.min),
  );
  const picks = Object.entries(pickDates).flatMap(([lesson, dates]) =>
    rankedPicks(dates, { attempts, edits })
      .slice(0, 1)
      .map((exercise) => [lesson, exercise]),
  );
  return {
    edits,
    versions: displacedCode([ours, theirs], { edits, attempts }),
    attempts,
    picks: Object.fromEntries(picks),
    pickDates,
    answers: mergeById(ours.answers, theirs.answers, mergeAnswers),
    notebooks: mergeById(ours.notebooks, theirs.notebooks, mergeNotebooks),
    places: mergePlaces(ours, theirs),
  };
}

function mergeById<T>(
  ours: Record<string, T>,
  theirs: Record<string, T>,
  merge: (a: T, b: T) => T,
): Record<string, T> {
  const merged = new Map(Object.entries(ours));
  for (const [id, record] of Object.entries(theirs)) {
    const other = merged.get(id);
    merged.set(id, other === undefined ? record : merge(other, record));
  }
  return Object.fromEntries(merged);
}

/** Return the distinct items in the order of their keys. */
function union<T>(items: T[], key: (item: T) => (string | number)[]): T[] {
  const distinct = new Map(items.map((item) => [JSON.stringify(key(item)), item]));
  return [...distinct.values()].sort((a, b) => compare(key(a), key(b)));
}

// Code

/** The later edit stands, unless it is only the course's code. The other becomes its undo. */
function mergeEdits(ours: Edit, theirs: Edit): Edit {
  const kept = greater(ours, theirs, ({ code, base, at }) => [code !== base, at, code, base]);
  const other = kept === ours ? theirs : ours;
  const undo = [other.code === other.base ? undefined : other.code, kept.undo, other.undo].find(
    (code) => code !== undefined && code !== kept.code,
  );
  return undo === undefined ? kept : { ...kept, undo };
}

/** Return the sides' earlier versions, and any other code of theirs that the merge has no room for. */
function displacedCode(sides: Work[], merged: Pick<Work, "edits" | "attempts">): Work["versions"] {
  const held = codeByCell(merged);
  const versions = new Map<string, string[]>();
  const keep = (cell: string, codes: string[]) =>
    codes.length && versions.set(cell, [...new Set([...(versions.get(cell) ?? []), ...codes])]);
  for (const side of sides) {
    for (const [cell, codes] of Object.entries(side.versions)) keep(cell, codes);
    for (const [cell, codes] of codeByCell(side)) {
      keep(
        cell,
        codes.filter((code) => !held.get(cell)?.includes(code)),
      );
    }
  }
  return Object.fromEntries(versions);
}

function codeByCell({ edits, attempts }: Pick<Work, "edits" | "attempts">): Map<string, string[]> {
  const codes = new Map(Object.entries(edits).map(([cell, edit]) => [cell, writtenIn(edit)]));
  for (const [exercise, { passedWith }] of Object.entries(attempts)) {
    const cell = cellOf(exercise);
    if (passedWith !== undefined) codes.set(cell, [...(codes.get(cell) ?? []), passedWith]);
  }
  return codes;
}

// Exercises

/** The better pass stands, with its code. The logs are joined, so the counts add up. */
function mergeAttempts(ours: Attempts, theirs: Attempts): Attempts {
  const best = greater(ours, theirs, ({ passed, sawSolution, passedWith, passedAt }) => [
    passed,
    passed ? !sawSolution : sawSolution,
    passedWith !== undefined,
    passedAt ?? 0,
    passedWith ?? "",
  ]);
  const sides = [ours, theirs];
  const log = union(
    sides.flatMap(({ log }) => log ?? []),
    (check) => [
      check.at,
      check.result,
      `${[check.mistake, check.reason, check.function, check.error]}`,
    ],
  );
  // Checks from before the log was kept may be the same ones on both sides.
  const total = (countIn: (side: Attempts) => number, isCounted: (check: Check) => boolean) =>
    log.filter(isCounted).length +
    Math.max(0, ...sides.map((side) => countIn(side) - (side.log ?? []).filter(isCounted).length));
  const mistakes = Object.keys({ ...ours.mistakes, ...theirs.mistakes }).map((id) => [
    id,
    total(
      ({ mistakes }) => new Map(Object.entries(mistakes)).get(id) ?? 0,
      ({ mistake }) => mistake === id,
    ),
  ]);
  const solutionDates = sides.flatMap(({ solutionAt }) => solutionAt ?? []);
  return {
    ...best,
    checks: total(
      ({ checks }) => checks,
      () => true,
    ),
    hints: Math.max(ours.hints, theirs.hints),
    mistakes: Object.fromEntries(mistakes),
    ...(log.length && { log }),
    ...(solutionDates.length && { solutionAt: Math.min(...solutionDates) }),
  };
}

/** A pick from format 1 or 2 has no date, and counts as older than any that has. */
function pickDatesOf({ picks, pickDates }: Work): Work["pickDates"] {
  const undated = Object.entries(picks).map(([lesson, exercise]) => [lesson, { [exercise]: 0 }]);
  return mergeById(Object.fromEntries(undated), pickDates, (a, b) => ({ ...a, ...b }));
}

// Questions

/** All tries are kept. The first is a side's first: one that was right, or else the earlier. */
function mergeAnswers(ours: Answer, theirs: Answer): Answer {
  const sides = [ours, theirs].map(({ tries }) => tries.map((tried, at) => ({ at, ...tried })));
  const key = ({ at = 0, given, right }: Try) => [at, given, String(right)];
  const [first] = union(
    sides.flatMap((tries) => tries.slice(0, 1)),
    (tried) => [Number(!tried.right), ...key(tried)],
  );
  const others = union(sides.flat(), key).filter((tried) => compare(key(tried), key(first as Try)));
  const isUnaided = ({ tries, sawAnswer }: Answer) =>
    !sawAnswer && tries.some(({ right }) => right);
  return {
    tries: first ? [first, ...others] : [],
    sawAnswer: (ours.sawAnswer || theirs.sawAnswer) && ![ours, theirs].some(isUnaided),
    at: Math.max(ours.at, theirs.at),
  };
}

// The playground

/** Only a notebook's name changes in its record, so the one that was renamed last stands. */
function mergeNotebooks(ours: StoredNotebook, theirs: StoredNotebook): StoredNotebook {
  const named = greater(ours, theirs, ({ renamedAt, name }) => [renamedAt ?? 0, name]);
  return { ...named, at: Math.max(ours.at, theirs.at) };
}

/** A cell is where it was last put. It stays deleted unless a side has changed it and kept it. */
function mergePlaces(ours: Work, theirs: Work): Work["places"] {
  const latest = mergeById(ours.places, theirs.places, (a: Place, b) =>
    greater(a, b, ({ at, order, kind }) => [at, order, kind]),
  );
  const isKeptBy = ({ places, edits }: Work, id: string) =>
    Object.hasOwn(places, id) ? !places[id]?.isDeleted : Object.hasOwn(edits, id);
  return Object.fromEntries(
    Object.entries(latest).map(([id, place]) => [
      id,
      { ...place, isDeleted: !isKeptBy(ours, id) && !isKeptBy(theirs, id) },
    ]),
  );
}
