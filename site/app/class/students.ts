/** Sort the files that were handed in by student. */

import { mergeWork } from "../saved/merge";
import type { Work } from "../saved/records";
import {
  haveNothingInCommon,
  isSameStudent,
  isSomeoneElse,
  plainNumber,
  words,
} from "../saved/student";
import { type Account, keyOf } from "./accounts";
import type { Submission } from "./submissions";

export interface Student {
  name: string;
  number: string;
  account: Account | undefined;
  /** The newest first. */
  files: Submission[];
  /** The date of the newest export. */
  at: number;
  /** The work in all the files, merged. */
  work: Work;
  /** Other students with the same name, number or account. */
  lookalikes: Student[];
}

interface Rule {
  /** Only files that share a key are compared, so that a large class stays quick. */
  keys(file: Submission): (string | symbol | undefined)[];
  /** Whether two files that share a key are one student's. By default they are. */
  joins?(a: Submission, b: Submission): boolean;
  /** Whether two files keep their groups apart. By default, any sign of two people does. */
  differ?(a: Submission, b: Submission): boolean;
}

/** The strongest evidence first. */
const RULES: Rule[] = [
  { keys: ({ owner }) => [owner], differ: areSeparated },
  {
    keys: ({ account }) => [account && keyOf(account)],
    // A class's own folder can have a name like an account's.
    differ: (a, b) => areSeparated(a, b) || haveNothingInCommon(a.progress, b.progress),
  },
  {
    keys: ({ progress }) => [plainNumber(progress), ...progress.ids],
    joins: (a, b) => isSameStudent(a.progress, b.progress),
  },
  // Formats 1 and 2 have nothing but a name to go by.
  {
    keys: (file) => [nameKey(file)],
    differ: (a, b) => areTwoPeople(a, b) || !(isOld(a) || isOld(b)),
  },
  {
    keys: ({ progress }) => [String(progress.at)],
    joins: (a, b) => JSON.stringify(a.progress) === JSON.stringify(b.progress),
  },
];

/** The result does not depend on the order in which the files were added. */
export function studentsIn(submissions: Submission[]): Student[] {
  const files = submissions.toSorted(newestFirst);
  const groups = new Map(files.map((file) => [file, [file]]));
  for (const { keys, joins = () => true, differ = areTwoPeople } of RULES) {
    for (const [a, b] of pairsSharing(files, keys)) {
      const [ours = [], theirs = []] = [groups.get(a), groups.get(b)];
      if (ours === theirs || !joins(a, b)) continue;
      if (ours.some((one) => theirs.some((other) => differ(one, other)))) continue;
      ours.push(...theirs);
      for (const file of theirs) groups.set(file, ours);
    }
  }
  const students = [...new Set(groups.values())].map((group) => studentOf(group.sort(newestFirst)));
  const signs = ({ files }: Student) =>
    files.flatMap((f) => [nameKey(f), plainNumber(f.progress), f.account && keyOf(f.account)]);
  for (const [a, b] of pairsSharing(students, signs)) {
    const isSettled = a.files.some((one) => b.files.some((other) => areSeparated(one, other)));
    if (isSettled || a.lookalikes.includes(b)) continue;
    a.lookalikes.push(b);
    b.lookalikes.push(a);
  }
  return students;
}

/** Record the teacher's word that these files are one student's. */
export function assignToOneStudent(files: Submission[]): void {
  const owner = Symbol();
  for (const file of files) file.owner = owner;
}

function studentOf(files: Submission[]): Student {
  const newest = files[0] as Submission;
  const exports = files.map(({ progress }) => progress);
  const account = files.find((file) => file.account)?.account;
  const typed = exports.map(({ name }) => name.trim()).find(Boolean);
  return {
    name: typed || account?.name || account?.id || newest.path,
    number: exports.map(({ number }) => number.trim()).find(Boolean) ?? "",
    account,
    files,
    at: newest.progress.at,
    work: (exports as Work[]).reduce(mergeWork),
    lookalikes: [],
  };
}

function* pairsSharing<T>(items: T[], keysOf: (item: T) => unknown[]): Generator<[T, T]> {
  const holders = new Map<unknown, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item).filter(Boolean))) {
      const earlier = holders.get(key) ?? [];
      for (const other of earlier) yield [other, item];
      holders.set(key, [...earlier, item]);
    }
  }
}

function areSeparated(a: Submission, b: Submission): boolean {
  return Boolean(a.owner && b.owner && a.owner !== b.owner);
}

function areTwoPeople(a: Submission, b: Submission): boolean {
  const [ours, theirs] = [a.account, b.account];
  const isOtherAccount = ours && ours.issuer === theirs?.issuer && ours.id !== theirs.id;
  return isOtherAccount || areSeparated(a, b) || isSomeoneElse(a.progress, b.progress);
}

function nameKey({ progress, account }: Submission): string {
  return words(progress.name.trim() || (account?.name ?? ""))
    .sort()
    .join(" ");
}

function isOld({ progress }: Submission): boolean {
  return !progress.ids.length;
}

function newestFirst(a: Submission, b: Submission): number {
  return b.progress.at - a.progress.at || a.path.localeCompare(b.path);
}
