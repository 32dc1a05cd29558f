/** Export this device's work, and merge a progress file into it. */

import { site } from "../site";
import { type Assignment, workFor } from "./assignments";
import { mergeWork } from "./merge";
import { BLANK, FIRST, SavedNotebook } from "./notebooks";
import { FORMAT, type Progress, VERSION } from "./progress-file";
import { randomId, type Student, WORK_KINDS } from "./records";
import * as store from "./store";
import { mergeStudents, NO_STUDENT } from "./student";

const READER = "reader";

export function loadStudent(): Student {
  return store.get("student", READER) ?? NO_STUDENT;
}

export function saveStudent(change: Partial<Student>): void {
  store.set("student", READER, { ...loadStudent(), ...change });
}

export function exportProgress(assignment?: Assignment): Progress {
  if (!loadStudent().ids.length) saveStudent({ ids: [randomId()] });
  return {
    format: FORMAT,
    version: VERSION,
    course: site.id,
    title: site.title,
    assignment: assignment?.id,
    ...loadStudent(),
    at: Date.now(),
    ...(assignment ? workFor(assignment, store.loadWork()) : store.loadWork()),
  };
}

export function importProgress(progress: Progress): void {
  const merged = mergeWork(store.loadWork(), progress);
  // Displaced code is stored first. If the storage fills up, nothing more there is replaced.
  for (const kind of new Set(["versions", ...WORK_KINDS] as const)) {
    for (const [id, record] of Object.entries(merged[kind])) {
      (store.saving.isOn ? store.set : store.hold)(kind, id, record);
    }
  }
  saveStudent(mergeStudents(loadStudent(), progress));
  // A file without notebook records comes from a playground that showed its first notebook.
  const showedFirst = progress.edits[FIRST] && !Object.keys(progress.notebooks).length;
  if (showedFirst && store.all("notebooks").length) {
    new SavedNotebook(FIRST, store.get("notebooks", FIRST) ?? BLANK).open();
  }
}
