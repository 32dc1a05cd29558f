/** What the builder tells every page about its site. */

import type { Asset, Manifest } from "./python/protocol";

interface Site {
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

/** The folder that the site is served from. It keeps courses on one origin apart. */
export const home = new URL(".", location.href);
