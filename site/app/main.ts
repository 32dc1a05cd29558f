/** Every page starts here. */

import { find, findAll, parsed, pause } from "./dom";
import { setUpFrame } from "./embed/frame";
import { keepOffline } from "./offline/register";
import { setUpLesson } from "./pages/lesson";
import { setUpSearch } from "./pages/search";
import { prefetchOnFirstVisit } from "./python/assets";
import { isChromium } from "./python/launch";
import { runtime } from "./python/runtime";
import { setUpQuestions } from "./questions/question";
import { isEmbedded, savesData, site, startsAtLoad } from "./site";
import { onLoadingChange, showStatus } from "./status";
import { setUpTerms } from "./terms/marks";

const root = document.documentElement;
if (startsAtLoad) {
  prefetchOnFirstVisit();
  runtime.warm();
}

function setUpTheme(): void {
  find("#theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    try {
      localStorage.setItem("likelab-theme", root.dataset.theme);
    } catch {
      // It lasts for this page.
    }
  };
}

/** Scroll a long table of contents to the page on show. */
function setUpContents(): void {
  const contents = find("#contents");
  const current = contents.querySelector("[aria-current]");
  const reveal = () => {
    const { bottom = 0 } = current?.getBoundingClientRect() ?? {};
    if (bottom > innerHeight * 0.85) contents.scrollTop += bottom - innerHeight / 2;
  };
  requestAnimationFrame(reveal);
  contents.addEventListener("toggle", reveal);
}

/** Lay out, in slices of 10 ms, the parts of the page that first-paint.ts put off so that Python could start. */
async function layOutTheRest(): Promise<void> {
  if (!("lazyLayout" in root.dataset)) return;
  let deadline = 0;
  for (const part of findAll("article > *")) {
    if (performance.now() > deadline) {
      await pause();
      deadline = performance.now() + 10;
    }
    part.style.contentVisibility = "visible";
    part.getBoundingClientRect();
  }
  delete root.dataset.lazyLayout;
}

async function speedUpLaterVisits(): Promise<void> {
  if (!isChromium) return;
  await runtime.settled;
  await (await import("./python/code-cache")).fillCodeCache();
}

const pages: Record<string, () => unknown> = {
  playground: async () => (await import("./pages/playground")).setUpPlayground(),
  progress: async () => (await import("./progress/progress-page")).setUpProgress(),
  assignment: async () => (await import("./progress/assignment-page")).setUpAssignment(),
  search: setUpSearch,
  "class-view": () => {}, // It has a script of its own.
};

parsed().then(async () => {
  setUpTheme();
  setUpContents();
  showStatus();
  onLoadingChange(showStatus);
  setUpQuestions();
  setUpTerms();
  if (isEmbedded) setUpFrame();
  else await (pages[find("main").dataset.page ?? ""] ?? setUpLesson)();
  root.dataset.live = "";
  for (const moved of findAll("[data-moved]")) {
    moved.dispatchEvent(new Event("input", { bubbles: true }));
  }
  for (const pressed of findAll("[data-pressed]")) pressed.click();
  if (isEmbedded) return;
  keepOffline(site.runs || savesData ? runtime.settled : Promise.resolve())
    .then(speedUpLaterVisits)
    .catch(() => {}); // They will only be slower.
  if (runtime.phase === "off") layOutTheRest();
  else runtime.settled.then(layOutTheRest);
});
