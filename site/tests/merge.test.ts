/** Properties of the merge, on the work of three devices that act and exchange files at random. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { isSettled, type Key, outcome } from "../app/questions/judge";
import { withTry } from "../app/saved/answers";
import { STANDINGS, standing, withCheck, withSolutionSeen } from "../app/saved/attempts";
import { mergeWork } from "../app/saved/merge";
import { FORMAT, parseProgress, VERSION } from "../app/saved/progress-file";
import {
  type Attempts,
  cellOf,
  emptyWork,
  NO_ATTEMPTS,
  RESULTS,
  type Student,
  type Work,
} from "../app/saved/records";
import { isSameStudent, mergeStudents, NO_STUDENT } from "../app/saved/student";

const SEEDS = 300;
const EXERCISES = ["a", "b", "c"];
const KEY: Key = {
  kind: "one",
  predicts: false,
  options: ["x", "y", "z"].map((id) => ({ id, right: id === "x" })),
};

interface History {
  devices: [Work, Work, Work];
  /** The presses of Check on all devices, by exercise. */
  checks: Record<string, number>;
}

/** An untidy history has clocks that tie and run backwards, and records in format 2. */
function history(seed: number, isUntidy: boolean): History {
  let state = seed * 7919;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const oneOf = <T>(items: readonly T[]) => items[below(items.length)] as T;
  let clock = 1000;
  const now = () => (isUntidy ? 1000 + below(4) : ++clock);
  const someCode = () => oneOf(["starter", "new starter", "", "one", "two", "three", "four"]);
  const devices: History["devices"] = [emptyWork(), emptyWork(), emptyWork()];
  const checks: History["checks"] = {};

  const actions: ((work: Work, id: string) => void)[] = [
    ({ edits }, id) => {
      const [code, base] = [someCode(), oneOf(["starter", "new starter"])];
      const undo = below(2) ? someCode() : code;
      edits[oneOf([cellOf(id), `n:${id}`])] = {
        code,
        base,
        at: now(),
        ...(undo !== code && { undo }),
      };
    },
    ({ attempts }, id) => {
      const result = oneOf(RESULTS);
      const mistake = result === "failed" ? { mistake: oneOf(["total", "constructor"]) } : {};
      const check = { at: now(), result, ...mistake };
      attempts[id] = withCheck(attempts[id] ?? NO_ATTEMPTS, check, someCode());
      checks[id] = (checks[id] ?? 0) + 1;
    },
    ({ attempts }, id) => {
      attempts[id] = withSolutionSeen(attempts[id] ?? NO_ATTEMPTS, now());
    },
    ({ attempts }, id) => {
      attempts[id] = { ...(attempts[id] ?? NO_ATTEMPTS), hints: below(3) };
    },
    ({ answers }, id) => {
      const given = oneOf(["x", "y", "z"]);
      answers[id] = withTry(answers[id], { given, right: given === "x", at: now() });
    },
    ({ answers }, id) => {
      const answer = answers[id];
      if (answer && outcome(KEY, answer) === "tried") answers[id] = { ...answer, sawAnswer: true };
    },
    ({ picks, pickDates }, id) => {
      if (picks.lesson) return;
      picks.lesson = id;
      pickDates.lesson = { [id]: now() };
    },
    ({ places }, id) => {
      places[`n:${id}`] = { kind: "code", order: below(3), isDeleted: !below(2), at: now() };
    },
    ({ notebooks }, name) => {
      const at = now();
      const old = notebooks.n ?? { name: "", cells: [] };
      notebooks.n = { ...old, at, ...(below(2) && { name, renamedAt: at }) };
    },
    (work) => Object.assign(work, structuredClone(mergeWork(work, oneOf(devices)))),
  ];
  if (isUntidy) actions.push(asFormat2);
  // With fewer kinds of action and fewer items, the devices' records conflict more often.
  const [chosen, ids] = [actions.filter(() => below(3)), EXERCISES.slice(below(3))];
  for (let step = below(70); step > 0 && chosen.length; step--) {
    oneOf(chosen)(oneOf(devices), oneOf(ids));
  }
  return { devices, checks };
}

function asFormat2(work: Work): void {
  work.pickDates = {};
  for (const [id, { log, passedAt, solutionAt, ...old }] of Object.entries(work.attempts)) {
    work.attempts[id] = old;
  }
  for (const [id, answer] of Object.entries(work.answers)) {
    work.answers[id] = { ...answer, tries: answer.tries.map(({ at, ...old }) => old) };
  }
}

function forAllHistories(name: string, check: (...devices: History["devices"]) => void): void {
  test(name, () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      try {
        check(...history(seed, seed % 2 === 0).devices);
      } catch (error) {
        throw new Error(`It fails for the seed ${seed}.`, { cause: error });
      }
    }
  });
}

