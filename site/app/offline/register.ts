/** Keep the course on the device, and offer a new edition when there is one. */

import { button, find, pause, sizeInWords } from "../dom";
import { home } from "../home";
import { gettext } from "../language";
import { notify } from "../notices";
import { cacheDownloads, checkCachedParts, isCached, prefetch } from "../python/assets";
import { explain } from "../python/runtime";
import { saving } from "../saved/store";
import { site } from "../site";
import { showStatus } from "../status";

/** The longest that the check for a new edition waits for Python, which may never start. */
const PYTHON_START_MS = 2000;

/** Storing the course begins once `quiet` settles, so that it never holds up the first Run. */
export async function keepOffline(quiet: Promise<unknown>): Promise<void> {
  try {
    const workers = navigator.serviceWorker;
    let registration = await workers.getRegistration();
    const script = new URL("service-worker.js", home).href;
    if (registration?.active?.scriptURL !== script) {
      await quiet;
      registration = await workers.register(script);
      await activated(registration);
    }
    watchForEditions(registration, quiet);
    document.documentElement.dataset.offline = "ready";
    find("#offline").textContent = gettext(
      "This course is on your device, and works without a network.",
    );
    showStatus();
    await offerPackages();
    if (site.runs) quiet.then(checkCachedParts);
  } catch {
    find("#offline").textContent = gettext(
      "The course could not be kept for offline use on this visit.",
    );
  }
}

function activated({ installing, waiting, active }: ServiceWorkerRegistration): Promise<void> {
  const worker = active ?? waiting ?? installing;
  return new Promise((resolve, reject) => {
    const check = () => {
      if (worker?.state === "activated") resolve();
      if (!worker || worker.state === "redundant") reject();
    };
    worker?.addEventListener("statechange", check);
    check();
  });
}

function watchForEditions(registration: ServiceWorkerRegistration, quiet: Promise<unknown>): void {
  const edition = registration.active;
  let accepted = false;
  const offer = () => {
    if (!registration.waiting) return;
    notify("edition", `${gettext("There is a new edition of this course.")} ${aboutWork()}`, {
      [gettext("Update")]() {
        accepted = true;
        if (registration.waiting) registration.waiting.postMessage("take over");
        else location.reload();
      },
    });
  };
  const follow = () => {
    const worker = registration.installing;
    worker?.addEventListener(
      "statechange",
      () => {
        if (worker.state !== "redundant") offer();
        else if (!registration.installing || registration.installing === worker)
          explainFailure(registration);
      },
      { once: true },
    );
  };
  registration.addEventListener("updatefound", follow);
  follow();
  offer();
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (navigator.serviceWorker.controller === edition) return;
    if (accepted || saving.isOn) location.reload();
    else
      notify("edition", gettext("Another tab has updated the course. Copy your work, and reload."));
  });
  const checkForUpdate = () => {
    if (!document.hidden) registration.update().catch(() => {});
  };
  addEventListener("visibilitychange", checkForUpdate);
  addEventListener("online", checkForUpdate);
  // The browser's own check may have failed before these listeners were added.
  Promise.race([quiet, pause(PYTHON_START_MS)]).then(checkForUpdate);
}

function explainFailure(registration: ServiceWorkerRegistration): void {
  const message = gettext(
    "There is a new edition of this course, but it could not be stored on your device, so this is the old one.",
  );
  notify("edition", `${message} ${aboutWork()}`, {
    [gettext("Try again")]: () => registration.update().catch(() => explainFailure(registration)),
    [gettext("Read it online")]: () => registration.unregister().then(() => location.reload()),
  });
}

function aboutWork(): string {
  return saving.isOn
    ? gettext("Your work is kept.")
    : gettext("Saving is off: copy your work first.");
}

async function offerPackages(): Promise<void> {
  const packs = Object.values(site.python.packs).filter((pack) => pack.optional);
  const kept = await Promise.all(packs.map(isCached));
  const missing = packs.filter((_, at) => !kept[at]);
  if (!missing.length) return;
  const size = sizeInWords(missing.reduce((sum, pack) => sum + pack.size, 0));
  const offer = button(gettext("Keep the optional packages too ({size})", { size }), async () => {
    offer.disabled = true;
    try {
      for (const pack of missing) await prefetch(pack).then(cacheDownloads);
      const stored = (await Promise.all(missing.map(isCached))).every(Boolean);
      offer.replaceWith(
        stored ? gettext("So do its packages.") : gettext("There is no room for its packages."),
      );
    } catch (error) {
      notify("packages", explain(error));
      offer.disabled = false;
    }
  });
  find("#offline").append(" ", offer);
}
