/**
 * Cut a lesson's page down to the cell that its address names, before main.ts sets up the cells.
 *
 * This is a classic script. A frame without an origin loads modules only from a host that sends
 * CORS headers, and on any other host it must still show the cell and its stored result.
 */

import { element, find, findAll, parsed } from "../dom";
import { home } from "../home";
import { gettext, messageLanguage, ngettext } from "../language";
import { notify } from "../notices";
import { site } from "../site";
import { addressIn } from "./address";
import { bestMatch } from "./fingerprint";
import styles from "./frame.late.css";
import { headingOf, visibleExamples } from "./lesson";

const root = document.documentElement;
const address = addressIn(location.hash);
const lessonURL = location.href.replace(/#.*/, "");
const lang = messageLanguage();

function wantedCell(): HTMLElement | undefined {
  const named = findAll("[data-cell]:not([hidden])").find((c) => c.dataset.cell === address.embed);
  if (named || !address.like) return named;
  const lesson = address.embed.slice(0, address.embed.lastIndexOf("/") + 1);
  const examples = visibleExamples().filter(({ dataset }) => dataset.cell?.startsWith(lesson));
  const codes = examples.map((cell) => find(".code pre", cell).textContent ?? "");
  return examples[bestMatch(address.like, codes)];
}

/** The cells that run before this one, in order. Each names only cells above it. */
function cellsBefore(cell: HTMLElement): HTMLElement[] {
  const usedBy = ({ dataset }: HTMLElement) => dataset.uses?.split(" ") ?? [];
  const needed = new Set(usedBy(cell));
  const cells: HTMLElement[] = [];
  for (const other of findAll("[data-cell]").reverse()) {
    if (!needed.has(other.id.replace("example-", ""))) continue;
    cells.unshift(other);
    for (const id of usedBy(other)) needed.add(id);
  }
  return cells;
}

function folded(cells: HTMLElement[]): HTMLElement[] {
  const count = cells.filter((cell) => !cell.hidden).length;
  if (!count) return cells;
  const label = ngettext(
    "Continues from {n} earlier cell",
    "Continues from {n} earlier cells",
    count,
  );
  return [element("details", { class: "earlier" }, element("summary", { lang }, label), ...cells)];
}

function header(title: Iterable<Node | string>, href: string, label: string): HTMLElement {
  const link = element("a", { href, target: "_blank", lang }, label);
  return element("header", {}, element("h1", {}, ...title), link);
}

function showCell(main: HTMLElement, cell: HTMLElement): void {
  const heading = headingOf(cell);
  const href = `${lessonURL}#${encodeURIComponent(cell.id || heading.id)}`;
  const article = element("article", {}, ...folded(cellsBefore(cell)), cell);
  main.replaceChildren(header(heading.childNodes, href, gettext("Open the lesson")), article);
  heading.remove();
  // The lesson's other cells are gone, and a frame is too small to become the playground.
  const unwanted = ".uses, [data-action=open], [data-action=download], [data-action=embed]";
  for (const part of findAll(unwanted, main)) part.remove();
  cell.querySelector(":scope > .fold:has([data-output]):has(.bar)")?.setAttribute("open", "");
  for (const link of findAll<HTMLAnchorElement>("a[href]", main)) link.target = "_blank";
}

function showGone(main: HTMLElement): void {
  const isLesson = main.matches(":not(.home)");
  const title = isLesson ? find("h1", main).childNodes : [site.title];
  const top = isLesson
    ? header(title, lessonURL, gettext("Open the lesson"))
    : header(title, new URL("index.html", home).href, gettext("Open the course"));
  const text = gettext(
    "This example or exercise is no longer here. It has been removed, or moved to another page of the course.",
  );
  main.replaceChildren(top, element("p", { class: "cannot-run", lang }, text));
}

async function showCannotRun(): Promise<void> {
  if (root.dataset.script !== "on") return;
  root.dataset.script = "blocked";
  await parsed();
  const text = gettext("The code cannot run on this page. Open the lesson to run it.");
  document.querySelector("article")?.before(element("p", { class: "cannot-run", lang }, text));
}

/** A sandbox may forbid new tabs, in which case the reader is given the address to copy. */
function openLink(event: MouseEvent): void {
  const link = (event.target as Element).closest<HTMLAnchorElement>("a[href]:not(.term)");
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  const tab = open(link.href);
  if (tab) tab.opener = null;
  else
    notify(
      "link",
      gettext("This page cannot open a new tab. Copy the address: {url}", { url: link.href }),
    );
}

/** Canvas and Sakai resize a frame that sends this message, and so does the Embed dialog. */
function reportHeight(): void {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  parent.postMessage(JSON.stringify({ subject: "lti.frameResize", height }), "*");
}

if (address.theme === "light" || address.theme === "dark") root.dataset.theme = address.theme;
document.head.append(element("style", {}, styles));
addEventListener(
  "error",
  ({ target }) => target instanceof HTMLScriptElement && showCannotRun(),
  true,
);
addEventListener("hashchange", () => location.reload());
parsed().then(() => {
  const [main, cell] = [find("main"), wantedCell()];
  if (cell) showCell(main, cell);
  else showGone(main);
  main.className = "";
  root.dataset.embed = "";
  root.hidden = false;
  addEventListener("click", openLink);
  new ResizeObserver(reportHeight).observe(document.body);
});
