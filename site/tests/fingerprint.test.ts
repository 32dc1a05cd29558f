/** Finding an example again after its lesson has been edited. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { bestMatch, fingerprint } from "../app/embed/fingerprint";

const MEAN = `heights = read_table("data/heights.csv")["cm"]
centre = sum(heights) / len(heights)
print("the mean is", round(centre, 1))`;
const TWIN = MEAN.replaceAll("heights", "weights");
const OTHER = "for n in range(10):\n    plot([n, n * n])";

test("an edited example is found wherever it has moved", () => {
  const print = fingerprint(MEAN, [OTHER]);
  const edits = [MEAN.replace("1))", "2))"), `${MEAN}\nhist(heights)`, `# A comment.\n${MEAN}`];
  for (const edited of edits) assert.equal(bestMatch(print, [OTHER, "x = 1", edited]), 2);
});

test("a similar example is not taken for one that has been deleted", () => {
  assert.equal(bestMatch(fingerprint(MEAN, [OTHER]), [OTHER, TWIN]), 1);
  assert.equal(bestMatch(fingerprint(MEAN, [OTHER, TWIN]), [OTHER, TWIN]), -1);
});

test("a damaged fingerprint, or an empty lesson, matches nothing", () => {
  assert.equal(bestMatch("nonsense", [MEAN]), -1);
  assert.equal(bestMatch(fingerprint(MEAN, []), []), -1);
});

test("a fingerprint in a published address still matches", () => {
  assert.equal(bestMatch("4omb3fvc3bt8rci7sub0wwaftg13rk8pdk0voupkoacxbgc2.24", [OTHER, MEAN]), 1);
});
