/** Show a program's HTML, Markdown or LaTeX. What makes it safe loads on first use. */

import { element, findAll } from "../dom";
import { home } from "../home";
import type { Rich } from "../python/messages";
import { site } from "../site";

export async function showRich(box: HTMLElement, event: Rich): Promise<void> {
  const html = await (await import("../rich/render")).renderRich(event);
  if (html.includes('class="katex')) await loadMathsStyles();
  box.innerHTML = html;
}

async function loadMathsStyles(): Promise<void> {
  const { href } = new URL(site.mathsStyles, home);
  if (findAll<HTMLLinkElement>("link").some((link) => link.href === href)) return;
  const link = document.head.appendChild(element("link", { rel: "stylesheet", href }));
  await new Promise((settled) => Object.assign(link, { onload: settled, onerror: settled }));
}
