/** Show a program's HTML, Markdown or LaTeX. The sanitiser loads on first use. */

import { loadMathsStyles } from "../maths-styles";
import type { Rich } from "../python/messages";

export async function showRich(box: HTMLElement, event: Rich): Promise<void> {
  const html = await (await import("../rich/render")).renderRich(event);
  if (html.includes('class="katex')) await loadMathsStyles();
  box.innerHTML = html;
}
