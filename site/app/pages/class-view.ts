/** The class view: many progress files side by side. They never leave the teacher's device. */

import { download, element, find, onFiles, withCode } from "../dom";
import { type Progress, readProgress } from "../saved/progress-file";
import type { Attempts } from "../saved/records";
import { site } from "../site";
import { textCell } from "../spreadsheet";
import { questionColumns, showQuestions } from "./class-questions";

interface Exercise {
  id: string;
  title: string;
  /** Each known mistake's message. */
  mistakes: Record<string, string>;
}

const MARKS: Record<string, string> = { passed: "✓", "passed with solution": "(✓)", tried: "×" };

let exercises: Exercise[] = [];

const students = new Map<string, Progress>();

export function setUpClassView(): void {
  exercises = JSON.parse(find("#exercises").textContent ?? "[]");
  onFiles(find("#files"), async (files) => {
    const faults: string[] = [];
    for (const file of files) {
      try {
        add(await readProgress(file, site.id), file.name);
      } catch (error) {
        faults.push((error as Error).message);
      }
    }
    find("#faults").replaceChildren(...faults.map((fault) => element("p", {}, fault)));
    find("#class").hidden = !students.size;
    showTable();
    showMistakes();
    showQuestions([...students.values()]);
  });
  find("#csv").onclick = () => download("class.csv", asCsv());
}

/** Every file gets a row, unless it is the very same export again. */
function add(progress: Progress, fileName: string): void {
  const name = progress.name || fileName;
  students.set(JSON.stringify(progress), { ...progress, name });
}

function outcome(attempts: Attempts | undefined): string {
  if (attempts?.passed) return attempts.sawSolution ? "passed with solution" : "passed";
  return attempts?.checks ? "tried" : "";
}

function inOrder(): Progress[] {
  return [...students.values()].sort((a, b) => a.name.localeCompare(b.name) || a.at - b.at);
}

/** Return the table, with the first so many of the columns about questions. */
function rows(columns: number): string[][] {
  const more = questionColumns(inOrder());
  return [
    ["Student", "Exported", "Passed", ...exercises.map(({ title }) => title)],
    ...inOrder().map(({ name, at, attempts }) => {
      const outcomes = exercises.map(({ id }) => outcome(attempts[id]));
      const passed = outcomes.filter((text) => text.startsWith("passed")).length;
      return [name, new Date(at).toLocaleDateString("sv"), String(passed), ...outcomes];
    }),
  ].map((row, at) => [...row, ...(more[at]?.slice(0, columns) ?? [])]);
}

function asCsv(): string {
  return `\ufeff${rows(Infinity)
    .map((row) => row.map(textCell).join())
    .join("\n")}`;
}

function cellFor(text: string): HTMLElement {
  const mark = MARKS[text];
  if (!mark) return element("td", {}, text);
  const symbol = element("span", { role: "img", "aria-label": text, title: text }, mark);
  return element("td", { "data-outcome": text }, symbol);
}

function rowFor([name = "", ...cells]: string[]): HTMLElement {
  return element("tr", {}, element("th", { scope: "row" }, name), ...cells.map(cellFor));
}

function showTable(): void {
  const [head = [], ...body] = rows(2);
  const headings = head.map((text) => element("th", { scope: "col" }, element("span", {}, text)));
  const passes = exercises.map(({ id }) =>
    String([...students.values()].filter(({ attempts }) => attempts[id]?.passed).length),
  );
  find("#class thead").replaceChildren(element("tr", {}, ...headings));
  find("#class tbody").replaceChildren(...body.map(rowFor));
  find("#class tfoot").replaceChildren(rowFor(["Passed by", "", "", ...passes]));
}

function showMistakes(): void {
  const made = exercises.flatMap(({ id, title, mistakes }) =>
    Object.entries(mistakes).map(([mistake, message]) => {
      const by = [...students.values()].filter(({ attempts }) => attempts[id]?.mistakes[mistake]);
      return { title, message, count: by.length };
    }),
  );
  const common = made.filter(({ count }) => count).sort((a, b) => b.count - a.count);
  find("#mistakes").replaceChildren(
    ...common.map(({ title, message, count }) => {
      const lead = element("strong", {}, `${count} of ${students.size} in ${title}: `);
      return element("li", {}, lead, ...withCode(message));
    }),
  );
}
