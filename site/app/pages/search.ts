/** Search, with the index that Pagefind made at build time. */

import { element, find } from "../dom";
import { home } from "../home";

interface Section {
  title: string;
  url: string;
  /** Escaped by Pagefind, with the matches in `mark` elements. */
  excerpt: string;
  locations: number[];
}

interface Pagefind {
  options(options: object): Promise<void>;
  search(query: string): Promise<{
    results: { data(): Promise<{ meta: { title: string }; sub_results: Section[] }> }[];
  }>;
}

const MOST_PAGES = 12;
const SECTIONS_EACH = 3;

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
    const { results } = query ? await pagefind.search(query) : { results: [] };
    const pages = await Promise.all(results.slice(0, MOST_PAGES).map((result) => result.data()));
    if (query !== input.value.trim()) return;
    const count = results.length === 1 ? "One page" : `${results.length || "No"} pages`;
    find("#found").textContent = query && `${count} found for “${query}”.`;
    find("#results").replaceChildren(
      ...pages.map(({ meta, sub_results }) => {
        const best = sub_results.sort((a, b) => b.locations.length - a.locations.length);
        const sections = best.slice(0, SECTIONS_EACH).map(sectionElement);
        return element("li", {}, element("h2", {}, meta.title), ...sections);
      }),
    );
  }

  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.oninput = search;
  find("form").onsubmit = (event) => event.preventDefault();
  await search();
}

function sectionElement({ title, url, excerpt }: Section): HTMLElement {
  const { childNodes } = new DOMParser().parseFromString(excerpt, "text/html").body;
  const words = [...childNodes].map((node) =>
    node.nodeName === "MARK"
      ? element("mark", {}, node.textContent ?? "")
      : (node.textContent ?? ""),
  );
  return element("p", {}, element("a", { href: url }, title), element("br"), ...words);
}
