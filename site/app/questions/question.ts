/** A question in a lesson. It needs no Python. */

import { button, element, find, findAll } from "../dom";
import { lastTry, withTry } from "../saved/answers";
import * as store from "../saved/store";
import { hasChoices, isSettled, type Judgement, judge, type Key, outcome } from "./judge";

const TRIES_BEFORE_OFFER = 2;

const NO_ANSWER = {
  one: "Choose an answer first.",
  several: "Choose at least one answer first.",
  number: "Type one number, written like 0.75, 3/4 or 75%.",
  text: "Write your prediction first.",
};

const STANDING = {
  "": "",
  "right first time": "Answered ✓",
  right: "Answered ✓",
  shown: "Answer shown",
  tried: "",
  predicted: "Predicted",
};

export function setUpQuestions(): void {
  for (const box of findAll("[data-question]")) new Question(box);
}

class Question {
  private readonly id: string;
  private readonly key: Key;
  private readonly inputs: HTMLInputElement[];
  private readonly headline = element("p", { lang: "en", hidden: true });
  private readonly standing = element("span", { class: "standing" });
  private readonly offer = button("Show the answer", () => this.showAnswer());

  constructor(private readonly box: HTMLElement) {
    const { lesson, savedAs = lesson } = find("main").dataset;
    this.id = `${savedAs}/${box.dataset.question}`;
    this.key = JSON.parse(box.dataset.key ?? "");
    this.inputs = findAll(":is(.choice, .entry) > input", box);
    find(".feedback", box).prepend(this.headline);
    find(".entry", box).append(this.standing, this.offer);
    find(".entry button", box).onclick = () => this.submit();
    for (const input of this.inputs) {
      input.oninput = () => this.changed();
      input.onkeydown = (event) => {
        if (event.key === "Enter" && !event.isComposing) this.submit();
      };
    }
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

  /** Replies wait for a press, so that nothing on the page moves as it loads. */
  private restore(): void {
    const last = lastTry(this.saved);
    if (last && !this.given) this.given = last.given;
    this.showRecord();
  }

  private submit(): void {
    const { given, key } = this;
    const judgement = judge(key, given);
    if (!judgement) {
      this.say("", NO_ANSWER[key.kind]);
      return;
    }
    store.set(
      "answers",
      this.id,
      withTry(this.saved, { given, right: judgement.right, at: Date.now() }),
    );
    if (key.predicts) this.replyToPrediction(judgement);
    else this.reply(judgement);
    this.showRecord();
  }

  private reply({ right, matched }: Judgement): void {
    const wrong = matched.find((option) => !option.right);
    if (right) this.say("right", "Right.", [...matched.map(({ id }) => id), "why"]);
    else if (matched.length && !wrong) this.say("wrong", "Not yet. There is more.", ["hint"]);
    else this.say("wrong", "Not yet.", [wrong && this.hasReply(wrong.id) ? wrong.id : "hint"]);
  }

  private replyToPrediction({ right, matched }: Judgement): void {
    const replies = [...matched.map(({ id }) => id), "why"];
    if (right) this.say("right", "Right. Now see the result below.", replies);
    else if (right === null) this.say("", "Now compare that with the result below.", replies);
    else this.say("wrong", "Not quite. Compare that with the result below.", replies);
  }

  private showAnswer(): void {
    const rights = this.key.options.filter(({ right }) => right);
    const [ids, written] = [rights.map(({ id }) => id), rights[0]?.written];
    const { saved } = this;
    if (saved) store.set("answers", this.id, { ...saved, sawAnswer: true });
    this.given = written ?? ids.join(" ");
    const words = written ? `The answer is ${written}.` : "The answer is now selected.";
    this.say("", words, [...ids, "why"]);
    this.inputs.find((input) => written || input.checked)?.focus();
    this.showRecord();
  }

  /** Advice stays while the reader acts on it, but "Right" was for the answer as it was. */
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
    this.standing.textContent =
      isCurrent || !isSettled(result) ? STANDING[result] : "Answered before";
    this.offer.hidden = result !== "tried" || (saved?.tries.length ?? 0) < TRIES_BEFORE_OFFER;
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
