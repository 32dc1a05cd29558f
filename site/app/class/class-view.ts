/** The class view: a class's progress files, read and graded on the teacher's device. */

import { download, element, find, findAll } from "../dom";
import { gettext, locale, ngettext } from "../language";
import { site } from "../site";
import { type Scope, scopes, wholeCourse } from "./course";
import { asCsv, details, scores } from "./gradebook";
import { GradingPanel } from "./grading-panel";
import { labelOf, Row, STATUSES, type Status } from "./marks";
import { mistakeItems } from "./mistakes";
import { onPick, type Sources } from "./picking";
import { questionItems } from "./questions";
import { showRanking } from "./ranking";
import { studentsIn } from "./students";
import { Drop, type Submission } from "./submissions";
import { Table } from "./table";

/** Showing the count after every file would slow the reading. */
const REPORT_EVERY = 20;

class ClassView {
  private submissions: Submission[] = [];
  private rows: Row[] = [];
  private readonly faults = new Set<string>();
  private readonly skipped = new Set<string>();
  private reading = Promise.resolve();
  private readonly scopeMenu = find<HTMLSelectElement>("#scope");
  private readonly actions = {
    refresh: () => {
      this.grading.isSaved = false;
      this.refresh();
    },
    regroup: () => this.regroup(),
    remove: (file: Submission) => {
      this.submissions = this.submissions.filter((other) => other !== file);
      this.regroup();
    },
  };
  private readonly table: Table = new Table({
    openStudent: async (row, item) => {
      const { openStudent } = await import("./dialog");
      openStudent(this.table.shown, row, this.actions, item);
    },
    openItem: async (item) => {
      const { openItem } = await import("./dialog");
      const { exercises, questions } = this.scope;
      openItem([...exercises, ...questions], item, this.table.shown, this.actions);
    },
  });
  private readonly grading = new GradingPanel({
    rows: () => this.rows,
    onProgress: () => this.table.update(),
    onEnd: () => this.refresh(),
  });

  constructor() {
    this.setUpScopes();
    showKey();
    onPick(findAll("#drop input"), (sources) => {
      this.reading = this.reading.then(() => this.add(sources));
    });
    find("#scores").onclick = () => this.save("scores", scores);
    find("#details").onclick = () => this.save("details", details);
  }

  private get scope(): Scope {
    return scopes.find(({ id }) => id === this.scopeMenu.value) ?? wholeCourse;
  }

  private setUpScopes(): void {
    const asked = new URLSearchParams(location.hash.slice(1)).get("assignment");
    const options = scopes.map(({ id, title }) => new Option(title, id, false, id === asked));
    this.scopeMenu.append(...options);
    this.scopeMenu.onchange = () => this.regroup();
    find("#scope-field").hidden = scopes.length === 1;
  }

  /** If every file is for one assignment, scores should be out of that, not the whole course. */
  private chooseAssignmentOf(files: Submission[]): void {
    const isNamedByAll = ({ id }: Scope) => files.every((file) => file.progress.assignment === id);
    if (files.length) this.scopeMenu.value ||= scopes.find(isNamedByAll)?.id ?? "";
  }

  private async add(sources: Sources): Promise<void> {
    const status = find("#read");
    const drop = new Drop((count) => {
      if (count % REPORT_EVERY !== 1) return;
      status.textContent = ngettext("Reading… {n} file", "Reading… {n} files", count);
    });
    status.ariaBusy = "true";
    await drop.read(sources);
    if (!this.submissions.length) this.chooseAssignmentOf(drop.submissions);
    const known = new Set(this.submissions.map(fingerprint));
    this.submissions.push(...drop.submissions.filter((file) => !known.has(fingerprint(file))));
    if (!drop.submissions.length && !drop.faults.length) {
      drop.faults.push(gettext("No progress file was found in what you added."));
    }
    extend(find("#faults"), this.faults, drop.faults);
    extend(find("#skipped"), this.skipped, drop.skipped);
    this.regroup();
    status.ariaBusy = null;
  }

  /** Sort the files by student again, and show everything afresh. */
  private regroup(): void {
    const { scope, submissions } = this;
    const byName = new Intl.Collator(locale(), { numeric: true });
    const students = studentsIn(submissions).sort((a, b) => byName.compare(a.name, b.name));
    this.rows = students.map((student) => new Row(student, scope));
    find<HTMLDialogElement>("#answers").close();
    find("#class").hidden = !students.length;
    find("#drop").toggleAttribute("data-compact", students.length > 0);
    find("#read").textContent = [
      ngettext("{n} student", "{n} students", students.length),
      ngettext("{n} file", "{n} files", submissions.length),
    ].join(" · ");
    this.showSummaries();
    this.table.show(this.rows, scope);
  }

  private refresh(): void {
    this.showSummaries();
    this.table.update();
    this.table.arrange();
  }

  private showSummaries(): void {
    this.grading.show();
    showRanking(find("#mistakes"), mistakeItems(this.rows, this.scope));
    showRanking(find("#questions"), questionItems(this.rows, this.scope));
  }

  private save(kind: string, tabulate: typeof scores): void {
    const separator = find<HTMLSelectElement>("#separator").value;
    const name = [site.id, this.scope.id, kind].filter(Boolean).join("-");
    download(`${name}.csv`, asCsv(tabulate(this.rows, this.scope), separator));
    this.grading.isSaved = true;
  }
}

/** The same file, added a second time, has the same fingerprint. */
function fingerprint({ path, progress }: Submission): string {
  return `${path} ${JSON.stringify(progress)}`;
}

/** Add lines to a list of notices. None is ever taken away. */
function extend(box: HTMLElement, shown: Set<string>, lines: string[]): void {
  const list = find("ul", box);
  for (const line of lines) {
    if (!shown.has(line)) list.append(element("li", {}, line));
    shown.add(line);
  }
  find(".count", box).textContent = `(${shown.size})`;
  box.hidden = !shown.size;
}

function showKey(): void {
  const entries = Object.entries(STATUSES).map(([status, { symbol }]) =>
    element("li", {}, element("b", { "data-status": status }, symbol), labelOf(status as Status)),
  );
  find("#key").prepend(...entries);
}

new ClassView();
