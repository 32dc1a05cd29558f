/** An assignment's page: how each of its exercises and questions stands, and its export. */

import { find, findAll } from "../dom";
import { formatDate, gettext, ngettext } from "../language";
import { catalogue, type Listed } from "../questions/catalogue";
import { outcome } from "../questions/judge";
import type { Assignment } from "../saved/assignments";
import { submittedCode } from "../saved/attempts";
import type { Work } from "../saved/records";
import { loadWork } from "../saved/store";
import { isAnswered, isPassed, progressIn, setTick, showDueDates } from "./checklist";
import { setUpTransfer } from "./transfer";

export function setUpAssignment(): void {
  const assignment = JSON.parse(find("[data-assignment][aria-current]").dataset.assignment ?? "");
  showDueDates();
  setUpTransfer(() => show(assignment), assignment);
}

function show(assignment: Assignment): void {
  const work = loadWork();
  for (const item of findAll("[data-id]")) {
    const id = item.dataset.id ?? "";
    showItem(item, isPassed(id), exerciseState(work, id));
  }
  for (const question of catalogue()) {
    const item = find(`[data-asks="${CSS.escape(question.id)}"]`);
    showItem(item, isAnswered(question), questionState(work, question));
  }
  find("#done").textContent = progressIn(assignment).text;
}

function showItem(item: HTMLElement, isDone: boolean, state: string): void {
  setTick(item, isDone);
  item.toggleAttribute("data-started", Boolean(state));
  find(".state", item).textContent = state || gettext("Not started");
}

function exerciseState(work: Work, id: string): string {
  const { passed, sawSolution, passedAt, checks } = work.attempts[id] ?? {};
  if (passed) {
    const state = sawSolution ? gettext("Passed after opening the solution") : gettext("Passed");
    const date = passedAt && formatDate(passedAt, { dateStyle: "medium", timeStyle: "short" });
    return date ? `${state} · ${date}` : state;
  }
  if (checks) return ngettext("Not passed after {n} Check", "Not passed after {n} Checks", checks);
  return submittedCode(work, id) === undefined ? "" : gettext("Edited, but not checked");
}

function questionState({ answers }: Work, question: Listed): string {
  return {
    "": "",
    "right first time": gettext("Right first time"),
    right: gettext("Answered ✓"),
    shown: gettext("Answer shown"),
    tried: gettext("Not right yet"),
    predicted: gettext("Predicted"),
  }[outcome(question, answers[question.id])];
}
