/**
 * Have Chromium store the interpreter's machine code, so that later visits start at full speed.
 *
 * It does so once it has optimised a megabyte of code in one page, which few readers' runs reach.
 * So a worker of its own repeats a typical program, once for each interpreter and browser version.
 */

import { pause } from "../dom";
import { UNPACKED } from "../offline/names";
import { site } from "../site";
import { isCached } from "./assets";
import { newClient } from "./runtime";
import code from "./warm_up.py";

/** About seven reach the megabyte. */
const ROUNDS = 20;
/** V8 optimises in the background, and the code is stored only if the worker is still there. */
const OPTIMISING_MS = 20_000;
const FILLED = `${UNPACKED} optimised`;

declare const navigator: Navigator & {
  userAgentData: { getHighEntropyValues(names: string[]): Promise<object> };
};

export async function fillCodeCache(): Promise<void> {
  const { wasm } = site.python;
  const version = await navigator.userAgentData.getHighEntropyValues(["fullVersionList"]);
  const wanted = JSON.stringify([wasm.url, version]);
  if (localStorage.getItem(FILLED) === wanted || !(await isCached(wasm))) return;
  if (!navigator.serviceWorker.controller) {
    await new Promise((resolve) =>
      navigator.serviceWorker.addEventListener("controllerchange", resolve),
    );
  }
  const client = newClient();
  try {
    await client.ready;
    for (let round = 0; round < ROUNDS; round++) {
      const { end } = await client.call("run", { code, seed: `${round}` }, false);
      if (end !== "done") return;
    }
    localStorage.setItem(FILLED, wanted);
    await pause(OPTIMISING_MS);
  } finally {
    client.close();
  }
}
