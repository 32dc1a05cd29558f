/** Start a worker. This is inlined in every page, so that one starts before the first layout. */

import { namesFor } from "../offline/names";
import type { Site } from "../site";
import type { FromWorker, Launched, WorkerConfig } from "./protocol";

/** The code of bootstrap.ts. */
declare const BOOTSTRAP: string;

export const isChromium = "userAgentData" in navigator;

/** Chromium can store the machine code of a module from a service worker: see code-cache.ts. */
function hasCodeCache(): boolean {
  try {
    return isChromium && Boolean(navigator.serviceWorker.controller);
  } catch {
    return false; // Reading `serviceWorker` throws in a sandboxed frame.
  }
}

export function launch(site: Site): Launched {
  const config: WorkerConfig = {
    manifest: site.python,
    cacheKeys: namesFor(site),
    hasCodeCache: hasCodeCache(),
  };
  // The config is part of the script, as a first message would wait until the page was idle.
  const script = [`const CONFIG = ${JSON.stringify(config)};`, BOOTSTRAP];
  const url = URL.createObjectURL(new Blob(script, { type: "text/javascript" }));
  // A worker from a blob inherits the page's content security policy. One from a file would not.
  // Only a page can tell an iPad from a Mac, and site/app/pyodide/trim.mjs needs to know.
  const isIPad = navigator.platform === "MacIntel" && navigator.maxTouchPoints > 1;
  const isIOS = isIPad || /iPad|iPhone|iPod/.test(navigator.userAgent);
  const worker = new Worker(url, { name: isIOS ? "iOS" : "" });
  const unread: FromWorker[] = [];
  worker.onmessage = ({ data }) => unread.push(data);
  return { worker, unread };
}
