/** The status line and the Stop button under a cell's code. */

import { button, element, find } from "../dom";
import { gettext, pgettext } from "../language";
import type { State, Status } from "../notebook/model";
import { loadingText, onLoadingChange } from "../status";

/** An automatic run that ends within this time changes neither the buttons nor the status. */
const QUIET_MS = 200;

/** In a status, this character marks the place of the link to the cell that is waited for. */
const LINK = "\ufffc";

/** The value of `data-state`, for the states where it differs from the model's name. */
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
  private drawn: [text: string, blocker?: HTMLElement] = [""];

  constructor(private readonly section: HTMLElement) {
    this.status = find(".status", section);
    this.stop = find("[data-action=stop]", section);
  }

  get text(): string {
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
    const text = loading || statusText(status, this.isEdited);
    if (text === this.drawn[0] && other?.section === this.drawn[1]) return;
    this.drawn = [text, other?.section];
    const [before = "", after = ""] = text.split(LINK);
    const offer =
      other && status.state === "queued" ? [" ", button(gettext("Stop it"), other.stop)] : [];
    this.status.replaceChildren(before, ...(other ? [linkTo(other.section), after, ...offer] : []));
  }
}

function statusText({ state, stale, line, otherState }: Status, isEdited: boolean): string {
  const cell = LINK;
  if (state === "queued" && otherState) return gettext("Waiting for {cell}", { cell });
  if (state === "queued" || state === "running") return gettext("Running");
  if (state === "asking") return gettext("Waiting for your answer");
  if (state === "blocked") {
    if (otherState === "asking")
      return gettext("Waiting on {cell}, which has a question", { cell });
    if (otherState === "error") return gettext("Waiting on {cell}, which has an error", { cell });
    return gettext("Waiting on {cell}", { cell });
  }
  if (state === "stopped")
    return line ? gettext("Stopped at line {line}", { line }) : gettext("Stopped");
  if (stale === "above") return gettext("Out of date");
  if (stale || (state === "idle" && isEdited)) return gettext("Edited, not yet run");
  return { idle: "", done: pgettext("a run has ended", "Done"), error: gettext("Error") }[state];
}

function linkTo(section: HTMLElement): HTMLElement {
  const link = element(
    "a",
    { href: `#${section.id}` },
    section.dataset.label ?? gettext("another cell"),
  );
  link.onclick = (event) => {
    event.preventDefault();
    section.scrollIntoView({ block: "center" });
    find("[data-action=run]", section).focus({ preventScroll: true });
  };
  return link;
}
