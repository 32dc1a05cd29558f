/** The elements that show a run's results. The builder and the page make them alike. */

import { element, withCode } from "../dom";
import { gettext, messageLanguage } from "../language";
import type { Field, Handled, Output, Picture } from "../python/messages";
import type { Control, RunEvent } from "../python/protocol";

/** Stops Firefox from restoring a control's value on reload, which would not match the figure. */
const UNRESTORED = { autocomplete: "off" };

type Plain = Exclude<Output, { type: "figure" | "rich" | "clear" | "glue" }>;

export function isPicture(event: RunEvent): event is Picture {
  return event.type === "figure" || event.type === "image" || event.type === "animation";
}

/** Whether the event shows something, and so triggers a pending `clear_output(wait=True)`. */
export function isShown(event: RunEvent): boolean {
  return isPicture(event) || ["text", "rich", "error"].includes(event.type);
}

export function outputElement(output: Plain): HTMLElement {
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
    case "animation": {
      const image = element("img", { src: output.frames[0] ?? "", alt: gettext("An animation") });
      const frames = {
        label: gettext("Frame"),
        low: 1,
        high: output.frames.length,
        start: 1,
        value: 1,
      };
      const scrubber = controlElement({ kind: "slider", ...frames, step: 1, play: true });
      scrubber.classList.add("needs-script");
      return element("figure", { class: "animation" }, image, scrubber);
    }
  }
}

/**
 * Return the part of a cell's output for what comes after so many figures.
 *
 * Text and figures are in separate boxes, so that a figure's labels are no part of the output's
 * text. Passages and figures each have an `order`, by which results.css lays them out as one list.
 */
export function passageIn(output: HTMLElement, figures: number): HTMLElement {
  const last = output.lastElementChild as HTMLElement | null;
  if (last?.getAttribute("data-after") === String(figures)) return last;
  return output.appendChild(element("div", { "data-after": figures, style: `order:${figures}` }));
}

/** A control's settings without its current value. This identifies it from run to run. */
export function shapeOf(control: Control): string {
  return JSON.stringify({ ...control, value: undefined });
}

export function controlElement(control: Control): HTMLElement {
  const row = element("div", { class: "control", "data-shape": shapeOf(control) });
  if (control.kind === "repeat") {
    row.classList.add("repeatable");
    row.append(actButton("repeat", gettext("Repeat 1,000 times")));
    return row;
  }
  if (control.kind === "points" || control.kind === "guess") return handledRow(row, control);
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
  if (control.play)
    row.append(element("button", { type: "button", class: "play" }, gettext("Play")));
  return row;
}

function actButton(act: string, label: string): HTMLElement {
  return element("button", { type: "button", lang: messageLanguage(), "data-act": act }, label);
}

/** The keyboard's equivalent of dragging on the figure. ../handles makes these fields work. */
function handledRow(row: HTMLElement, control: Handled): HTMLElement {
  const [first] = control.value;
  const field = (name: string, { low: min, high: max }: Field, at?: number) => {
    const value = at === undefined ? "" : Number(at.toPrecision(6));
    const settings = { type: "number", name, min, max, step: "any", value, ...UNRESTORED };
    return min < max ? [element("label", {}, name, element("input", settings))] : [];
  };
  const picker = (label: string, names: string[]) => {
    const options = names.map((name) => element("option", {}, name));
    return element("select", { "aria-label": label, ...UNRESTORED }, ...options);
  };
  const [hint, ...fields] =
    control.kind === "points"
      ? [
          gettext("Drag a point, or press an empty place to add one."),
          picker(
            gettext("Point"),
            control.value.map((_, at) => gettext("point {number}", { number: at + 1 })),
          ),
          ...field("x", control.x, first?.[0]),
          ...field("y", control.y, first?.[1]),
          actButton("add", gettext("Add")),
          actButton("remove", gettext("Remove")),
        ]
      : [
          gettext("Draw your guess on the figure, or enter a few heights here."),
          picker(
            gettext("Place"),
            control.knots.map((x) => `x = ${Number(x.toPrecision(6))}`),
          ),
          ...field("y", control.y),
          actButton("reveal", gettext("Show the answer")),
        ];
  row.classList.add("handled");
  row.setAttribute("role", "group");
  row.setAttribute("aria-label", control.label);
  row.append(
    element("input", { type: "hidden", value: JSON.stringify(control.value), ...UNRESTORED }),
    element(
      "p",
      {},
      `${control.label}: `,
      element("span", { role: "status", lang: messageLanguage() }, hint),
    ),
    ...fields,
  );
  return row;
}
