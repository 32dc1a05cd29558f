/** The account in a path is the student's, whatever the class's zip or folder is called. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { accountIn } from "../app/class/accounts";

const STUDENTS = {
  "Student 1_501_assignsubmission_file/work.json": "501",
  "Midterm_s0004_attempt_2027-01-31-23-59-00_work.json": "s0004",
  "8006-4000 - Student 6 - Jan 31, 2027 1159 PM/work.json": "8006",
  "five_LATE_7005_990005_work.json": "7005",
  "five_2027_990005_work.json": "2027",
  "five_7005_990005_work.zip/six_7006_990006_work.json": "7005",
  "work.json": undefined,
};

for (const outer of [
  "gradebook_STAT101_Midterm_2027-02-01-09-00-00.zip",
  "gradebook_202627_32871_STAT101_Week201_2027-02-01-09-00-00",
  "stat_101_2027_week1",
  "stats_2027_0131_week1.zip",
  "2026-2027 - Statistics - Week 1",
  "2026-27 - Statistics - Week 1.zip",
]) {
  test(`${outer} is not a student`, () => {
    for (const [path, id] of Object.entries(STUDENTS)) {
      assert.equal(accountIn(`${outer}/${path}`, 1)?.id, id, path);
    }
  });
}
