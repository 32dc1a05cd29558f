/** Load the style sheet for formulas, on a page that came without any. */

import { element, findAll } from "./dom";
import { home } from "./home";
import { site } from "./site";

export async function loadMathsStyles(): Promise<void> {
  const { href } = new URL(site.mathsStyles, home);
  if (findAll<HTMLLinkElement>("link").some((link) => link.href === href)) return;
  const link = document.head.appendChild(element("link", { rel: "stylesheet", href }));
  await new Promise((settled) => Object.assign(link, { onload: settled, onerror: settled }));
}
