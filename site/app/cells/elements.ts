/** The elements that show a run's results. The builder and the page make them alike. */

import { element, withCode } from "../dom";
import type { Output } from "../python/events";
import type { Control } from "../python/protocol";

/** After a reload Firefox would put a control back where it was, and not the figure with it. */
const UNRESTORED = { autocomplete: "off" };

export function outputElement(output: Exclude<Output, { type: "figure" }>): HTMLElement {
  switch (output.type) {
    case "text":
      return element("span", { class: `stream-${output.stream}` }, output.text);
    case "note":
      return element("p", {}, output.text);
    case "error": {
      const hint = output.hint ? [element("p", {}, ...withCode(output.hint))] : [];
      return element("div", { class: "error" }, element("span", {}, `${output.text}\n`), ...hint);
    }
    case "image": {
      const { png, width, height, alt } = output;
      const image = element("img", { src: `data:image/png;base64,${png}`, width, height, alt });
      return element("figure", { class: "picture" }, image);
    }
    case "table": {
      const heading = (scope: string) => (text: string) => element("th", { scope }, text);
      const rows = output.rows.map(([label = "", ...cells]) =>
        element("tr", {}, heading("row")(label), ...cells.map((text) => element("td", {}, text))),
      );
      return element(
        "table",
        {},
        element("caption", {}, output.caption),
        element("thead", {}, element("tr", {}, ...output.head.map(heading("col")))),
        element("tbody", {}, ...rows),
      );
    }
  }
}

/** Two controls with the same shape are one control, wherever it has been moved to. */
export function shapeOf(control: Control): string {
  return JSON.stringify({ ...control, value: undefined });
}

export function controlElement(control: Control): HTMLElement {
  const row = element("div", { class: "control", "data-shape": shapeOf(control) });
  const name = element("span", {}, control.label);
  if (control.kind === "choice") {
    const options = control.options.map((option, at) =>
      element("option", { value: at, selected: at === control.value }, option),
    );
    row.append(element("label", {}, name, element("select", UNRESTORED, ...options)));
    return row;
  }
  const { low: min, high: max, step, value } = control;
  const range = element("input", { type: "range", min, max, step, value, ...UNRESTORED });
  const reading = element("span", { class: "reading", "aria-hidden": "true" }, String(value));
  row.append(element("label", {}, name, range), reading);
  if (control.play) row.append(element("button", { type: "button", class: "play" }, "Play"));
  return row;
}
