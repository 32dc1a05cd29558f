/** The table of variables, as the last cell whose result is up to date has left them. */

import { notebook } from "../cells/cell";
import { element, find } from "../dom";
import { gettext } from "../language";
import type { Program } from "../python/protocol";
import { explain, runtime } from "../python/runtime";

const PROGRAM = "from pycore.running.variables import report as _report\n_report()";
const DEBOUNCE_MS = 150;

/** As pycore/running/variables.py sends it. */
interface Listing {
  variables: Record<"name" | "type" | "size" | "value", string>[];
  count: number;
}

const panel = find<HTMLDetailsElement>("#variables");
let timer: ReturnType<typeof setTimeout> | undefined;
/** The programs that the table is for, or is being made for. */
let listed: Program[] | undefined;
/** Set while a cell that has no checkpoint is being run again for the table's sake. */
let repeating: AbortController | undefined;

const isBusy = () => notebook.cells.some(({ state }) => state === "queued" || state === "running");

/** Call this whenever a cell's status changes. */
export function refreshVariables(): void {
  if (isBusy()) repeating?.abort();
  clearTimeout(timer);
  timer = setTimeout(list, DEBOUNCE_MS);
}

async function list(): Promise<void> {
  if (!panel.open || isBusy()) return;
  const last = notebook.cells.findLast(
    ({ shown, stale, isBlocking }) => shown && !stale && !isBlocking,
  );
  const above = last?.shown ?? [];
  if (above === listed) return;
  repeating?.abort();
  listed = above;
  if (!last) return show(gettext("Run a cell to see its variables here."));
  const stopper = new AbortController();
  let listing: Listing | undefined;
  let problem = gettext("The variables could not be listed. Run the cell again.");
  panel.ariaBusy = "true";
  try {
    await runtime.run({
      above: above.map((program) => ({ ...program, isContinued: true })),
      request: { code: PROGRAM, seed: "0" },
      signal: stopper.signal,
      onStart(cell) {
        repeating = cell < above.length ? stopper : undefined;
        if (listed !== above || isBusy()) repeating?.abort();
      },
      onEvent(cell, event) {
        if (cell === above.length && event.type === "glue") listing = JSON.parse(event.text);
      },
    });
  } catch (error) {
    problem = stopper.signal.aborted ? "" : explain(error);
  }
  if (repeating === stopper) repeating = undefined;
  if (listed !== above) return;
  if (!listing) {
    listed = undefined;
    return show(problem);
  }
  const { variables, count } = listing;
  show(captionFor(last.program.name ?? "", variables.length, count), variables);
}

function captionFor(cell: string, shown: number, count: number): string {
  if (!count) return gettext("There are none after {cell}.", { cell });
  if (shown === count) return gettext("After {cell}.", { cell });
  return gettext("After {cell}: the first {shown} of {count}.", { cell, shown, count });
}

function show(caption: string, variables: Listing["variables"] = []): void {
  panel.ariaBusy = "false";
  find("p", panel).textContent = caption;
  find("table", panel).hidden = !variables.length;
  const rows = variables.map(({ name, type, size, value }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, type, " ", element("span", {}, size)),
      element("td", {}, value),
    ),
  );
  find("tbody", panel).replaceChildren(...rows);
}