/** Every piece of the reader's code that the site can show them, with its cell. */
function reachableCode({ edits, versions, attempts }: Work): string[] {
  const pairs = [
    ...Object.entries(edits).flatMap(([cell, { code, base, undo }]) => [
      [cell, code === base ? undefined : code],
      [cell, undo],
    ]),
    ...Object.entries(versions).flatMap(([cell, codes]) => codes.map((code) => [cell, code])),
    ...Object.entries(attempts).map(([id, { passedWith }]) => [cellOf(id), passedWith]),
  ];
  return [...new Set(pairs.filter(([, code]) => code !== undefined).map(String))].sort();
}

/** All of the work, except which of the other versions of a cell is the one to undo to. */
function kept(work: Work) {
  const { edits, versions, ...rest } = mergeWork(work, work); // This dates old records alike.
  const current = Object.entries(edits).map(([cell, { undo, ...edit }]) => [cell, edit]);
  return { ...rest, edits: Object.fromEntries(current), code: reachableCode(work) };
}

forAllHistories("the order of two copies does not matter", (a, b) => {
  assert.deepEqual(kept(mergeWork(a, b)), kept(mergeWork(b, a)));
});

forAllHistories("the grouping of three copies does not matter", (a, b, c) => {
  assert.deepEqual(kept(mergeWork(mergeWork(a, b), c)), kept(mergeWork(a, mergeWork(b, c))));
});

forAllHistories("merging a copy again changes nothing", (a, b) => {
  const merged = mergeWork(mergeWork(a, a), mergeWork(b, b));
  for (const again of [a, b, merged])
    assert.deepEqual(kept(mergeWork(merged, again)), kept(merged));
  assert.deepEqual(mergeWork(merged, b), merged);
  assert.deepEqual(mergeWork(merged, merged), merged);
});

forAllHistories("a merge leaves its arguments alone, and is a valid file", (a, b) => {
  const before = structuredClone([a, b]);
  const header = { format: FORMAT, version: VERSION, course: "c", title: "", at: 1, ...NO_STUDENT };
  const file = { ...header, ...mergeWork(a, b) };
  assert.deepEqual(parseProgress(Buffer.from(JSON.stringify(file)), "a.json", "c"), file);
  assert.deepEqual([a, b], before);
});

forAllHistories("all code stays within reach, and none is invented", (a, b) => {
  const both = [...new Set([...reachableCode(a), ...reachableCode(b)])].sort();
  assert.deepEqual(reachableCode(mergeWork(a, b)), both);
});

forAllHistories("each exercise stands as it did on the better side", (a, b) => {
  const merged = mergeWork(a, b);
  const rank = (attempts?: Attempts) => STANDINGS.indexOf(standing(attempts));
  for (const id of EXERCISES) {
    const [result = NO_ATTEMPTS, ...sides] = [merged, a, b].map((work) => work.attempts[id]);
    assert.equal(rank(result), Math.max(...sides.map(rank)));
    const best = sides.filter((side) => rank(side) === rank(result));
    assert.ok(best.some((side) => side?.passedWith === result.passedWith));
    if (!result.passed)
      assert.equal(
        result.sawSolution,
        sides.some((side) => side?.sawSolution),
      );
    for (const { checks, hints, mistakes, log = [] } of sides.flatMap((side) => side ?? [])) {
      assert.ok(result.checks >= checks && result.hints >= hints);
      for (const [name, n] of Object.entries(mistakes))
        assert.ok((result.mistakes[name] ?? 0) >= n);
      const logged = result.log?.map((check) => JSON.stringify(check));
      for (const check of log) assert.ok(logged?.includes(JSON.stringify(check)));
    }
  }
});

test("each Check on any device is counted once, however files were exchanged", () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { devices, checks } = history(seed, false);
    const { attempts } = devices.reduce(mergeWork);
    for (const id of EXERCISES) assert.equal(attempts[id]?.checks ?? 0, checks[id] ?? 0);
  }
});

forAllHistories("each question stands as on the better side, with all its tries", (a, b) => {
  const merged = mergeWork(a, b);
  const order = ["", "tried", "shown", "right", "right first time"];
  for (const id of EXERCISES) {
    const [result, ...sides] = [merged, a, b].map((work) => work.answers[id]);
    const ranks = sides.map((side) => order.indexOf(outcome(KEY, side)));
    assert.equal(outcome(KEY, result), order[Math.max(...ranks)]);
    assert.equal(isSettled(outcome(KEY, result)), Math.max(...ranks) > 1);
    for (const { given, at } of sides.flatMap((side) => side?.tries ?? [])) {
      assert.ok(result?.tries.some((each) => each.given === given && each.at === (at ?? each.at)));
    }
  }
});

