/** Inlined in every page's head: what must happen before the first paint. */

import { prepareFirstPaint } from "./first-paint";
import { launch } from "./python/launch";
import { type Early, isEmbedded, site, startsAtLoad } from "./site";

const root = document.documentElement;
try {
  root.dataset.theme = localStorage.getItem("likelab-theme") ?? "";
} catch {
  // Storage is denied, so the system's theme stands.
}
root.dataset.script = location.protocol === "file:" ? "file" : "on";

/** Flag a press or a move that comes before the rest of the script, which acts on it. */
function remember(type: string, selector: string, flag: string): void {
  addEventListener(type, ({ target }) => {
    if (!("live" in root.dataset)) (target as Element).closest?.(selector)?.setAttribute(flag, "");
  });
}

if (root.dataset.script === "on") {
  const early: Early = { first: undefined, launch: () => launch(site) };
  Object.assign(window, { likelab: early });
  try {
    if (startsAtLoad) early.first = early.launch();
  } catch {
    // The first Run will try again, and say what is wrong.
  }
  remember("click", ":is([data-cell], [data-question]) button", "data-pressed");
  remember("input", ".control :is(input, select)", "data-moved");
  if (isEmbedded) {
    root.hidden = true; // Until the script has removed the rest of the lesson.
    const src = (root.dataset.root ?? "") + site.embedScript;
    const onerror = () => root.removeAttribute("hidden");
    document.head.append(
      Object.assign(document.createElement("script"), { src, onerror, async: false }),
    );
  }
  const { scripts = "" } = (document.currentScript as HTMLElement).dataset;
  for (const src of scripts.split(" ")) {
    // They run before the first layout, which would otherwise keep Python's start waiting.
    const script = Object.assign(document.createElement("script"), { type: "module", src });
    script.async = !isEmbedded; // In an embedded page they must run after that script.
    script.setAttribute("blocking", "render");
    document.head.append(script);
  }
  prepareFirstPaint();
}
