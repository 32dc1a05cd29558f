/** Start a worker. This is inlined in every page, so that one starts before the first layout. */

import { namesFor } from "../offline/names";
import type { Site } from "../site";
import type { Launched, Setting } from "./protocol";

/** The code of bootstrap.ts. */
declare const BOOTSTRAP: string;

export function launch(site: Site): Launched {
  const url = URL.createObjectURL(new Blob([BOOTSTRAP], { type: "text/javascript" }));
  // A sandboxed frame has no origin, and there Chromium starts no module from a blob.
  const type = origin === "null" ? "classic" : "module";
  // A worker from a blob inherits the page's content security policy. One from a file would not.
  const worker = new Worker(url, { type });
  const { port1, port2 } = new MessageChannel(); // It holds messages until someone listens.
  const setting: Setting = { type, manifest: site.python, kept: namesFor(site) };
  worker.postMessage(setting, [port2]);
  return { worker, port: port1 };
}
