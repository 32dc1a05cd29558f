/** The progress page: the practice path, the checklist, and export and import. */

import { download, element, find, findAll, onFiles } from "../dom";
import { catalogue } from "../questions/catalogue";
import { isSettled, outcome } from "../questions/judge";
import { notebooks } from "../saved/notebooks";
import { pickFor } from "../saved/path";
import { readProgress } from "../saved/progress-file";
import * as store from "../saved/store";
import { exportProgress, importProgress, loadWork, saveStudent } from "../saved/work";
import { site } from "../site";

export function setUpProgress(): void {
  show();
  store.onChange(show);
  find("#export").onclick = () => {
    const name = find<HTMLInputElement>("#name").value.trim();
    const stem = [site.id, name, "progress"].join(" ").match(/[\p{L}\p{N}]+/gu) ?? [];
    saveStudent({ name });
    download(`${stem.join("-")}.json`, JSON.stringify(exportProgress(), null, 1));
  };
  onFiles(find("#import"), async (files) => {
    try {
      for (const progress of await Promise.all(files.map((file) => readProgress(file, site.id))))
        importProgress(progress);
      find("#imported").textContent = "Imported, and merged with the work on this device.";
      show();
    } catch (error) {
      find("#imported").textContent = `${(error as Error).message} Nothing was changed.`;
    }
  });
}

function show(): void {
  const isPassed = (id: string) => Boolean(store.get("attempts", id)?.passed);
  for (const item of findAll("[data-needs]")) {
    const needs: string[] = JSON.parse(item.dataset.needs ?? "[]");
    const passed = needs.length > 0 && needs.every(isPassed);
    item.toggleAttribute("data-passed", passed);
    find(".tick", item).setAttribute("aria-label", passed ? "Passed:" : "To do:");
  }
  for (const lesson of findAll("[data-path]")) {
    const optional = findAll("[data-id]:not([data-required])", lesson);
    const ids = optional.map(({ dataset }) => dataset.id ?? "");
    const picked = pickFor(lesson.dataset.path ?? "", ids);
    for (const item of optional) item.toggleAttribute("data-picked", item.dataset.id === picked);
  }
  const share = (items: HTMLElement[]) =>
    `${items.filter((item) => "passed" in item.dataset).length} of the ${items.length}`;
  const path = share(findAll("[data-required], [data-picked]"));
  find("#tally").textContent =
    `You have passed ${path} exercises on your path, and ${share(findAll("[data-id]"))} in all.${showQuestions()}`;
  showStrays();
}

/** Tick the questions that are done, and return a sentence that counts them. */
function showQuestions(): string {
  const done = catalogue().map((asked) =>
    isSettled(outcome(asked, store.get("answers", asked.id))),
  );
  findAll("[data-asks]").forEach((item, at) => {
    item.toggleAttribute("data-passed", done[at]);
    find(".tick", item).setAttribute("aria-label", done[at] ? "Done:" : "To do:");
  });
  const count = done.filter(Boolean).length;
  return done.length ? ` You have done ${count} of the ${done.length} questions.` : "";
}

/** Edits whose cell is not in this edition would otherwise be out of reach. */
function showStrays(): void {
  const cells = new Set<string>(JSON.parse(find("#cells").textContent ?? "[]"));
  for (const { id } of notebooks()[0].cells) cells.add(id);
  const { edits, versions } = loadWork();
  const strays = Object.entries(edits).filter(
    ([id, { code, base }]) => !cells.has(id) && code !== base,
  );
  for (const [id, codes] of Object.entries(versions))
    strays.push(...codes.map((code): (typeof strays)[0] => [id, { code, base: "", at: 0 }]));
  find("#strays").hidden = !strays.length;
  find("#strays div").replaceChildren(
    ...strays.map(([id, { code }]) =>
      element("details", {}, element("summary", {}, id), element("pre", { tabindex: 0 }, code)),
    ),
  );
}
