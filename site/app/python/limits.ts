/** Limits on a run's output, and error messages for a run that crashes the interpreter. */

import { formatNumber, gettext } from "../language";
import type { Output } from "./messages";
import type { Bytes, RunEvent } from "./protocol";

const MOST_LINES = 200_000;
const MOST_TEXT = 20e6;
const MOST_FIGURES = 50;
const MOST_DISPLAYS = 5000;
const MOST_MARKUP = 30e6;
const MOST_FILES = 50;
const MOST_FILE_BYTES = 100e6;

/** Ends a run from outside Python, where no `except` can catch it. */
export class Halt extends Error {}

export class Limits {
  private lines = 0;
  private bytes = 0;
  private figures = 0;
  private displays = 0;
  private markup = 0;

  countText(text: Bytes): void {
    this.bytes += text.length;
    for (let at = text.indexOf(10); at >= 0; at = text.indexOf(10, at + 1)) this.lines++;
    if (this.lines > MOST_LINES)
      throw tooMuch(gettext("{most} lines", { most: formatNumber(MOST_LINES) }));
    if (this.bytes > MOST_TEXT)
      throw tooMuch(gettext("{most} MB of text", { most: MOST_TEXT / 1e6 }));
  }

  countEvent(event: RunEvent): void {
    if (event.type === "rich") {
      this.markup += event.source.length;
      if (++this.displays > MOST_DISPLAYS)
        throw tooMuch(gettext("{most} values", { most: formatNumber(MOST_DISPLAYS) }));
      if (this.markup > MOST_MARKUP)
        throw tooMuch(gettext("{most} MB of tables and pictures", { most: MOST_MARKUP / 1e6 }));
    } else if (event.type === "clear") {
      this.figures = 0;
    } else if (event.type === "figure" || event.type === "image" || event.type === "animation") {
      if (++this.figures > MOST_FIGURES)
        throw tooMuch(gettext("{most} figures", { most: MOST_FIGURES }));
    }
  }

  /** Offer the files that a run wrote for download. */
  offer(files: [string, Bytes][]): RunEvent[] {
    const size = files.reduce((sum, [, bytes]) => sum + bytes.length, 0);
    if (files.length <= MOST_FILES && size <= MOST_FILE_BYTES) {
      return files.map(([name, bytes]) => ({ type: "file", name, bytes }));
    }
    const text = gettext(
      "The program wrote too much to offer for download. The limit is {files} files and {size} MB.",
      { files: MOST_FILES, size: MOST_FILE_BYTES / 1e6 },
    );
    return [{ type: "note", text }];
  }
}

function tooMuch(amount: string): Halt {
  return new Halt(gettext("The program was stopped after it had shown {amount}.", { amount }), {
    cause: gettext("Look for a loop that never ends, or show less."),
  });
}

export function explainCrash(thrown: unknown): Output {
  const { name, message, status } = thrown as Error & { status?: number };
  if (thrown instanceof Halt) {
    return { type: "error", text: message, hint: thrown.cause as string | undefined };
  }
  if (status !== undefined)
    return { type: "error", text: gettext("The program called _exit({status}).", { status }) };
  if (/call stack|recursion/i.test(message)) {
    return {
      type: "error",
      text: `RecursionError: ${gettext("the calls went deeper than the browser allows")}`,
      hint: gettext(
        "Look for a function that calls itself without end. Calls by way of @cache, partial or __str__ can go only about 300 deep here: use a loop.",
      ),
    };
  }
  return {
    type: "error",
    text: gettext("The program crashed Python ({name}: {message}).", { name, message }),
  };
}
