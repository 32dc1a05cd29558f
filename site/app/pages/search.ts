/** Search, with the index that Pagefind made at build time. */

import { element, find } from "../dom";
import { home } from "../home";
import { gettext, ngettext } from "../language";

interface Section {
  title: string;
  url: string;
  /** Escaped by Pagefind, with the matches in `mark` elements. */
  excerpt: string;
  locations: number[];
}

interface Page {
  meta: { title: string };
  sub_results: Section[];
}

interface Result {
  id: string;
  data(): Promise<Page>;
}

interface Pagefind {
  options(options: object): Promise<void>;
  search(query: string): Promise<{ results: Result[] }>;
}

const SECTIONS_EACH = 3;
/** Chinese and Japanese. likelab/pages/search.py indexes each of these characters as a word. */
const UNSPACED = "\\u3005\\u3041-\\u30ff\\u3400-\\u9fff\\u{20000}-\\u{323af}";
const PHRASE = new RegExp(`[${UNSPACED}]+`, "gu");
const WIDE = `[${UNSPACED}\\u3001-\\u303f\\uff01-\\uff5e]`;
const ADDED_SPACE = new RegExp(`(?<=${WIDE}(?:</mark>)?) +(?=(?:<mark>)?${WIDE})`, "gu");

export async function setUpSearch(): Promise<void> {
  const input = find<HTMLInputElement>("#query");
  const pagefind: Pagefind = await import(new URL("pagefind/pagefind.js", home).href);
  await pagefind.options({ baseUrl: home.pathname, noWorker: true });

  async function search(): Promise<void> {
    const query = input.value.trim();
    history.replaceState(
      null,
      "",
      query ? `?${new URLSearchParams({ q: query })}` : location.pathname,
    );
    const results = await matching(pagefind, query);
    if (query !== input.value.trim()) return;
    // Pagefind may put a page with a matching heading anywhere in its order, so all are read.
    const pages = await Promise.all(results.map((result) => result.data()));
    if (query !== input.value.trim()) return;
    const count = pages.length
      ? ngettext("One page found for “{query}”.", "{n} pages found for “{query}”.", pages.length, {
          query,
        })
      : gettext("No pages found for “{query}”.", { query });
    find("#found").textContent = query && count;
    find("#results").replaceChildren(
      ...ranked(pages, wordsIn(query.replace(PHRASE, spaced))).map(pageElement),
    );
  }

  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.oninput = search;
  find("form").onsubmit = (event) => event.preventDefault();
  await search();
}

const spaced = (phrase: string) => ` ${[...phrase].join(" ")} `;
const unspaced = (text: string) => text.replace(ADDED_SPACE, "");

/** Return the pages that have every word of a query, and every phrase in an unspaced script. */
async function matching(pagefind: Pagefind, query: string): Promise<Result[]> {
  const phrases = (query.match(PHRASE) ?? []).map((phrase) => `"${spaced(phrase).trim()}"`);
  const words = query.replace(PHRASE, " ").trim();
  const parts = wordsIn(words).length ? [...phrases, words] : phrases;
  const [first, ...others] = await Promise.all(parts.map((part) => pagefind.search(part)));
  const isInAll = ({ id }: Result) =>
    others.every(({ results }) => results.some((r) => r.id === id));
  return first?.results.filter(isInAll) ?? [];
}

function wordsIn(text: string): string[] {
  const unaccented = text.normalize("NFD").replace(/\p{M}/gu, "");
  return unaccented.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Return 1 for the same word or its plural, less for a word that is half typed or has another ending, or 0. */
function likeness(term: string, word: string): number {
  if ([word, `${word}s`].includes(term) || word === `${term}s`) return 1;
  const stem = term.slice(0, Math.max(4, term.length - 3));
  return word.startsWith(term) || (word.startsWith(stem) && word.length <= term.length + 1)
    ? 0.7
    : 0;
}

/** A heading that has every term scores over 1, and more if it has few other words. */
function headingScore(heading: string, terms: string[]): number {
  const words = wordsIn(heading);
  const found = terms.map((term) => Math.max(0, ...words.map((word) => likeness(term, word))));
  const share = found.reduce((sum, each) => sum + each, 0) / terms.length;
  if (!share || found.includes(0)) return share > 0.5 ? share : 0;
  return 1 + share + Math.min(1, terms.length / words.length) / 4;
}

/** Put matching headings first, both among pages and in each. Pagefind's order settles the rest. */
function ranked(pages: Page[], terms: string[]): Page[] {
  const scored = pages.map(({ meta, sub_results }) => {
    // A page's own title counts for more than a section's heading.
    const score = ({ title }: Section) =>
      headingScore(title, terms) * (title === meta.title ? 1.1 : 1);
    const sections = sub_results.sort(
      (a, b) => score(b) - score(a) || b.locations.length - a.locations.length,
    );
    return { meta, sub_results: sections, score: sections[0] ? score(sections[0]) : 0 };
  });
  return scored.sort((a, b) => b.score - a.score);
}

function pageElement({ meta, sub_results }: Page): HTMLElement {
  const sections = sub_results.slice(0, SECTIONS_EACH).map(sectionElement);
  return element("li", {}, element("h2", {}, unspaced(meta.title)), ...sections);
}

function sectionElement({ title, url, excerpt }: Section): HTMLElement {
  const { childNodes } = new DOMParser().parseFromString(unspaced(excerpt), "text/html").body;
  const words = [...childNodes].map((node) =>
    node.nodeName === "MARK"
      ? element("mark", {}, node.textContent ?? "")
      : (node.textContent ?? ""),
  );
  return element("p", {}, element("a", { href: url }, unspaced(title)), element("br"), ...words);
}
