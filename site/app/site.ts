/** What the builder tells every page about its site. */

import type { Asset, Launched, Manifest } from "./python/protocol";

export interface Site {
  id: string;
  title: string;
  python: Manifest;
  worker: Asset;
  unpacker: Asset;
  /** pycore, for running downloaded code on a desktop. */
  wheel: string;
  /** The page has code to run. */
  runs: boolean;
}

export const site: Site = JSON.parse(document.getElementById("likelab-site")?.textContent ?? "");

/** What early.ts leaves for the rest of the page's code. */
export interface Early {
  /** The worker that it has started, if the page is to have one at once. */
  first: Launched | undefined;
  launch(): Launched;
}

/** The folder that the site is served from. It keeps courses on one origin apart. */
export const home = new URL(".", location.href);

export const savesData = (navigator as { connection?: { saveData: boolean } }).connection?.saveData;
