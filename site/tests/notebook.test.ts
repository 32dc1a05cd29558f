/** The states of cells, with a Python that ends each cell when the test says so. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Notebook } from "../app/notebook/notebook";
import type { Python } from "../app/notebook/run";
import type { Outcome, Program } from "../app/python/protocol";
import { type Ending, type Job, leavesState } from "../app/python/session";
import { TextView } from "./views";

/** It has no checkpoints, so every job starts from the top. */
class SlowPython implements Python {
  isImporting = false;
  running: Program | undefined;
  job: Job | undefined;
  private resume: (outcome: Partial<Ending>) => void = () => {};

  async run(job: Job & { signal: AbortSignal }): Promise<Ending> {
    this.job = job;
    for (let cell = 0; ; cell++) {
      job.signal.throwIfAborted();
      const program = job.above[cell] ?? job.request;
      this.running = program;
      job.onStart(cell);
      const outcome = await new Promise<Partial<Ending>>((resolve, reject) => {
        this.resume = resolve;
        job.signal.addEventListener("abort", () => reject(job.signal.reason));
      }).finally(() => {
        this.running = undefined;
      });
      const usual = { end: "done", isRandom: false, isBloated: false, milliseconds: 1 } as const;
      const ending = { ...usual, cell, ...outcome };
      if (program === job.request || !leavesState(program, ending)) return ending;
      job.onPass?.(cell, ending);
    }
  }

  async end(...outcomes: Partial<Ending>[]): Promise<void> {
    for (const outcome of outcomes) {
      await setImmediate();
      assert.ok(this.running, "no cell is running");
      this.resume(outcome);
    }
    await setImmediate();
  }
}

const ASKS: Partial<Outcome> = { end: { need: "input", readings: ["7"] } };

function setUp() {
  const python = new SlowPython();
  const timers: (() => void)[] = [];
  const notebook = new Notebook(python, () => new Promise((resume) => timers.push(resume)));
  const [a, b, c] = ["a", "b", "c"].map((code) => new TextView(notebook, code)) as [
    TextView,
    TextView,
    TextView,
  ];
  notebook.refresh();
  const states = () =>
    [a, b, c].map(({ status }) => status.state + (status.stale ? ` ${status.stale}` : "")).join();
  const wait = async () => {
    for (const resume of timers.splice(0)) resume();
    await setImmediate();
  };
  return { python, notebook, a, b, c, states, wait };
}

test("cells above run in turn, and keep a result that is the same", async () => {
  const { python, notebook, a, b, c, states } = setUp();
  notebook.run(c.model);
  assert.equal(states(), "running,idle,queued");
  assert.equal(c.status.waitingFor, a.model);
  await python.end({}, {}, {});
  assert.equal(states(), "idle,idle,done");
  assert.deepEqual([a.screens, b.screens, c.screens], [0, 0, 1]);
});

test("running all waits at an error, and goes on once that is mended", async () => {
  const { python, notebook, a, states } = setUp();
  notebook.runFrom(a.model);
  await python.end({ end: "error" });
  assert.equal(states(), "error,blocked,idle");
  notebook.run(a.model);
  await python.end({}, {}, {}, {}, {}, {});
  assert.equal(states(), "done,done,done");
  notebook.runFrom(a.model);
  notebook.stop(a.model);
  await python.end();
  assert.equal(python.running, undefined);
});

test("a cell that is taken out never runs, and holds none up", async () => {
  const { python, notebook, a, b, c, states } = setUp();
  notebook.run(c.model);
  notebook.arrange([a.model, c.model]);
  await python.end();
  assert.equal(python.running, undefined);
  assert.equal(c.status.stale, "above");
  notebook.arrange([a.model, b.model, c.model]);
  notebook.run(c.model);
  await python.end({}, { end: "error" });
  assert.equal(c.status.waitingFor, b.model);
  notebook.arrange([a.model, c.model, b.model]);
  assert.match(states(), /error above,stopped above$/);
});

