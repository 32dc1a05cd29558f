/** Holds one whole edition of the course. The builder puts `EDITION` in front of this code. */

import { cacheNames, clientsClaim, setCacheNameDetails } from "workbox-core";
import { addPlugins, getCacheKeyForURL, matchPrecache, precacheAndRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { home } from "../home";
import { DOWNLOADING, UNPACKED } from "./names";
import { dropOldPython } from "./unpacked";

/** Each file is checked as it arrives, so that a deploy during the download cannot mix two editions. */
interface Entry {
  url: string;
  revision: string | null;
  /** Text that a page holds at its end. Hosts rewrite pages, so a hash would not do. */
  stamp?: string;
  /** The hash of any other file: if it is text, without its carriage returns. */
  hash?: string;
}

declare const EDITION: {
  files: Entry[];
  /** Every Python file of this edition, the optional ones included. */
  python: string[];
};
declare const self: {
  skipWaiting(): void;
  addEventListener(type: string, listen: (event: { waitUntil(work: unknown): void }) => void): void;
};

const entries = new Map(EDITION.files.map((entry) => [new URL(entry.url, home).href, entry]));
const pages = [...entries.keys()].filter((url) => url.endsWith(".html"));
const pagesByPrettyURL = new Map(pages.map((url) => [pretty(url), new URL(url)]));

setCacheNameDetails({ prefix: "likelab" });
addPlugins([
  {
    async requestWillFetch({ request }) {
      await navigator.locks?.request(DOWNLOADING, () => {});
      return request;
    },
    async fetchDidSucceed({ request, response, event }) {
      const isGood = event.type !== "install" || (await isAsBuilt(request.url, response));
      return isGood ? response : fetchAfresh(request.url);
    },
  },
]);
// The page asks in this way for a file whose copy has turned out to be damaged.
registerRoute(
  ({ request }) => request.cache === "reload" && !request.destination && entries.has(request.url),
  ({ request }) => replaceCopy(request.url),
);
// A worker asks in this way for the interpreter that a page has unpacked: see python/launch.ts.
registerRoute(
  ({ request }) => request.headers.get("Accept") === "application/wasm",
  async ({ request }) =>
    (await caches.match(request, { cacheName: UNPACKED })) ?? new Response(null, { status: 204 }),
);
precacheAndRoute(EDITION.files, {
  ignoreURLParametersMatching: [/./],
  urlManipulation: ({ url }) => [pagesByPrettyURL.get(pretty(url.origin + url.pathname)) ?? url],
});
clientsClaim();

self.addEventListener("message", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(dropOldPython(EDITION.python)));

/** A page's address as Netlify gives it. */
function pretty(url: string): string {
  return url.toLowerCase().replace(/(\/index)?\.html$|\/$/, "");
}

async function isAsBuilt(url: string, response: Response): Promise<boolean> {
  const { stamp = "", hash } = entries.get(url) as Entry;
  if (!response.ok) return false;
  if (!hash) return (await response.clone().text()).includes(stamp);
  const bytes = new Uint8Array(await response.clone().arrayBuffer());
  const steady = bytes.includes(0) ? bytes : bytes.filter((byte) => byte !== 13);
  const found = new Uint8Array(await crypto.subtle.digest("SHA-256", steady));
  return btoa(String.fromCharCode(...found)) === hash;
}

/** Go past the browser's own cache, which may hold a bad download for as long as the host said. */
async function fetchAfresh(url: string): Promise<Response> {
  const response = await fetch(url, { cache: "reload" });
  if (await isAsBuilt(url, response)) return response;
  throw new Error(`${url} fails its check of integrity`);
}

async function replaceCopy(url: string): Promise<Response> {
  try {
    const cache = await caches.open(cacheNames.precache);
    await cache.put(getCacheKeyForURL(url) ?? url, await fetchAfresh(url));
  } catch {
    // The page will find that the old copy is still damaged, and say so.
  }
  return (await matchPrecache(url)) ?? Response.error();
}
