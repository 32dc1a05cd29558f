/**
 * Do things to a notebook at random, in real Pyodide, and print each result that the page would
 * call up to date, with the programs that it is said to follow from.
 *
 * Standard input has the manifest, the seed, and the versions of each cell's code.
 */

import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { startSession } from "../app/builder/start";
import { Notebook } from "../app/notebook/notebook";
import { lineage } from "../app/python/checkpoints";
import type { Manifest } from "../app/python/protocol";
import { TextView } from "./views";

const given: { manifest: Manifest; seed: number; steps: number; cells: string[][] } = JSON.parse(
  readFileSync(0, "utf8"),
);
let { seed } = given;
function below(limit: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const oneOf = <T>(items: T[]) => items[below(items.length)] as T;

const session = await startSession(given.manifest, async (name) => name);
const notebook = new Notebook(session, () => setImmediate());
const views = given.cells.map(([code = ""]) => new TextView(notebook, code));
for (const view of views) view.model.shown = undefined;
const isBusy = () => views.some(({ status }) => ["queued", "running"].includes(status.state));

const actions: Record<string, (view: TextView) => unknown> = {
  edit(view) {
    view.code = oneOf(given.cells[views.indexOf(view)] ?? []);
    notebook.refresh();
  },
  run: ({ model }) => notebook.run(model),
  runAgain: ({ model }) => notebook.run(model),
  update: () => notebook.update(),
  move(view) {
    view.positions = { x: below(4) };
    return notebook.move(view.model);
  },
  answer: () => Promise.all(views.map(({ model }) => notebook.answer(model, `${below(100)}`))),
  async stop(view) {
    view.onEvent = () => notebook.stop(view.model);
    await notebook.run(view.model);
    view.onEvent = () => {};
  },
  async drop({ model }) {
    await session.warm();
    const key = session.keys.of([...model.above, model].map(({ program }) => program)).at(-1);
    const found = session.checkpoints.get(key);
    if (found) session.checkpoints.drop(oneOf(lineage(found).slice(0, -1)));
  },
};

const claims = new Set<string>();
for (let step = 0; step < given.steps; step++) {
  const [[name, action], view] = [oneOf(Object.entries(actions)), oneOf(views)];
  console.error(views.map(({ status }) => status.state).join(), name, views.indexOf(view));
  const acting = action(view);
  if (below(4)) await acting; // Otherwise the next action comes in the middle of this one.
  while (step % 2 && isBusy()) await setImmediate();
  for (const { model, status, text } of views) {
    if (!model.shown || status.stale || !["done", "error"].includes(status.state)) continue;
    const programs = [...model.above, model].map(({ program }) => program);
    claims.add(JSON.stringify({ programs, text }));
  }
}
console.log([...claims].join("\n"));
