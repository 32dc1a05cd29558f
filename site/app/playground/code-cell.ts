/** A playground cell of code. */

import { Cell } from "../cells/cell";
import { isShown } from "../cells/elements";
import { find } from "../dom";
import type { Status } from "../notebook/model";
import type { Output } from "../python/messages";
import type { Program, RunEvent } from "../python/protocol";
import { runtime } from "../python/runtime";

export interface Listener {
  onStatus(): void;
  onShare(): void;
}

export class CodeCell extends Cell {
  /** Its name, and the rest of its program that the notebook decides. */
  settings: Partial<Program> = {};
  /** What its last run has shown, for a notebook file. */
  outputs: Output[] = [];
  private clearsNext = false;

  constructor(
    section: HTMLElement,
    private readonly listener: Listener,
  ) {
    super(section);
    this.code.namesURL = find("main").dataset.names;
    if (section.querySelector(".code .line")) return;
    // Only the editor can colour the code. It waits for Python, and for the cell to be near.
    const watcher = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && this.code.open(),
      { rootMargin: "600px" },
    );
    runtime.settled.then(() => watcher.observe(section));
  }

  get text(): string {
    return this.code.text;
  }

  focus(): void {
    find(".code :is(pre, .cm-content)", this.section).focus();
  }

  override inputs(): Partial<Program> {
    return { ...super.inputs(), ...this.settings };
  }

  override open(...values: Parameters<Cell["open"]>) {
    this.outputs = [];
    return super.open(...values);
  }

  override update(status: Status): void {
    super.update(status);
    this.listener.onStatus();
  }

  protected override act(action: string): void {
    if (action === "share") this.listener.onShare();
    else super.act(action);
  }

  protected override receive(event: RunEvent): void {
    if (event.type === "restart" || event.type === "clear") {
      this.clearsNext = event.type === "clear" && event.wait;
      if (!this.clearsNext) this.outputs = [];
    } else if (isShown(event)) {
      if (this.clearsNext) [this.outputs, this.clearsNext] = [[], false];
      const isReplaced = (old: Output) => "id" in event && "id" in old && old.id === event.id;
      const at = event.type === "rich" && event.id ? this.outputs.findIndex(isReplaced) : -1;
      this.outputs[at < 0 ? this.outputs.length : at] = event as Output;
    }
  }
}
