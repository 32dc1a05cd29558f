/** Added to pages by `likelab serve`: reload after a rebuild, and show why one failed. */

import { element } from "./dom";

const { edition } = (document.currentScript as HTMLElement).dataset;
const report = element("pre", { id: "build-error", role: "alert" });
report.style.cssText = `position:fixed;inset:auto 0 0;z-index:99;margin:0;padding:1.5rem;
  max-height:60vh;overflow:auto;white-space:pre-wrap;background:#4a1010;color:#fff`;

async function follow(): Promise<void> {
  const response = await fetch("/preview.json");
  if (response.status === 404) return; // The page is cached, and another server has the port.
  const latest: { edition: string; error: string } = await response.json();
  if (latest.edition !== edition) {
    await (await navigator.serviceWorker?.getRegistration())?.unregister();
    return location.reload();
  }
  if (report.textContent !== latest.error) report.textContent = latest.error;
  if (!latest.error) report.remove();
  else if (!report.isConnected) document.body.append(report);
  setTimeout(poll, 250);
}

function poll(): void {
  follow().catch(() => setTimeout(poll, 3000));
}

poll();
