/** A question in a lesson. It needs no Python. */

import { button, element, find, findAll } from "../dom";
import { gettext, messageLanguage, N_ } from "../language";
import { linkToAssignments } from "../progress/assignment-links";
import { lastTry, withTry } from "../saved/answers";
import * as store from "../saved/store";
import { hasChoices, isSettled, type Judgement, judge, type Key, outcome } from "./judge";

const TRIES_BEFORE_ANSWER = 2;

const NO_ANSWER = {
  one: N_("Choose an answer first."),
  several: N_("Choose at least one answer first."),
  number: N_("Type one number, written like 0.75, 3/4 or 75%."),
  text: N_("Write your prediction first."),
};

const LABELS = {
  "": "",
  "right first time": N_("Answered ✓"),
  right: N_("Answered ✓"),
  shown: N_("Answer shown"),
  tried: "",
  predicted: N_("Predicted"),
};

export function setUpQuestions(): void {
  for (const box of findAll("[data-question]")) new Question(box);
}

class Question {
  private readonly id: string;
  private readonly key: Key;
  private readonly inputs: HTMLInputElement[];
  private readonly headline = element("p", { lang: messageLanguage(), hidden: true });
  private readonly status = element("span", { class: "standing" });
  private readonly showAnswerButton = button(gettext("Show the answer"), () => this.showAnswer());

  constructor(private readonly box: HTMLElement) {
    const { lesson, savedAs = lesson } = find("main").dataset;
    this.id = `${savedAs}/${box.dataset.question}`;
    this.key = JSON.parse(box.dataset.key ?? "");
    this.inputs = findAll(":is(.choice, .entry) > input", box);
    find(".feedback", box).prepend(this.headline);
    find(".entry", box).append(this.status, this.showAnswerButton);
    find(".entry button", box).onclick = () => this.submit();
    for (const input of this.inputs) {
      input.oninput = () => this.changed();
      input.onkeydown = (event) => {
        if (event.key === "Enter" && !event.isComposing) this.submit();
      };
    }
    linkToAssignments(box, "questions", this.id);
    this.restore();
    store.onChange(() => this.restore(), "answers", this.id);
  }

  private get saved() {
    return store.get("answers", this.id);
  }

  private get given(): string {
    const inputs = hasChoices(this.key) ? this.inputs.filter((box) => box.checked) : this.inputs;
    return inputs
      .map(({ value }) => value.trim())
      .sort()
      .join(" ");
  }

  private set given(given: string) {
    for (const input of this.inputs) {
      if (hasChoices(this.key)) input.checked = given.split(" ").includes(input.value);
      else input.value = given;
    }
  }

  /** Fill in the last answer. Its feedback is not shown, so that the page does not shift on load. */
  private restore(): void {
    const last = lastTry(this.saved);
    if (last && !this.given) this.given = last.given;
    this.showRecord();
  }

  private submit(): void {
    const { given, key } = this;
    const judgement = judge(key, given);
    if (!judgement) {
      this.say("", gettext(NO_ANSWER[key.kind]));
      return;
    }
    const tried = { given, right: judgement.right, at: Date.now() };
    store.set("answers", this.id, withTry(this.saved, tried));
    if (key.predicts) this.replyToPrediction(judgement);
    else this.reply(judgement);
    this.showRecord();
  }

  private reply({ right, matched }: Judgement): void {
    const wrong = matched.find((option) => !option.right);
    if (right) this.say("right", gettext("Right."), [...matched.map(({ id }) => id), "why"]);
    else if (matched.length && !wrong)
      this.say("wrong", gettext("Not yet. There is more."), ["hint"]);
    else
      this.say("wrong", gettext("Not yet."), [
        wrong && this.hasReply(wrong.id) ? wrong.id : "hint",
      ]);
  }

  private replyToPrediction({ right, matched }: Judgement): void {
    const replies = [...matched.map(({ id }) => id), "why"];
    if (right) this.say("right", gettext("Right. Now see the result below."), replies);
    else if (right === null)
      this.say("", gettext("Now compare that with the result below."), replies);
    else this.say("wrong", gettext("Not quite. Compare that with the result below."), replies);
  }

  private showAnswer(): void {
    const rights = this.key.options.filter(({ right }) => right);
    const [ids, written] = [rights.map(({ id }) => id), rights[0]?.written];
    const { saved } = this;
    if (saved) store.set("answers", this.id, { ...saved, sawAnswer: true });
    this.given = written ?? ids.join(" ");
    const words = written
      ? gettext("The answer is {answer}.", { answer: written })
      : gettext("The answer is now selected.");
    this.say("", words, [...ids, "why"]);
    this.inputs.find((input) => written || input.checked)?.focus();
    this.showRecord();
  }

  /** A change clears "Right", but advice stays while the reader acts on it. */
  private changed(): void {
    if (this.box.dataset.result === "right") this.say("", "");
    this.showRecord();
  }

  private hasReply(id: string): boolean {
    return Boolean(this.box.querySelector(`[data-reply="${id}"]`));
  }

  private say(result: "" | "right" | "wrong", words: string, replies: string[] = []): void {
    this.box.dataset.result = result;
    this.headline.hidden = !words;
    this.headline.replaceChildren(element("strong", {}, words));
    for (const reply of findAll("[data-reply]", this.box)) {
      reply.hidden = !replies.includes(reply.dataset.reply ?? "");
    }
  }

  private showRecord(): void {
    const { saved, key, box } = this;
    const result = outcome(key, saved);
    const isCurrent = key.predicts || result === "shown" || judge(key, this.given)?.right;
    const label = isCurrent || !isSettled(result) ? LABELS[result] : N_("Answered before");
    this.status.textContent = label && gettext(label);
    this.showAnswerButton.hidden =
      result !== "tried" || (saved?.tries.length ?? 0) < TRIES_BEFORE_ANSWER;
    box.toggleAttribute("data-answered", isSettled(result));
    if (result) this.release();
  }

  /** Show the result that this question held back, unless another still does. */
  private release(): void {
    const name = this.box.dataset.question ?? "";
    for (const held of findAll(`[data-held~="${CSS.escape(name)}"]`)) {
      const others = held.dataset.held?.split(" ").filter((other) => other !== name) ?? [];
      if (others.length) held.dataset.held = others.join(" ");
      else delete held.dataset.held;
    }
  }
}
