/** A typed number is read by the customs of the course's language. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { readings } from "../app/questions/numbers";

function readIn(locale: string, typed: string): number[] {
  Object.assign(globalThis, { translations: { locale } });
  return readings(typed);
}

test("a point may separate thousands only where the decimal mark is a comma", () => {
  assert.deepEqual(readIn("en", "1.175"), [1.175]);
  assert.deepEqual(readIn("de", "1.175"), [1.175, 1175]);
  assert.deepEqual(readIn("de", "0.175"), [0.175]);
});

test("full-width digits and the ideographic full stop make a number", () => {
  assert.deepEqual(readIn("zh", "０。２５"), [0.25]);
});
