/** The folder that the site is served from. It keeps courses on one origin apart. */
export const home = new URL(
  globalThis.document?.documentElement.dataset.root || ".", // The service worker has no document.
  location.href,
);
