/** Say in the header how Python is getting on, and whether the course works offline. */

import { find } from "./dom";
import { gettext } from "./language";
import { progress } from "./python/download";
import { runtime } from "./python/runtime";

/** What Python is being waited for, if anything. */
export function loadingText(): string {
  if (progress.active && progress.total) {
    const percent = Math.floor((100 * progress.loaded) / progress.total);
    return runtime.phase === "ready"
      ? gettext("Downloading {percent}%", { percent })
      : gettext("Loading Python {percent}%", { percent });
  }
  return runtime.phase === "loading" ? gettext("Starting Python") : "";
}

export function onLoadingChange(listen: () => void, signal?: AbortSignal): void {
  for (const source of [progress, runtime]) source.addEventListener("change", listen, { signal });
}

export function showStatus(): void {
  const { dataset } = document.documentElement;
  const words = {
    off: "",
    loading: "",
    ready: gettext("Python is ready"),
    failed: gettext("Python did not load"),
  };
  const offline =
    dataset.offline === "ready" && runtime.phase !== "failed" && gettext("Works offline");
  const [status, text] = [find("#status"), loadingText() || offline || words[runtime.phase]];
  if (status.textContent !== text) status.textContent = text;
  if (dataset.python !== runtime.phase) dataset.python = runtime.phase;
  find("#loading").style.scale = `${progress.total ? progress.loaded / progress.total : 0} 1`;
}
