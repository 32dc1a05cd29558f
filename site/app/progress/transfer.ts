/** The form that exports and imports progress files. */

import { button, download, element, find, onFiles } from "../dom";
import { gettext } from "../language";
import type { Assignment } from "../saved/assignments";
import { exportProgress, importProgress, loadStudent, saveStudent } from "../saved/device";
import { type Progress, readProgress } from "../saved/progress-file";
import * as store from "../saved/store";
import { isSomeoneElse } from "../saved/student";
import { site } from "../site";

const FIELDS = ["name", "number"] as const;

/** `showWork` is called now, and whenever an import or another tab changes the work. */
export function setUpTransfer(showWork: () => void, assignment?: Assignment): void {
  for (const field of FIELDS) {
    const input = find<HTMLInputElement>(`#${field}`);
    const save = () => saveStudent({ [field]: input.value.trim() });
    input.oninput = save;
    if (input.value && !loadStudent()[field]) save(); // It was typed while the page loaded.
  }
  const show = () => {
    const student = loadStudent();
    for (const field of FIELDS) {
      const input = find<HTMLInputElement>(`#${field}`);
      if (input.value.trim() !== student[field]) input.value = student[field];
    }
    showWork();
  };
  show();
  onChangesSettled(show);
  find("#export").onclick = () => exportFile(assignment);
  const picker = find<HTMLInputElement>("#import");
  onFiles(picker, async (files) => {
    for (const file of files) await importFile(file, show);
  });
  if (picker.files?.length) picker.dispatchEvent(new Event("change")); // Picked while loading.
}

/** An import in another tab changes hundreds of records, and each sends an event. */
function onChangesSettled(listen: () => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  store.onChange(() => {
    clearTimeout(timer);
    timer = setTimeout(listen, 50);
  });
}

function exportFile(assignment: Assignment | undefined): void {
  const progress = exportProgress(assignment);
  const { name, number } = progress;
  const parts = [site.id, name, number, assignment?.id ?? "progress"];
  const file = `${
    parts
      .join(" ")
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-") ?? "progress"
  }.json`;
  download(file, JSON.stringify(progress, null, 1));
  const isUnsigned = Boolean(assignment) && !name && !number;
  const notice = find("#exported");
  notice.dataset.tone = isUnsigned ? "warn" : "good";
  notice.textContent = isUnsigned
    ? gettext("{file} does not say who you are. Type your name and export it again.", { file })
    : gettext("Exported as {file}. Look for it in your downloads.", { file });
}

/** Each file adds its own line to the log, so that no file's notice hides another's. */
async function importFile(file: File, show: () => void): Promise<void> {
  const line = find("#imported").appendChild(element("p"));
  const say = (tone: string, ...parts: (string | Node)[]) => {
    line.dataset.tone = tone;
    line.replaceChildren(...parts);
  };
  let progress: Progress;
  try {
    progress = await readProgress(file, site.id);
  } catch (error) {
    return say("bad", (error as Error).message, " ", gettext("It was not imported."));
  }
  const merge = () => {
    importProgress(progress);
    show();
    const values = { file: file.name };
    say("good", gettext("Imported {file}, and merged it with the work on this device.", values));
  };
  if (!isSomeoneElse(loadStudent(), progress)) return merge();
  const { name, number } = progress;
  const student = name && number ? `${name} (${number})` : name || number;
  const warning = gettext(
    "{file} is the work of {student}, not of the student named above. A merge cannot be undone.",
    { file: file.name, student },
  );
  say("warn", warning, " ", button(gettext("Import it anyway"), merge));
}
