// Written by `python -m likelab.protocol_types`. Make changes in pycore/running/protocol.py.

import type { FigureSpec } from "../figures/spec";

export type Markup = "html" | "markdown" | "latex";

export type Stream = "out" | "err" | "answer";

export type Point = [number, number];

export type Position = number | Array<Point>;

/** What one repeat ended in, by name. None stands for NaN or an infinity. */
export type Numbers = Array<[string, number | null]>;

/** All that decides what one cell does, given the state that the cells above have left. */
export interface Program {
  code: string;
  /** Hexadecimal. It decides all the randomness that the program does not seed itself. */
  seed: string;
  /** What tracebacks call a cell that shares its state with others. */
  name?: string;
  /** Mixed into the seed in place of `name`, which changes when a playground's cells move. */
  id?: string;
  /** How many times the reader's files have changed. */
  uploads?: number;
  /** Where the first cell starts, within the course's files. */
  folder?: string;
  /** Values are printed as IPython prints them. */
  isNotebook?: boolean;
  /** What it prints is shown as Markdown. */
  printsMarkdown?: boolean;
  /** The cells below go on even if it ends in an error. */
  mayRaise?: boolean;
  positions?: Record<string, Position>;
  /** Each moved control's starting value at the time. */
  starts?: Record<string, Position>;
  answers?: Array<string>;
  /** The values of the clocks that it read, up to its last call of input(). */
  readings?: Array<string>;
  /** Report the files that it uses, so that the build can ship them. */
  tracksFiles?: boolean;
}

export interface RepeatTool {
  name: "repeat";
}

export interface HistogramTool {
  name: "histogram";
  results: Array<Numbers>;
}

export interface StepTool {
  name: "step";
  /** Send no steps, but end at this one and show the figures as they then are. */
  until?: number;
}

export interface Request extends Program {
  /** Other cells go on from the state that this one leaves. */
  isContinued?: boolean;
  /** The code of the cells that will follow, whose imports are best made now. */
  ahead?: Array<string>;
  /** A control was moved, so the same program is likely to run again. */
  isMove?: boolean;
  /** The worker interrupts the run after this many milliseconds. */
  timeLimitMs?: number;
  /** With a rubric the code is graded. */
  rubric?: Record<string, unknown>;
  /** With a tool this is no ordinary run, and no cell goes on from it. */
  tool?: RepeatTool | HistogramTool | StepTool;
}

export interface Text {
  type: "text";
  stream: Stream;
  text: string;
}

export interface Figure {
  type: "figure";
  spec: FigureSpec;
}

export interface Image {
  type: "image";
  png: string;
  width: number;
  height: number;
  alt: string;
}

export interface Animation {
  type: "animation";
  /** Images, as data URLs. */
  frames: Array<string>;
  /** Milliseconds from one frame to the next. */
  interval: number;
}

/** Markup from a program, not yet safe to show. It replaces any earlier with the same `id`. */
export interface Rich {
  type: "rich";
  format: Markup;
  source: string;
  id?: string;
}

/** Take away what the run has shown: at once, or with `wait` when it next shows something. */
export interface Clear {
  type: "clear";
  wait: boolean;
}

/** A value that a book's prose quotes. `events` show it, unless it is only text. */
export interface Glue {
  type: "glue";
  name: string;
  text: string;
  events: Array<Event>;
}

export interface Note {
  type: "note";
  text: string;
  /** The packages that the program has asked pip for, and that the site lacks. */
  missingPackages?: Array<string>;
}

export interface Failure {
  type: "error";
  text: string;
  /** The name of the exception's class. */
  exception?: string;
  /** What the program needed and a site does not have, if that is the cause. */
  lacks?: "package" | "network" | null;
  line?: number | null;
  hint?: string | null;
  /** The code as it was meant, if its fault is a character that only looks right. */
  corrected?: string | null;
}

/** What a run shows. */
export type Output = Text | Figure | Image | Animation | Rich | Clear | Glue | Note | Failure;

export type Picture = Figure | Image | Animation;

export interface Slider {
  kind: "slider";
  label: string;
  start: number;
  value: number;
  low: number;
  high: number;
  step: number;
  play: boolean;
}

export interface Choice {
  kind: "choice";
  label: string;
  start: number;
  value: number;
  options: Array<string>;
}

/** The range of a coordinate. */
export interface Field {
  low: number;
  high: number;
  step: number;
}

export interface Points {
  kind: "points";
  label: string;
  start: Array<Point>;
  value: Array<Point>;
  x: Field;
  y: Field;
  fewest: number;
  most: number;
}

export interface Guess {
  kind: "guess";
  label: string;
  start: Array<Point>;
  /** The reader's sketch. While it is empty, the curve is held back. */
  value: Array<Point>;
  /** The xs at which a sketch can have points. */
  knots: Array<number>;
  y: Field;
}

/** The cell ends in a few random numbers, and so gets the button that repeats it. */
export interface Repeatable {
  kind: "repeat";
  label: string;
}

/** A control that the reader works by dragging on a figure. */
export type Handled = Points | Guess;

export type Control = Slider | Choice | Handled | Repeatable;

export interface Declared {
  type: "control";
  control: Control;
}

/** Why an answer did not pass. Saved progress holds these keys, so none may change. */
export type Reason = "known-mistake" | "missing-function" | "wrong-parameters" | "no-answer" | "wrong-form" | "wrong-answer" | "wrong-distribution" | "same-answer" | "wrong-sign" | "constant-offset" | "rounded" | "forbidden-call" | "replaced-name" | "faulty-exercise";

/** The result of a Check. Only `message` and `rows` depend on the reader's language. */
export interface Verdict {
  type: "verdict";
  passed: boolean;
  message: string;
  reason: Reason | null;
  /** The function that is at fault. */
  function: string | null;
  /** The id of the known mistake that was recognised. */
  mistake: string | null;
  rows: Array<Array<string>>;
}

/** The program is at this line of its cell. */
export interface Line {
  type: "line";
  line: number;
}

/** The files that a run has looked for, and those that it has fetched. */
export interface Used {
  type: "used";
  names: Array<string>;
  fetched: Array<string>;
}

export interface Result {
  type: "result";
  numbers: Numbers;
}

export interface Step {
  type: "step";
  /** The first and last lines of what is about to run, unless the cell has ended. */
  lines: [number, number] | null;
  /** The cell's functions that are under way, outermost first. */
  calls: Array<string>;
  /** A phrase that says what the innermost returns, if it is about to. */
  outcome: string;
  /** The name and value of each, and whether it has just changed. */
  variables: Array<[string, string, boolean]>;
  /** Steps with the same number have the same figures. With 0 they have none. */
  drawings: number;
}

/** What the worker passes on. */
export type Reported = Output | Declared | Verdict | Line | Used | Result | Step;

export interface NeedsInput {
  need: "input";
  readings: Array<string>;
}

export interface NeedsImports {
  need: "imports";
  imports: Array<string>;
  packs: Array<string>;
  /** The pack of each import, so that the first can be made while the others download. */
  importPacks?: Array<string | null>;
}

export interface NeedsFile {
  need: "file";
  name: string;
}

/** The run has gone as far as was wanted. */
export interface NeedsNothing {
  need: "nothing";
}

export type ProgramNeed = NeedsInput | NeedsImports | NeedsFile | NeedsNothing;

export interface Pause {
  type: "pause";
  until: ProgramNeed;
}

export interface Sleep {
  type: "sleep";
  seconds: number;
}

/** What the cell did depends on its seed. */
export interface Random {
  type: "random";
}

export type Event = Reported | Pause | Sleep | Random;
