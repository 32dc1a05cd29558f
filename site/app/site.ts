/** What the builder tells every page about its site. */

import { home } from "./home";
import type { Asset, Launched, Manifest } from "./python/protocol";

export interface Site {
  id: string;
  title: string;
  python: Manifest;
  /** The interpreter is downloaded as these, and `python.wasm` is only where it is kept. */
  wasmParts: [first: Asset, rest: Asset];
  worker: Asset;
  unpacker: Asset;
  /** pycore, for running downloaded code on a desktop. */
  wheel: string;
  /** The style sheet for formulas, which a page without any has not loaded. */
  mathsStyles: string;
  /** The script of figures/live.ts, and those that it imports. */
  drawingScripts: string[];
  /** The script that cuts a lesson down to one embedded cell. */
  embedScript: string;
  /** The page has code to run. */
  runs: boolean;
  /** The packs that its first cell needs, with those that go on from that cell. */
  packs: string[];
}

/** Each asset's address is made absolute, so that it is the same from a page in any folder. */
export const site: Site = JSON.parse(
  document.getElementById("likelab-site")?.textContent ?? "",
  (_, value) => (value?.url && value.size >= 0 ? { ...value, url: home + value.url } : value),
);

/** What early.ts leaves for the rest of the page's code. */
export interface Early {
  /** The worker that it has started, if the page is to have one at once. */
  first: Launched | undefined;
  launch(): Launched;
}

export const savesData = (navigator as { connection?: { saveData: boolean } }).connection?.saveData;

/** The page is to show one of its cells alone. See embed/address.ts. */
export const isEmbedded = location.hash.startsWith("#embed=");

/** Python starts as the page loads, and does not wait for the reader. */
export const startsAtLoad = site.runs && !savesData && !isEmbedded;
