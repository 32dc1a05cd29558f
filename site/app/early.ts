/** Inlined in every page's head: what must happen before the first paint. */

const root = document.documentElement;
try {
  root.dataset.theme = localStorage.getItem("likelab-theme") ?? "";
} catch {
  // Storage is denied, so the system's theme stands.
}
root.dataset.script = location.protocol === "file:" ? "file" : "on";
if (root.dataset.script === "on") {
  // A press that comes before the rest of the script is remembered for it.
  addEventListener("click", ({ target }) => {
    const button = (target as Element).closest?.("[data-cell] button");
    if (!("live" in root.dataset)) button?.setAttribute("data-pressed", "");
  });
  const { scripts = "" } = (document.currentScript as HTMLElement).dataset;
  for (const src of scripts.split(" ")) {
    document.head.append(Object.assign(document.createElement("script"), { type: "module", src }));
  }
}
