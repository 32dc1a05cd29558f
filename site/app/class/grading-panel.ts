/** The button that grades the class's answers again, and the account of how far that has got. */

import { find } from "../dom";
import { formatNumber, gettext, ngettext } from "../language";
import { announce } from "../notices";
import { explain } from "../python/runtime";
import { allowTime, count, type ExerciseMark, type Program, type Row, type Status } from "./marks";

const PROGRESS_MS = 1000;
/** Laying out a large table takes time from the workers. */
const TABLE_MS = 5000;

interface Listener {
  rows(): Row[];
  onProgress(): void;
  onEnd(): void;
}

export class GradingPanel {
  /** The results so far have been downloaded, so leaving the page loses nothing. */
  isSaved = true;
  private stopper: AbortController | undefined;
  private readonly button = find<HTMLButtonElement>("#regrade");
  private readonly limit = find<HTMLInputElement>("#limit");

  constructor(private readonly listener: Listener) {
    this.button.onclick = () => (this.stopper ? this.stopper.abort() : this.run());
    this.limit.onchange = () => {
      if (this.limit.reportValidity()) allowTime(this.limit.valueAsNumber);
      listener.onEnd();
    };
    addEventListener("beforeunload", (event) => {
      if (this.stopper || !this.isSaved) event.preventDefault();
    });
  }

  show(): void {
    const marks = this.marks.filter(({ status }) => status);
    const waiting = marks.filter(({ pending }) => pending).length;
    const answers = marks.filter(({ programs }) => programs.length).length;
    const graded = answers - waiting;
    const start = graded ? gettext("Grade the rest") : gettext("Grade all answers again");
    this.button.textContent = this.stopper ? gettext("Stop") : start;
    this.button.hidden = !this.stopper && !waiting;
    this.limit.disabled = Boolean(this.stopper);
    Object.assign(find("#grading progress"), {
      hidden: !waiting,
      max: answers || 1,
      value: graded,
    });
    find("#grading").hidden = !marks.length;
    find("#grading").dataset.state = this.stopper ? "running" : waiting ? "idle" : "done";
    find("#graded").textContent = gettext("{graded} of {total} answers graded on this device.", {
      graded: formatNumber(graded),
      total: formatNumber(answers),
    });
    const [refuted, review] = [count(marks, "refuted"), count(marks, "review")];
    showFilter(
      "refuted",
      refuted,
      ngettext("{n} claimed pass does not hold.", "{n} claimed passes do not hold.", refuted),
    );
    showFilter(
      "review",
      review,
      ngettext("{n} answer needs your review.", "{n} answers need your review.", review),
    );
  }

  private get marks(): ExerciseMark[] {
    return this.listener.rows().flatMap(({ exercises }) => exercises);
  }

  private pending(): Program[] {
    return [...new Set(this.marks.flatMap(({ pending }) => pending ?? []))];
  }

  private async run(): Promise<void> {
    if (!this.limit.reportValidity()) return;
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    const timers = [
      setInterval(() => this.show(), PROGRESS_MS),
      setInterval(() => this.listener.onProgress(), TABLE_MS),
    ];
    find("#failure").textContent = "";
    this.show();
    try {
      const { regrade } = await import("./regrade");
      await regrade({ pending: () => this.pending(), seconds: this.limit.valueAsNumber, signal });
    } catch (error) {
      if (!signal.aborted) find("#failure").textContent = explain(error);
    }
    timers.forEach(clearInterval);
    this.stopper = undefined;
    this.isSaved = false;
    this.listener.onEnd();
    announce(find("#tally-of-grades").textContent ?? "");
  }
}

/** Label the button that narrows the table to the students who have such a mark. */
function showFilter(status: Status, marks: number, label: string): void {
  const filter = find(`[data-filter=${status}]`);
  filter.textContent = marks ? label : "";
  filter.hidden = !marks;
  if (!marks) filter.ariaPressed = "false";
}
