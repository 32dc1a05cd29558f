/** The card beside a term. Its text is taken from the page that the term links to. */

import { element, find, findAll, pause } from "../dom";
import { loadMathsStyles } from "../maths-styles";
import styles from "./card.late.css";

/** Milliseconds for which a pointer may pass over a term, or cross from the term to its card. */
const GRACE = 200;
const GAP = 6;

document.head.appendChild(document.createElement("style")).append(styles);

const main = find("main");
const card = main.appendChild(element("div", { id: "definition", role: "tooltip", hidden: true }));
const pages = new Map<string, Document>();
let owner: HTMLElement | undefined;

/** Show a term's definition, if it `isWanted` still when that has arrived. */
export async function showCard(term: HTMLAnchorElement, isWanted: () => boolean): Promise<void> {
  const [entry] = await Promise.all([entryAt(term.href), pause(GRACE)]);
  if (entry.querySelector(".katex")) await loadMathsStyles();
  if (!isWanted()) return;
  hide();
  owner = term;
  term.setAttribute("aria-describedby", card.id);
  card.replaceChildren(entry);
  card.hidden = false;
  placeBeside(term);
}

function hide(): void {
  owner?.removeAttribute("aria-describedby");
  owner = undefined;
  card.hidden = true;
}

async function pageAt(address: string): Promise<Document> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Return a copy of the term and the definition at an address. */
async function entryAt(href: string): Promise<HTMLElement> {
  const [address = "", anchor = ""] = href.split("#");
  const page = pages.get(address) ?? (await pageAt(address));
  const entry = `dt:has(#${CSS.escape(decodeURIComponent(anchor))})`;
  const [term, meaning] = [page.querySelector(entry), page.querySelector(`${entry} ~ dd`)];
  if (!term || !meaning) throw new Error(`There is no definition at ${href}`);
  pages.set(address, page);
  const title = element("p", {}, element("a", { href }, ...term.cloneNode(true).childNodes));
  const copy = element("div", {}, title, ...meaning.cloneNode(true).childNodes);
  for (const part of findAll("*", copy)) {
    part.removeAttribute("id");
    for (const name of ["href", "src"]) {
      const relative = part.getAttribute(name);
      if (relative !== null) part.setAttribute(name, new URL(relative, address).href);
    }
    // The keyboard reaches these by following the term's own link.
    if (part.matches("a, [tabindex]")) part.tabIndex = -1;
  }
  return copy;
}

/** Put the card below the term, or above where there is more room, and within the column. */
function placeBeside(term: HTMLElement): void {
  const [words, column] = [term.getBoundingClientRect(), main.getBoundingClientRect()];
  const room = innerHeight - words.bottom;
  const isAbove = room < card.offsetHeight + GAP && words.top > room;
  const top = isAbove ? words.top - card.offsetHeight - GAP : words.bottom + GAP;
  const left = Math.min(words.left - column.left, column.width - card.offsetWidth);
  card.style.translate = `${Math.round(Math.max(left, 0))}px ${Math.round(top - column.top)}px`;
}

const isOutside = (target: EventTarget | null) =>
  !card.contains(target as Node | null) && !owner?.contains(target as Node | null);

addEventListener("keydown", ({ key }) => key === "Escape" && hide());
addEventListener("pointerdown", ({ target }) => isOutside(target) && hide());
addEventListener("focusin", ({ target }) => isOutside(target) && hide());
addEventListener("resize", () => owner && placeBeside(owner));
card.addEventListener("click", ({ target }) => (target as Element).closest("a") && hide());
addEventListener("pointerout", async ({ target, pointerType }) => {
  if (pointerType !== "mouse" || isOutside(target)) return;
  await pause(GRACE);
  if (!card.matches(":hover") && !owner?.matches(":hover, :focus-visible")) hide();
});
