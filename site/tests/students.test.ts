/** Two people's files never become one row. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { studentsIn } from "../app/class/students";
import type { Submission } from "../app/class/submissions";
import { emptyWork, type Student } from "../app/saved/records";
import { textCell } from "../app/spreadsheet";

const ACCOUNT = { id: "7", name: "", issuer: "canvas" };

function rows(students: Student[], account?: Submission["account"]): number[][] {
  const files = students.map((student, at) => ({
    path: `${at}.json`,
    progress: { ...emptyWork(), ...student, at: at + 1 },
    account,
  }));
  return studentsIn(files as Submission[])
    .map(({ files }) => files.map(({ progress }) => progress.at).sort())
    .sort();
}

test("an account joins a student's files, and not those of different people", () => {
  const students = [
    { name: "Student One", number: "1", ids: ["a"] },
    { name: "student one", number: "11", ids: ["b"] },
    { name: "Student Two", number: "2", ids: ["c"] },
  ];
  assert.deepEqual(rows(students, ACCOUNT), [[1, 2], [3]]);
});

test("a file of an old format does not join two namesakes", () => {
  const students = [["a"], ["b"], []].map((ids) => ({ name: "Student One", number: "", ids }));
  assert.equal(rows(students).length, 2);
});

test("a file with semicolons has no formula when it is read with commas", () => {
  assert.equal(textCell("a,=1+1", ";"), `"a,'=1+1"`);
  assert.equal(textCell("[0,-1]"), '"[0,-1]"');
});
