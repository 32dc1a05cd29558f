/** Holds one whole edition of the course. The builder puts `EDITION` in front of this code. */

import { clientsClaim, setCacheNameDetails } from "workbox-core";
import { addPlugins, precacheAndRoute } from "workbox-precaching";
import { DOWNLOADING, UNPACKED } from "./names";

declare const EDITION: {
  /** Each file's integrity is checked, so that a deploy in mid-download cannot make a mix. */
  files: { url: string; revision: string | null; integrity: string }[];
  /** Every Python file of this edition, the optional ones included. */
  python: string[];
};
declare const self: {
  skipWaiting(): void;
  addEventListener(type: string, listen: (event: { waitUntil(work: unknown): void }) => void): void;
};

setCacheNameDetails({ prefix: "likelab" });
addPlugins([
  {
    async requestWillFetch({ request }) {
      await navigator.locks?.request(DOWNLOADING, () => {});
      return request;
    },
  },
]);
precacheAndRoute(EDITION.files, { ignoreURLParametersMatching: [/./] });
clientsClaim();

self.addEventListener("message", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(dropOldPython()));

async function dropOldPython(): Promise<void> {
  const cache = await caches.open(UNPACKED);
  for (const request of await cache.keys()) {
    const sources = request.url.match(/python\/[^/?&]+(?=[?&]|$)/g) ?? [];
    if (!sources.every((url) => EDITION.python.includes(url))) await cache.delete(request);
  }
}
