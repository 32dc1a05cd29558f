/** An exercise: a cell with Check, hints and a record of how it has gone. */

import { element, find, findAll, withCode } from "../dom";
import { gettext } from "../language";
import type { Cause, Screen } from "../notebook/model";
import { announce } from "../notices";
import { linkToAssignments } from "../progress/assignment-links";
import { OtherVersions } from "../progress/other-versions";
import type { Request, RunEvent, Verdict } from "../python/protocol";
import { withCheck, withSolutionSeen } from "../saved/attempts";
import { type Attempts, type Check, cellOf, NO_ATTEMPTS } from "../saved/records";
import * as store from "../saved/store";
import { Cell } from "./cell";

export class Exercise extends Cell {
  private readonly id = this.section.dataset.exercise ?? "";
  private readonly versions = new OtherVersions(this.id, (code) => {
    this.code.replace(code);
    find("[data-action=check]", this.section).focus(); // The button that was pressed has gone.
  });
  /** The Check that is under way, until it is recorded, and any exception that it has raised. */
  private checking: { code: string; error?: string } | undefined;

  constructor(section: HTMLElement) {
    super(section);
    findAll<HTMLDetailsElement>(".hint", section).forEach((hint, at) => {
      hint.open = at < this.attempts.hints;
      hint.ontoggle = () => {
        if (hint.open && at >= this.attempts.hints) this.save({ ...this.attempts, hints: at + 1 });
      };
    });
    const solution = find<HTMLDetailsElement>(".solution", section);
    solution.ontoggle = () => this.save(withSolutionSeen(this.attempts, Date.now()));
    solution.after(this.versions.box);
    if (this.attempts.passed && this.attempts.passedWith === undefined) {
      // Format 1 did not keep the code that passed, so it is taken to be the reader's latest.
      const { undo = this.code.text } = store.get("edits", cellOf(this.id)) ?? {};
      this.save({ ...this.attempts, passedWith: this.code.isEdited ? this.code.text : undo });
    }
    linkToAssignments(section, "exercises", this.id);
    this.showRecord();
    store.onChange(() => this.showRecord(), "attempts", this.id);
    store.onChange(() => this.showRecord(), "versions", cellOf(this.id));
  }

  override run(extra?: Partial<Request>): Promise<void> {
    this.showVerdict(undefined);
    return super.run(extra);
  }

  override reset(): void {
    this.showVerdict(undefined);
    super.reset();
  }

  /** A Check that ends without a verdict is recorded too, unless Python itself has failed. */
  override open(cause: Cause, request: Request): Screen {
    const screen = super.open(cause, request);
    this.checking = request.rubric ? { code: request.code } : undefined;
    return {
      ...screen,
      finish: (state) => {
        if (state === "error") this.record({ result: state, error: this.checking?.error });
        if (state === "stopped") this.record({ result: state });
        return screen.finish(state);
      },
    };
  }

  /** An edit clears a verdict of "Passed", but advice stays while the reader acts on it. */
  protected override edited(): void {
    super.edited();
    if (this.section.querySelector("[data-verdict=passed]")) this.showVerdict(undefined);
    this.showRecord();
  }

  protected override act(action: string): void {
    if (action !== "check") super.act(action);
    else this.run({ rubric: JSON.parse(find(".rubric", this.section).textContent ?? "") });
  }

  protected override receive(event: RunEvent): void {
    if (!this.checking) return;
    if (event.type === "error") this.checking.error = event.exception;
    if (event.type !== "verdict") return;
    const isCurrent = this.checking.code === this.code.text;
    this.record({
      result: event.passed ? "passed" : "failed",
      mistake: event.mistake ?? undefined,
      reason: event.reason ?? undefined,
      function: event.function ?? undefined,
    });
    if (isCurrent || !event.passed) this.showVerdict(event);
    else announce(gettext("The code that you checked was right, but you have changed it since."));
  }

  private get attempts(): Attempts {
    return store.get("attempts", this.id) ?? NO_ATTEMPTS;
  }

  private record(check: Omit<Check, "at">): void {
    if (!this.checking) return;
    this.save(withCheck(this.attempts, { at: Date.now(), ...check }, this.checking.code));
    this.checking = undefined;
  }

  private save(attempts: Attempts): void {
    store.set("attempts", this.id, attempts);
    this.showRecord();
  }

  private showRecord(): void {
    const { passed, passedWith } = this.attempts;
    this.section.toggleAttribute("data-passed", passed);
    this.section.toggleAttribute("data-changed", passed && passedWith !== this.code.text);
    this.versions.show(this.code.text);
  }

  private showVerdict(verdict: Verdict | undefined): void {
    const box = find("[data-verdict]", this.section);
    box.dataset.verdict = verdict ? (verdict.passed ? "passed" : "failed") : "";
    box.replaceChildren();
    if (!verdict) return;
    const headline = verdict.passed ? gettext("Passed.") : gettext("Not yet.");
    const rows = verdict.rows.flatMap(([label = "", text = ""]) => [
      element("dt", {}, label),
      element("dd", {}, text),
    ]);
    box.append(
      element("p", {}, element("strong", {}, headline), " ", ...withCode(verdict.message)),
    );
    if (rows.length) box.append(element("dl", {}, ...rows));
    announce([headline, verdict.message, ...verdict.rows.flat()].join(" "));
  }
}
