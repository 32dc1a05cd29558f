/** Show a student's code, with colours and line numbers. */

import { highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { highlighter } from "../cells/highlighter";
import { element } from "../dom";
import { gettext } from "../language";

/** Longer code is shown plain, since colouring it would hold up the page. */
const LONGEST_COLOURED = 20_000;

export function listing(code: string): HTMLElement {
  const pre = element("pre", { tabindex: 0, role: "group", "aria-label": gettext("Code") });
  if (code.length > LONGEST_COLOURED) pre.append(code);
  else pre.append(...colouredLines(code.trimEnd()).flatMap((line) => [line, "\n"]));
  return element("div", { class: "code", dir: "ltr" }, pre);
}

function colouredLines(code: string): HTMLElement[] {
  const lines: HTMLElement[] = [];
  const startLine = () => lines.push(element("span", { class: "line" }));
  const add = (text: string, classes: string) =>
    lines.at(-1)?.append(classes ? element("span", { class: classes }, text) : text);
  startLine();
  highlightCode(code, parser.parse(code), highlighter, add, startLine);
  return lines;
}
