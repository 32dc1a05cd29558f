/** A program's HTML, Markdown or LaTeX as markup that is safe to put in the page. */

import { fromHtml } from "hast-util-from-html";
import { select } from "hast-util-select";
import { toHtml } from "hast-util-to-html";
import { toString as textOf } from "hast-util-to-string";
import { h } from "hastscript";
import { gettext } from "../language";
import type { Rich } from "../python/messages";
import { sanitised } from "./sanitise";

const COLOURED = "[style*=color], [style*=background], [color], [bgcolor]";

export async function renderRich({ format, source }: Rich): Promise<string> {
  const maths = format === "html" ? undefined : await import("./maths");
  const html = maths?.[format === "latex" ? "fromLatex" : "fromMarkdown"](source) ?? source;
  const tree = sanitised(fromHtml(html, { fragment: true }));
  if (!textOf(tree).trim() && !select("img, hr, table, audio, video, [style]", tree)) {
    return /<script/i.test(html)
      ? unshown(gettext("This output is drawn by a script, which does not run here."))
      : "";
  }
  // Colours of a program's own were chosen for a white page.
  const ground = select(COLOURED, tree) ? ' class="on-white"' : "";
  maths?.typeset(tree);
  return `<div${ground}>${toHtml(tree, { allowDangerousHtml: true })}</div>\n`;
}

/** A notice in the place of a value. */
export function unshown(text: string): string {
  return toHtml(h("p.unshown", text));
}
