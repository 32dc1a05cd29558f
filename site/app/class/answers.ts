/** What the dialog shows: all of one student's answers, or all the answers to one item. */

import { button, element, withCode } from "../dom";
import { gettext, joinAnd, ngettext } from "../language";
import type { Exercise, Question } from "./course";
import { listing } from "./listing";
import {
  ExerciseMark,
  labelOf,
  type Mark,
  type Program,
  type QuestionMark,
  type Row,
  STATUSES,
  type Status,
} from "./marks";
import { described } from "./questions";
import { assignToOneStudent, type Student } from "./students";
import type { Submission } from "./submissions";
import { dateOf } from "./table";

export interface Actions {
  /** A result has changed. */
  refresh(): void;
  /** A file has changed hands. */
  regroup(): void;
  remove(file: Submission): void;
}

export function studentsAnswers({ student, marks }: Row, actions: Actions): HTMLElement[] {
  const answers = marks
    .filter(({ status }) => status)
    .map((mark) =>
      element(
        "section",
        { "data-item": mark.item.id },
        element("h3", {}, link(mark.item), badge(mark.status)),
        ...(mark instanceof ExerciseMark ? exerciseAnswer(mark, actions) : questionAnswer(mark)),
      ),
    );
  return [...identity(student, actions), ...(answers.length ? answers : [nothing()])];
}

/** Students who gave the same answer are listed together, and the commonest answers come first. */
export function classAnswers(
  item: Exercise | Question,
  rows: Row[],
  actions: Actions,
): HTMLElement[] {
  const groups = new Map<unknown, { mark: Mark; names: string[] }>();
  for (const { student, marks } of rows) {
    const mark = marks.find((each) => each.item === item);
    if (!mark?.status) continue;
    const answer =
      mark instanceof ExerciseMark ? mark.best?.code : mark.tries.map(({ given }) => given);
    const key = JSON.stringify([mark.status, answer]);
    if (!groups.has(key)) groups.set(key, { mark, names: [] });
    groups.get(key)?.names.push(student.name);
  }
  const answers = [...groups.values()]
    .sort((a, b) => b.names.length - a.names.length)
    .map(({ mark, names }) =>
      element(
        "section",
        {},
        element(
          "h3",
          {},
          ngettext("{n} student", "{n} students", names.length),
          badge(mark.status),
        ),
        note(joinAnd(names)),
        ...(mark instanceof ExerciseMark ? graded(mark.best, actions) : [tries(mark)]),
      ),
    );
  const prompt = "prompt" in item ? [element("p", {}, ...withCode(item.prompt))] : [];
  return [...prompt, ...(answers.length ? answers : [nothing()])];
}

export function link({ url, title }: Exercise | Question): HTMLElement {
  return element("a", { href: url, target: "_blank" }, title);
}

function identity(student: Student, { regroup, remove }: Actions): HTMLElement[] {
  const { files, lookalikes } = student;
  const separate = (file: Submission) => {
    assignToOneStudent(files);
    assignToOneStudent([file]);
    regroup();
  };
  const items = files.map((file) =>
    element(
      "li",
      {},
      element("span", {}, element("bdi", {}, file.path), ` · ${dateOf(file.progress.at)}`),
      ...(files.length > 1 ? [button(gettext("Someone else’s"), () => separate(file))] : []),
      button(gettext("Remove"), () => remove(file)),
    ),
  );
  const warnings = lookalikes.map((other) => {
    const join = () => {
      assignToOneStudent([...files, ...other.files]);
      regroup();
    };
    return element(
      "p",
      { class: "lookalike" },
      element(
        "span",
        {},
        gettext("Another student has this name or number."),
        element("br"),
        summaryOf(other),
      ),
      button(gettext("Treat as one student"), join),
    );
  });
  return [note(summaryOf(student)), element("ul", { class: "files" }, ...items), ...warnings];
}

function summaryOf({ name, number, account, at }: Student): string {
  const parts = [name, number, account?.name, account?.id, dateOf(at)];
  return [...new Set(parts)].filter(Boolean).join(" · ");
}

function exerciseAnswer(
  { attempts, best, programs }: ExerciseMark,
  actions: Actions,
): HTMLElement[] {
  const { checks = 0, hints = 0, sawSolution, passedAt } = attempts ?? {};
  const facts = [
    ngettext("{n} check", "{n} checks", checks),
    hints && ngettext("{n} hint", "{n} hints", hints),
    sawSolution && gettext("opened the solution"),
    passedAt && gettext("claims a pass on {date}", { date: dateOf(passedAt) }),
  ];
  const others = programs
    .filter((program) => program !== best)
    .map((program) =>
      element(
        "details",
        {},
        element("summary", {}, gettext("Another version")),
        ...graded(program, actions),
      ),
    );
  return [note(facts.filter(Boolean).join(" · ")), ...graded(best, actions), ...others];
}

function graded(program: Program | undefined, { refresh }: Actions): HTMLElement[] {
  if (!program) return [element("p", {}, gettext("The file has no code for this exercise."))];
  const { code, result } = program;
  if (!result?.message) return [listing(code)];
  const message = element(
    "p",
    { "data-result": result.verdict },
    element("span", {}, ...withCode(result.message)),
  );
  const accept = () => {
    program.result = { verdict: "passed", message: gettext("You have accepted this answer.") };
    refresh();
  };
  if (result.verdict === "review") message.append(button(gettext("Accept"), accept));
  return [message, listing(code)];
}

function questionAnswer(mark: QuestionMark): HTMLElement[] {
  return [note(...withCode(mark.item.prompt)), tries(mark)];
}

function tries({ item, tries, outcome }: QuestionMark): HTMLElement {
  const lines = tries.map(({ given }) => withCode(described(item, given)));
  if (outcome === "shown") lines.push([gettext("opened the solution")]);
  return element("ol", {}, ...lines.map((line) => element("li", {}, ...line)));
}

function badge(status: Status): HTMLElement {
  const text = status && `${STATUSES[status].symbol} ${labelOf(status)}`;
  return element("span", { class: "badge", "data-status": status }, text);
}

function note(...parts: (Node | string)[]): HTMLElement {
  return element("p", { class: "aside" }, ...parts);
}

function nothing(): HTMLElement {
  return element("p", {}, gettext("No answers were handed in."));
}
