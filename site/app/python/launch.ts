/** Start a worker. This is inlined in every page, so that one starts before the first layout. */

import { namesFor } from "../offline/names";
import type { Site } from "../site";
import type { Launched, Setting } from "./protocol";

/** The code of bootstrap.ts. */
declare const BOOTSTRAP: string;

export function launch(site: Site): Launched {
  const url = URL.createObjectURL(new Blob([BOOTSTRAP], { type: "text/javascript" }));
  // A worker from a blob inherits the page's content security policy. One from a file would not.
  const worker = new Worker(url);
  const { port1, port2 } = new MessageChannel(); // It holds messages until someone listens.
  const setting: Setting = { manifest: site.python, kept: namesFor(site) };
  worker.postMessage(setting, [port2]);
  return { worker, port: port1 };
}
