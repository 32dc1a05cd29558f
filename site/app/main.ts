/** Every page starts here. */

import { Cell } from "./cells/cell";
import { Exercise } from "./cells/exercise";
import { find, findAll, parsed } from "./dom";
import { keepOffline } from "./offline/register";
import { runtime } from "./python/runtime";
import { pickFor } from "./saved/path";
import { site } from "./site";
import { onLoadingChange, showStatus } from "./status";

const root = document.documentElement;
const savesData = (navigator as { connection?: { saveData: boolean } }).connection?.saveData;
if (site.runs && !savesData) runtime.warm();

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

function setUpLesson(): void {
  const cells = new Map<string, Cell>();
  for (const section of findAll("[data-cell]")) {
    const uses = (section.dataset.uses?.split(" ") ?? []).flatMap((id) => cells.get(id) ?? []);
    const cell = section.dataset.exercise ? new Exercise(section) : new Cell(section, uses);
    cells.set(cell.name, cell);
  }
  const lesson = find("main").dataset.lesson ?? "";
  const optional = findAll("[data-exercise]:not([data-required])");
  const picked = pickFor(
    lesson,
    optional.map(({ dataset }) => dataset.exercise ?? ""),
  );
  optional.find(({ dataset }) => dataset.exercise === picked)?.setAttribute("data-picked", "");
  for (const tool of findAll("[data-tool]")) {
    tool.onclick = async () => (await import("./pages/lesson")).useTool(tool, [...cells.values()]);
  }
}

const pages: Record<string, () => Promise<{ setUp(): unknown }>> = {
  playground: () => import("./pages/playground"),
  progress: () => import("./pages/progress"),
  search: () => import("./pages/search"),
  "class-view": () => import("./pages/class-view"),
};

parsed().then(async () => {
  setUpTheme();
  showStatus();
  onLoadingChange(showStatus);
  const page = pages[find("main").dataset.page ?? ""];
  if (page) await (await page()).setUp();
  else setUpLesson();
  root.dataset.live = "";
  for (const pressed of findAll("[data-pressed]")) pressed.click();
  keepOffline(site.runs || savesData ? runtime.settled : Promise.resolve());
});
