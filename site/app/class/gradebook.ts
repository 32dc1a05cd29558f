/** The class's marks as CSV files. */

import { gettext } from "../language";
import { textCell } from "../spreadsheet";
import type { Scope } from "./course";
import { count, countClaimed, ExerciseMark, labelOf, type Mark, type Row } from "./marks";

type Cell = string | number | undefined;
type Column = [heading: string, value: (row: Row) => Cell];

/** A row for each student. A score that has not been verified is left empty. */
export function scores(rows: Row[], { exercises, questions }: Scope): Cell[][] {
  const ofExercises: Column[] = [
    [gettext("Exercises claimed"), (row) => countClaimed(row.exercises)],
    [gettext("Exercises verified"), (row) => count(row.exercises, "verified")],
    [gettext("Not yet graded"), (row) => row.exercises.filter(({ pending }) => pending).length],
    [gettext("To review"), (row) => count(row.exercises, "review")],
  ];
  const ofQuestions: Column[] = [
    [gettext("Questions verified"), (row) => count(row.questions, "verified")],
    [gettext("Right first time"), (row) => row.questions.filter(isRightFirstTime).length],
  ];
  const columns: Column[] = [
    ...identity(),
    [gettext("Exported"), ({ student }) => timestamp(student.at)],
    [gettext("Total verified"), (row) => row.total],
    [gettext("Out of"), () => exercises.length + questions.length],
    ...(exercises.length ? ofExercises : []),
    ...(questions.length ? ofQuestions : []),
  ];
  return [
    [
      ...columns.map(([heading]) => heading),
      ...[...exercises, ...questions].map(({ title }) => title),
    ],
    ...rows.map((row) => [...columns.map(([, value]) => value(row)), ...row.marks.map(score)]),
  ];
}

/** A row for each exercise or question that a student has tried. */
export function details(rows: Row[]): Cell[][] {
  const columns = identity();
  const headings = [
    ...columns.map(([heading]) => heading),
    gettext("Exercise or question"),
    gettext("Claimed"),
    gettext("Verified"),
    gettext("Status"),
    gettext("Tries"),
    gettext("Hints"),
    gettext("Opened the solution"),
    gettext("Grader’s message"),
  ];
  const lines = rows.flatMap((row) =>
    row.marks
      .filter(({ status }) => status)
      .map((mark) => [
        ...columns.map(([, value]) => value(row)),
        ...[mark.item.title, Number(mark.isClaimed), score(mark), labelOf(mark.status)],
        ...effort(mark),
      ]),
  );
  return [headings, ...lines];
}

/** Excel needs the byte order mark to read the file as UTF-8. */
export function asCsv(table: Cell[][], separator: string): string {
  const lines = table.map((cells) =>
    cells.map((cell) => textCell(String(cell ?? ""), separator)).join(separator),
  );
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

function identity(): Column[] {
  return [
    [gettext("Student"), ({ student }) => student.name],
    [gettext("Student number"), ({ student }) => student.number],
    [gettext("Platform name"), ({ student }) => student.account?.name],
    [gettext("Platform ID"), ({ student }) => student.account?.id],
  ];
}

function score(mark: Mark): Cell {
  const isOpen = mark instanceof ExerciseMark && (mark.pending || mark.status === "review");
  return isOpen ? undefined : Number(mark.status === "verified");
}

function effort(mark: Mark): Cell[] {
  if (!(mark instanceof ExerciseMark))
    return [mark.tries.length, "", Number(mark.outcome === "shown"), ""];
  const { checks = 0, hints = 0, sawSolution = false } = mark.attempts ?? {};
  return [checks, hints, Number(sawSolution), mark.best?.result?.message];
}

function isRightFirstTime({ outcome }: { outcome: string }): boolean {
  return outcome === "right first time";
}

/** Sweden writes local time as 2027-01-31 23:59, which spreadsheets everywhere take as a date. */
function timestamp(at: number): string {
  return new Date(at).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}
