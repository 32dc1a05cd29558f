/** An exercise: a cell with Check, hints and a record of how it has gone. */

import { element, find, findAll, withCode } from "../dom";
import { announce } from "../notices";
import type { Request, RunEvent, Verdict } from "../python/protocol";
import { type Attempts, NO_ATTEMPTS } from "../saved/records";
import * as store from "../saved/store";
import { Cell } from "./cell";

export class Exercise extends Cell {
  private readonly id = this.section.dataset.exercise ?? "";
  private readonly hints = findAll<HTMLDetailsElement>(".hint", this.section);
  /** The code as it was at the last press of Check. */
  private checked = "";

  constructor(section: HTMLElement) {
    super(section);
    this.hints.forEach((hint, at) => {
      hint.open = at < this.attempts.hints;
      hint.ontoggle = () =>
        hint.open && at >= this.attempts.hints && this.record({ hints: at + 1 });
    });
    const solution = find<HTMLDetailsElement>(".solution", section);
    solution.ontoggle = () => this.attempts.passed || this.record({ sawSolution: true });
    if (this.attempts.passed && this.attempts.passedWith === undefined) {
      // Format 1 did not keep the code that passed, so it is taken to be the reader's latest.
      const { undo = this.code.text } = store.get("edits", section.dataset.cell ?? "") ?? {};
      this.record({ passedWith: this.code.isEdited ? this.code.text : undo });
    }
    this.showRecord();
    store.onChange(() => this.showRecord(), "attempts", this.id);
  }

  override run(extra?: Partial<Request>): Promise<void> {
    this.showVerdict(undefined);
    return super.run(extra);
  }

  override reset(): void {
    this.showVerdict(undefined);
    super.reset();
  }

  /** Advice stays while the reader acts on it, but a pass was for the code as it was. */
  protected override edited(): void {
    super.edited();
    if (this.section.querySelector("[data-verdict=passed]")) this.showVerdict(undefined);
    this.showRecord();
  }

  protected override act(action: string): void {
    if (action === "check") this.check();
    else super.act(action);
  }

  private check(): void {
    this.checked = this.code.text;
    this.run({ rubric: JSON.parse(find(".rubric", this.section).textContent ?? "") });
  }

  protected override receive(event: RunEvent): void {
    if (event.type !== "verdict") return;
    const { passed, checks, mistakes } = this.attempts;
    const made = event.mistake ? { [event.mistake]: (mistakes[event.mistake] ?? 0) + 1 } : {};
    this.record({
      passed: passed || event.passed,
      ...(event.passed && { passedWith: this.checked }),
      checks: checks + 1,
      mistakes: { ...mistakes, ...made },
    });
    if (!event.passed || this.checked === this.code.text) this.showVerdict(event);
    else announce("The code that you checked was right, but you have changed it since.");
  }

  private get attempts(): Attempts {
    return store.get("attempts", this.id) ?? NO_ATTEMPTS;
  }

  private record(change: Partial<Attempts>): void {
    store.set("attempts", this.id, { ...this.attempts, ...change });
    this.showRecord();
  }

  private showRecord(): void {
    const { passed, passedWith } = this.attempts;
    this.section.toggleAttribute("data-passed", passed);
    this.section.toggleAttribute("data-changed", passed && passedWith !== this.code.text);
  }

  private showVerdict(verdict: Verdict | undefined): void {
    const box = find("[data-verdict]", this.section);
    box.dataset.verdict = verdict ? (verdict.passed ? "passed" : "failed") : "";
    box.replaceChildren();
    if (!verdict) return;
    const headline = element("strong", {}, verdict.passed ? "Passed. " : "Not yet. ");
    const rows = verdict.rows.flatMap(([label = "", text = ""]) => [
      element("dt", {}, label),
      element("dd", {}, text),
    ]);
    box.append(element("p", {}, headline, ...withCode(verdict.message)));
    if (rows.length) box.append(element("dl", {}, ...rows));
    announce([headline.textContent, verdict.message, ...verdict.rows.flat()].join(" "));
  }
}
