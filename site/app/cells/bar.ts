/** The line under a cell's code that says how it stands. */

import { button, element, find } from "../dom";
import type { State, Status } from "../notebook/model";
import { loadingText, onLoadingChange } from "../status";

/** A run that the reader did not press for changes no button or word if it ends so soon. */
const QUIET_MS = 200;

/** What `data-state` says. */
const ATTRIBUTES: Partial<Record<State, string>> = {
  queued: "running",
  asking: "waiting",
  blocked: "waiting",
};

/** The cell that another is waiting for. */
export interface Blocker {
  section: HTMLElement;
  stop(): void;
}

export class Bar {
  private readonly status: HTMLElement;
  private readonly stop: HTMLButtonElement;
  private current: [Status, Blocker | undefined] | undefined;
  private isEdited = false;
  private busy: AbortController | undefined;
  private isQuiet = false;
  private drawn: [words: string, blocker?: HTMLElement] = [""];

  constructor(private readonly section: HTMLElement) {
    this.status = find(".status", section);
    this.stop = find("[data-action=stop]", section);
  }

  get words(): string {
    return this.status.textContent ?? "";
  }

  show(status: Status, blocker: Blocker | undefined, isEdited: boolean): void {
    const { state, cause, stale } = status;
    const { dataset } = this.section;
    this.current = [status, blocker];
    if (dataset.state !== (ATTRIBUTES[state] ?? state)) dataset.state = ATTRIBUTES[state] ?? state;
    if (stale) dataset.stale = stale;
    else delete dataset.stale;
    if (state !== "queued" && state !== "running") {
      this.busy?.abort();
      [this.busy, this.isQuiet] = [undefined, false];
    } else if (!this.busy || cause === "run") {
      this.beginRun(cause !== "run");
    }
    this.showEdited(isEdited);
  }

  showEdited(isEdited: boolean): void {
    this.isEdited = isEdited;
    this.draw();
  }

  private beginRun(isQuiet: boolean): void {
    this.busy?.abort();
    this.busy = new AbortController();
    this.isQuiet = isQuiet;
    const { signal } = this.busy;
    onLoadingChange(() => this.draw(), signal);
    setTimeout(() => {
      if (signal.aborted) return;
      this.isQuiet = false;
      this.draw();
    }, QUIET_MS);
  }

  private draw(): void {
    if (this.isQuiet || !this.current) return;
    const [status, blocker] = this.current;
    const isLive = ["queued", "running", "asking", "blocked"].includes(status.state);
    if (!isLive && document.activeElement === this.stop) {
      find("[data-action=run]", this.section).focus();
    }
    this.stop.disabled = !isLive;
    const loading = this.busy && loadingText();
    const other = loading ? undefined : blocker;
    const words = loading || wordsFor(status, this.isEdited);
    if (words === this.drawn[0] && other?.section === this.drawn[1]) return;
    this.drawn = [words, other?.section];
    const [before = "", after = ""] = words.split("…");
    const offer = other && status.state === "queued" ? [button("Stop it", other.stop)] : [];
    this.status.replaceChildren(before, ...(other ? [linkTo(other.section), after, ...offer] : []));
  }
}

/** An ellipsis stands for the cell that is waited for. */
function wordsFor({ state, stale, line, otherState }: Status, isEdited: boolean): string {
  if (state === "queued") return otherState ? "Waiting for … " : "Running";
  if (state === "running") return "Running";
  if (state === "asking") return "Waiting for your answer";
  if (state === "blocked") {
    const reasons = { asking: ", which has a question", error: ", which has an error" };
    return `Waiting on …${reasons[otherState as keyof typeof reasons] ?? ""}`;
  }
  if (state === "stopped") return line ? `Stopped at line ${line}` : "Stopped";
  if (stale === "above") return "Out of date";
  if (stale || (state === "idle" && isEdited)) return "Edited, not yet run";
  return { idle: "", done: "Done", error: "Error" }[state];
}

function linkTo(section: HTMLElement): HTMLElement {
  const link = element("a", { href: `#${section.id}` }, section.dataset.label ?? "another cell");
  link.onclick = (event) => {
    event.preventDefault();
    section.scrollIntoView({ block: "center" });
    find("[data-action=run]", section).focus({ preventScroll: true });
  };
  return link;
}