test("an edit puts the cells below out of date, and undoing it does not", async () => {
  const { python, notebook, b, states } = setUp();
  b.code = "other";
  notebook.refresh();
  assert.equal(states(), "idle,idle edited,idle above");
  b.code = "b";
  notebook.refresh();
  assert.equal(states(), "idle,idle,idle");
  b.code = "other";
  notebook.refresh();
  notebook.update();
  await python.end({}, {}, {}, {}, {});
  assert.equal(states(), "idle,done,done");
  b.code = "b";
  notebook.reset(b.model);
  assert.equal(states(), "idle,idle,done above");
});

test("only a run that drew something changes the seed for the cells below", async () => {
  const { python, notebook, a, b, states } = setUp();
  notebook.run(a.model);
  await python.end({});
  assert.equal(states(), "done,idle,idle");
  notebook.run(a.model);
  const seed = python.job?.freshSeed;
  notebook.run(b.model);
  await python.end({ isRandom: true });
  assert.equal(python.job?.above[0]?.seed, seed);
  await python.end({}, {});
  assert.equal(states(), "done,done,idle above");
});

test("a cell waits on an error above, and goes on once that is mended", async () => {
  const { python, notebook, a, b, c, states } = setUp();
  a.code = "wrong";
  notebook.run(c.model);
  await python.end({ end: "error" });
  notebook.run(b.model);
  await setImmediate();
  assert.equal(states(), "error,blocked above,blocked above");
  assert.deepEqual([a.screens, c.status.waitingFor], [1, a.model]);
  notebook.stop(b.model);
  a.code = "right";
  notebook.run(a.model);
  await python.end({}, {}, {}, {});
  assert.equal(states(), "done,done,done");
});

test("an answer goes to the program that asked, and a move keeps it", async () => {
  const { python, notebook, a, b, states } = setUp();
  notebook.run(a.model);
  const seed = python.job?.freshSeed;
  await python.end(ASKS);
  notebook.run(b.model);
  await setImmediate();
  assert.equal(states(), "asking,blocked,idle");
  notebook.answer(a.model, "yes");
  const { answers, readings } = python.running ?? {};
  assert.deepEqual([python.running?.seed, answers, readings], [seed, ["yes"], ["7"]]);
  await python.end({}, {}, {});
  assert.equal(states(), "done,done,idle above");
  a.positions = { x: 1 };
  notebook.move(a.model);
  assert.deepEqual(python.running?.answers, ["yes"]);
});

test("Stop on a cell above stops the cell that it runs for, and says where", async () => {
  const { python, notebook, a, c, states } = setUp();
  notebook.run(c.model);
  python.job?.onEvent(0, { type: "line", line: 4 });
  notebook.stop(a.model);
  await setImmediate();
  assert.equal(states(), "stopped,idle,stopped");
  assert.deepEqual([a.status.line, c.status.line], [4, undefined]);
});

test("Reset during a run leaves the cell idle", async () => {
  for (const endings of [[], [{}]]) {
    const { python, notebook, b, states } = setUp();
    notebook.run(b.model);
    await python.end(...endings);
    notebook.reset(b.model);
    await setImmediate();
    assert.equal(states(), "idle,idle,idle");
    assert.equal(python.running, undefined);
  }
});

test("cheap cells follow a control, and a costly one is tried only once", async () => {
  const { python, notebook, a, states, wait } = setUp();
  a.positions = { x: 1 };
  notebook.move(a.model);
  await python.end({});
  await wait();
  await python.end({}, {}, {}, {}, { end: { need: "time" } });
  assert.equal(states(), "done,done,idle above");
  a.positions = { x: 2 };
  notebook.move(a.model);
  await python.end({}, {}, {});
  await wait();
  assert.equal(states(), "done,done,idle above");
  assert.equal(python.running, undefined);
});

test("moves during a run become one run, which cuts short only the cell's own", async () => {
  const { python, notebook, b, wait } = setUp();
  for (const x of [1, 2, 3]) {
    b.positions = { x };
    notebook.move(b.model);
  }
  const first = python.job;
  await wait();
  assert.equal(python.job, first);
  await python.end({}, {});
  assert.deepEqual(python.running?.positions, { x: 3 });
  b.positions = { x: 4 };
  notebook.move(b.model);
  await wait();
  await python.end({}, {});
  assert.deepEqual([b.model.shown?.at(-1)?.positions, b.status.state], [{ x: 4 }, "done"]);
});
