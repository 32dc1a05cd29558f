/** Run the cell of an embedded page. isolate.ts has already removed the rest of the lesson. */

import { element, find, findAll } from "../dom";
import { gettext, messageLanguage } from "../language";
import { dismiss } from "../notices";
import { dropOldPython } from "../offline/unpacked";
import { setUpCells } from "../pages/lesson";
import { checkCachedParts, prefetchOnFirstVisit } from "../python/assets";
import { runtime } from "../python/runtime";
import { saving } from "../saved/store";
import { savesData, site } from "../site";
import { shareDownloads } from "./peers";

export function setUpFrame(): void {
  shareDownloads();
  setUpCells();
  const needed = findAll("[data-packs]").flatMap(({ dataset }) => dataset.packs?.split(" ") ?? []);
  site.packs = [...new Set(needed)];
  // A page may hold many frames, so each starts Python only when the reader turns to it.
  for (const type of ["pointerdown", "keydown", "click", "input"]) {
    find("main").addEventListener(type, startPython, { capture: true });
  }
  runtime.settled.then(tidyCache).catch(() => {}); // Storage may be denied.
  if (saving.isOn) return;
  // The usual notice would cover much of a small frame. This line appears at the first edit.
  dismiss("saving");
  const text = gettext("Your changes are not saved on this page.");
  find("main").append(element("p", { class: "not-saved", lang: messageLanguage() }, text));
}

function startPython({ target }: Event): void {
  const isInCell = (target as Element).closest(".code, .bar, .controls, .handles");
  if (!isInCell || savesData || runtime.phase !== "off") return;
  prefetchOnFirstVisit();
  runtime.warm();
}

/** On a lesson's own page, the service worker and offline/register.ts see to this. */
async function tidyCache(): Promise<void> {
  await checkCachedParts();
  if (await navigator.serviceWorker?.getRegistration()) return;
  const assets = [site.worker, site.python.wasm, ...Object.values(site.python.packs)];
  await dropOldPython(assets.map(({ url }) => url));
}
