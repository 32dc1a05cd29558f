/** The progress page: assignments, the practice path, the checklist, and code with no other place. */

import { element, find, findAll } from "../dom";
import { gettext, ngettext } from "../language";
import { catalogue } from "../questions/catalogue";
import { notebooks } from "../saved/notebooks";
import { pickFor } from "../saved/path";
import { cellOf } from "../saved/records";
import { loadWork } from "../saved/store";
import { writtenIn } from "../saved/versions";
import { assignments } from "./assignment-links";
import { isAnswered, isPassed, progressIn, setTick, showDueDates } from "./checklist";
import { setUpTransfer } from "./transfer";

export function setUpProgress(): void {
  showDueDates();
  setUpTransfer(show);
}

function show(): void {
  showAssignments();
  for (const item of findAll("[data-needs]")) {
    const needs: string[] = JSON.parse(item.dataset.needs ?? "[]");
    setTick(item, needs.length > 0 && needs.every(isPassed), gettext("Passed:"));
  }
  find("#tally").textContent = [showPath(), showQuestions()].join(" ").trim();
  showOtherCode();
}

function showAssignments(): void {
  for (const assignment of assignments()) {
    const item = find(`[data-assigned="${CSS.escape(assignment.id)}"]`);
    const { done, total, text } = progressIn(assignment);
    setTick(item, done === total);
    find(".state", item).textContent = text;
  }
}

/** Mark the exercises that are on the reader's path, and return a sentence that counts passes. */
function showPath(): string {
  for (const lesson of findAll("[data-path]")) {
    const optional = findAll("[data-id]:not([data-required])", lesson);
    const ids = optional.map(({ dataset }) => dataset.id ?? "");
    const picked = pickFor(lesson.dataset.path ?? "", ids);
    for (const item of optional) item.toggleAttribute("data-picked", item.dataset.id === picked);
  }
  const [path, all] = [findAll("[data-required], [data-picked]"), findAll("[data-id]")];
  const passes = (items: HTMLElement[]) => items.filter((item) => "passed" in item.dataset).length;
  return ngettext(
    "You have passed {passed} of the {n} exercise on your path, and {passed_in_all} of the {all} in all.",
    "You have passed {passed} of the {n} exercises on your path, and {passed_in_all} of the {all} in all.",
    path.length,
    { passed: passes(path), passed_in_all: passes(all), all: all.length },
  );
}

/** Tick the questions that are done, and return a sentence that counts them. */
function showQuestions(): string {
  const answered = catalogue().map(isAnswered);
  for (const [at, item] of findAll("[data-asks]").entries()) setTick(item, Boolean(answered[at]));
  if (!answered.length) return "";
  return ngettext(
    "You have done {done} of the {n} question.",
    "You have done {done} of the {n} questions.",
    answered.length,
    { done: answered.filter(Boolean).length },
  );
}

/** List earlier versions, and edits to cells that no page shows. */
function showOtherCode(): void {
  const shown = new Set<string>(JSON.parse(find("#cells").textContent ?? "[]"));
  for (const { id } of notebooks()[0].cells) shown.add(id);
  const titles = new Map(
    findAll("[data-id]").map((item) => [
      cellOf(item.dataset.id ?? ""),
      find("a", item).textContent,
    ]),
  );
  const { edits, versions } = loadWork();
  const listings = Object.keys({ ...edits, ...versions }).flatMap((cell) => {
    const held = edits[cell] ? writtenIn(edits[cell]) : [];
    const earlier = versions[cell]?.filter((code) => !held.includes(code)) ?? [];
    const codes = shown.has(cell) ? earlier : [...held, ...earlier];
    const listed = codes.map((code) => element("pre", { tabindex: 0 }, code));
    const summary = element("summary", {}, titles.get(cell) ?? cell);
    return codes.length ? [element("details", {}, summary, ...listed)] : [];
  });
  find("#other-code").hidden = !listings.length;
  find("#other-code div").replaceChildren(...listings);
}
