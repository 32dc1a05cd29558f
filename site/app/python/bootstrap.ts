/**
 * The first code in a worker. It gathers the parts of Python, worker.ts among them, straight from
 * the device's cache, and asks the page for any that are not there.
 */

import type { Bytes, FromWorker, Link, Part, Start, ToWorker, WorkerConfig } from "./protocol";
import { decodeSnapshot } from "./snapshot";

/** launch.ts puts this in front of the code. */
declare const CONFIG: WorkerConfig;
declare function importScripts(url: string): void;

const WASM = "application/wasm";

/**
 * V8 shares code between equal modules with equal options. One from the service worker, which alone
 * has a URL, gets an option that it does not use, so that all of its code counts towards the cache.
 */
function compile(response: Response): Promise<WebAssembly.Module> {
  return WebAssembly.compileStreaming(response, response.url ? { builtins: ["js-string"] } : {});
}

function gather({ manifest, cacheKeys, hasCodeCache }: WorkerConfig): void {
  const deliveries = new Map<Part, (bytes: Bytes) => void>();
  const link: Link = {
    send: (message: FromWorker, transfer = []) => self.postMessage(message, { transfer }),
    onCommand() {},
  };
  self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "command") link.onCommand(data.command);
    else deliveries.get(data.part)?.(data.bytes);
  };

  async function lookUp(part: Part): Promise<Response | undefined> {
    if (part === "wasm" && hasCodeCache) {
      const served = await fetch(cacheKeys.wasm, { headers: { Accept: WASM } }).catch(
        () => undefined,
      );
      if (served?.headers.get("Content-Type") === WASM) return served;
    }
    return caches.match(cacheKeys[part], { cacheName: cacheKeys.cache });
  }
  async function get(part: Part): Promise<Response> {
    const found = await lookUp(part).catch(() => undefined); // Storage may be denied.
    if (found) return found;
    const bytes = await new Promise<Bytes>((deliver) => {
      deliveries.set(part, deliver);
      link.send({ type: "need", part });
    });
    const headers = { "Content-Type": part === "wasm" ? WASM : "" };
    return new Response(bytes, { headers, status: bytes.length ? 200 : 404 });
  }
  const bytesOf = async (source: Response | Blob) => new Uint8Array(await source.arrayBuffer());

  const script = get("script").then((response) => response.blob());
  // A blob knows its size, so reading one takes a copy fewer than reading a response.
  const snapshot = get("snapshot").then(async (found) =>
    found.ok ? decodeSnapshot(await bytesOf(await found.blob())) : undefined,
  );
  const start: Start = {
    manifest,
    wasm: get("wasm").then(compile),
    // A start from a snapshot reads little of the core.
    core: Promise.all([get("core"), snapshot]).then<Blob | Bytes>(([found, isResumed]) =>
      isResumed ? found.blob() : bytesOf(found),
    ),
    snapshot,
  };
  Object.assign(self, { handover: { link, start } });
  const running = script.then((blob) => {
    importScripts(URL.createObjectURL(new Blob([blob], { type: "text/javascript" })));
  });
  Promise.all([running, start.wasm, start.core, start.snapshot]).catch((error) =>
    link.send({ type: "failed", reason: String(error) }),
  );
}

gather(CONFIG);
