/** Run a cell 1,000 times with new random draws, and build up the histogram of what it ends in. */

import { button, element, find } from "../dom";
import { formatNumber, gettext, ngettext } from "../language";
import type { Failure, Numbers } from "../python/messages";
import { errorIn, GRACE_MS, Panel, type PanelOptions } from "./panel";

const REPEATS = 1000;
const REDRAW_MS = 200;

export async function repeat(options: PanelOptions): Promise<void> {
  const { section, closer, outputElement } = options;
  const panel = new Panel(options, gettext("Repeats"), section.querySelector("[data-act=repeat]"));
  const stopper = new AbortController();
  let isStopped = false;
  const halt = () => {
    isStopped = true;
    setTimeout(() => stopper.abort(), GRACE_MS);
  };
  closer.signal.addEventListener("abort", halt);
  const stop = button(gettext("Stop repeating"), halt);
  const progress = element("progress", {
    max: REPEATS,
    value: 0,
    "aria-label": gettext("Repeats made"),
  });
  const count = element("span", { class: "tool-count" }, gettext("Starting"));
  const status = element("div", { role: "status", class: "tool-words" });
  const bar = element("div", { class: "tool-bar" }, progress, count, stop, panel.close);
  panel.root.append(bar, panel.pictures, status);
  panel.root.classList.add("repeats");
  find(".controls", section).after(panel.root);
  stop.focus({ preventScroll: true });
  panel.root.scrollIntoView({ block: "nearest" });

  const results: Numbers[] = [];
  const made = () => formatNumber(results.length);
  const redraw = async () => {
    const events = await panel.run({ tool: { name: "histogram", results } });
    await panel.draw(events);
    progress.value = results.length;
    count.textContent = gettext("{number} of {total}", {
      number: made(),
      total: formatNumber(REPEATS),
    });
    return events.flatMap((event) => ("text" in event ? event.text : [])).join(" ");
  };
  const seed = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16)).join("");
  let error: Failure | undefined;
  let due = performance.now() + REDRAW_MS;
  while (results.length < REPEATS && !isStopped && !error) {
    const request = { seed: seed + results.length.toString(16), isMove: true };
    const events = await panel.run({ ...request, tool: { name: "repeat" } }, stopper.signal);
    const result = events.find((event) => event.type === "result");
    if (result) results.push(result.numbers);
    else if (!isStopped)
      error = errorIn(events) ?? { type: "error", text: gettext("It ended early.") };
    if (!result || isStopped || performance.now() < due) continue;
    await redraw();
    due = performance.now() + REDRAW_MS;
  }
  if (panel.isClosed) return;

  const summary = results.length ? await redraw() : "";
  if (!results.length) count.textContent = "";
  const total = ngettext("{n} repeat.", "{n} repeats.", results.length, { n: made() });
  status.append(element("p", {}, `${total} ${summary}`));
  if (error) status.append(element("p", {}, gettext("The next one failed:")), outputElement(error));
  if (document.activeElement === stop) panel.close.focus({ preventScroll: true });
  stop.disabled = true;
  panel.root.dataset.ended = "";
}