forAllHistories("the path has a side's pick, and is passed if either side's was", (a, b) => {
  const merged = mergeWork(a, b);
  const isPassed = ({ picks, attempts }: Work) => attempts[picks.lesson ?? ""]?.passed;
  const known = [a, b].flatMap(({ picks, pickDates }) => [
    picks.lesson,
    ...Object.keys(pickDates.lesson ?? {}),
  ]);
  assert.ok(known.includes(merged.picks.lesson));
  assert.equal(Boolean(merged.picks.lesson), known.some(Boolean));
  if (isPassed(a) || isPassed(b)) assert.ok(isPassed(merged));
});

forAllHistories("an edit stays in its cell, and a cell that a side has kept stays", (a, b) => {
  const merged = mergeWork(a, b);
  for (const { edits, places } of [a, b]) {
    for (const [cell, { code, base }] of Object.entries(edits)) {
      if (code !== base) assert.notEqual(merged.edits[cell]?.code, merged.edits[cell]?.base);
      if (!places[cell]?.isDeleted) assert.ok(!merged.places[cell]?.isDeleted);
    }
  }
});

test("a new device's own pick gives way to the older path, unless it has been worked on", () => {
  const picked = (id: string, at: number): Work => ({
    ...emptyWork(),
    picks: { lesson: id },
    pickDates: { lesson: { [id]: at } },
  });
  const [old, fresh] = [picked("b", 1), picked("a", 2)];
  assert.equal(mergeWork(fresh, old).picks.lesson, "b");
  fresh.edits[cellOf("a")] = { code: "mine", base: "", at: 3 };
  assert.equal(mergeWork(fresh, old).picks.lesson, "a");
});

test("a notebook keeps its latest name, though the other side opened it later", () => {
  const renamed = {
    ...emptyWork(),
    notebooks: { n: { name: "A", cells: [], at: 2, renamedAt: 2 } },
  };
  const opened = { ...emptyWork(), notebooks: { n: { name: "B", cells: [], at: 3 } } };
  assert.deepEqual(mergeWork(opened, renamed).notebooks.n, { ...renamed.notebooks.n, at: 3 });
});

test("the earlier versions in a file of format 2 are kept", () => {
  const edits = { "l/c, earlier 1": { code: "old", base: "", at: 1 } };
  const header = { format: FORMAT, version: 2, course: "c", title: "", name: "", at: 1 };
  const text = JSON.stringify({ ...header, edits, attempts: {}, picks: {}, answers: {} });
  for (const encoding of ["utf8", "utf16le"] as const) {
    const { edits, versions } = parseProgress(Buffer.from(`\ufeff${text}`, encoding), "a", "c");
    assert.deepEqual([edits, versions], [{}, { "l/c": ["old"] }]);
  }
});

test("two files are one student's only on evidence", () => {
  const student = (text: string): Student => {
    const [name = "", number = "", id = ""] = text.split("|");
    return { name, number, ids: id ? [id] : [] };
  };
  const cases: [string, string, boolean][] = [
    ["Student Á||p", "student a||p", true],
    ["||p", "Student A|7|p", true],
    ["Student||p", "A, Student||p", true],
    ["Student A|s-17|p", "Student A|S 17|q", true],
    ["Student A|17|p", "Student A|71|p", true],
    ["Studnet A|17|p", "Student A|17|p", true],
    ["Student A||p", "Student A||q", false],
    ["Student A||", "Student A||", false],
    ["Student A|1|p", "Student A|2|q", false],
    ["Student A||p", "Student B||p", false],
    ["|1|p", "|2|p", false],
    ["Student A|none|p", "Student B|none|q", false],
  ];
  for (const [a, b, expected] of cases) {
    assert.equal(isSameStudent(student(a), student(b)), expected, `${a} and ${b}`);
    assert.equal(isSameStudent(student(b), student(a)), expected, `${b} and ${a}`);
  }
  const [ours, theirs] = [student("Student A||p"), student("Student B|2|q")];
  assert.deepEqual(mergeStudents(ours, theirs), ours);
  assert.deepEqual(mergeStudents(student("||p"), theirs), { ...theirs, ids: ["p", "q"] });
});

test("a file with null for its code is refused", () => {
  const header = { format: FORMAT, version: VERSION, course: "c", title: "", at: 1, ...NO_STUDENT };
  const attempts = { a: { ...NO_ATTEMPTS, passed: true, passedWith: null } };
  const bytes = Buffer.from(JSON.stringify({ ...header, ...emptyWork(), attempts }));
  assert.throws(() => parseProgress(bytes, "a.json", "c"), /damaged at attempts, a/);
});
