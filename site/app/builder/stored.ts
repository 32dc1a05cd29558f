/** Write a run's results into its page, as the page itself would show them. */

import { parseHTML } from "linkedom";
import { controlElement, isPicture, isShown, outputElement, passageIn } from "../cells/elements";
import { element } from "../dom";
import { renderStatic } from "../figures/static";
import { gettext } from "../language";
import type { Picture, Rich } from "../python/messages";
import type { RunEvent } from "../python/protocol";

const LONGEST_TEXT = 50_000;

interface Stored {
  html: Record<"output" | "figures" | "controls" | "notes", string>;
  /** JSON, from which the page makes the figures interactive. */
  figures: string;
  glued: Record<string, { text: string; html: string }>;
}

export async function renderStored(events: RunEvent[]): Promise<Stored> {
  const shown = joined(updated(cleared(events)));
  const markup: string[] = [];
  const glued: Stored["glued"] = Object.create(null);
  for (const event of shown) {
    if (event.type === "rich") markup.push(await rendered(event));
    if (event.type !== "glue") continue;
    const { html } = await renderStored(event.events as RunEvent[]);
    glued[event.name] = { text: event.text, html: html.output + html.figures };
  }
  const alive = shown.flatMap<unknown>((event) =>
    event.type === "figure" ? [event.spec] : event.type === "animation" ? [event] : [],
  );
  return {
    html: laidOut(shown, markup),
    figures: alive.length ? JSON.stringify(alive) : "",
    glued,
  };
}

async function rendered(event: Rich): Promise<string> {
  const { renderRich, unshown } = await import("../rich/render");
  return renderRich(event).catch(() => unshown(gettext("This value could not be shown.")));
}

/** `markup` has the HTML of each rich event. It goes in as it is, and linkedom never parses it. */
function laidOut(events: RunEvent[], markup: string[]): Stored["html"] {
  globalThis.document = parseHTML("<!doctype html><html><body></body></html>").document;
  const html = { output: "", figures: "", controls: "", notes: "" };
  const output = element("div");
  let figures = 0;
  for (const event of events) {
    if (isPicture(event)) html.figures += pictureHTML(event, figures++);
    else if (event.type === "control") html.controls += controlElement(event.control).outerHTML;
    else if (event.type === "note") html.notes += outputElement(event).outerHTML;
    else if (event.type === "rich")
      passageIn(output, figures).append(element("div", { class: "rich" }));
    else if (event.type === "text" || event.type === "error") {
      passageIn(output, figures).append(outputElement(event));
    }
  }
  html.output = output.innerHTML.replace(/<div class="rich">/g, (tag) => tag + markup.shift());
  Reflect.deleteProperty(globalThis, "document"); // KaTeX and Pyodide would take it for a browser.
  return html;
}

function pictureHTML(picture: Picture, at: number): string {
  const html =
    picture.type === "figure"
      ? renderStatic(picture.spec, document)
      : outputElement(picture).outerHTML;
  return html.replace("<figure", `<figure style="order:${at}"`);
}

/** Leave out what the program cleared away. */
function cleared(events: RunEvent[]): RunEvent[] {
  const lastShown = events.findLastIndex(isShown);
  const start = events.findLastIndex(
    (event, at) => event.type === "clear" && (!event.wait || at < lastShown),
  );
  return events.filter((event, at) => at > start || !isShown(event));
}

/** Put the last version of a display that has an id in the place of its first. */
function updated(events: RunEvent[]): RunEvent[] {
  const keyOf = (event: RunEvent, at: number) => (event.type === "rich" && event.id) || at;
  return [...new Map(events.map((event, at) => [keyOf(event, at), event])).values()];
}

/** Join neighbouring text, which timing has split, and cut it off at LONGEST_TEXT. */
function joined(events: RunEvent[]): RunEvent[] {
  const result: RunEvent[] = [];
  let length = 0;
  for (const event of events) {
    const last = result.at(-1);
    if (event.type !== "text") {
      result.push(event);
      continue;
    }
    const text = event.text.slice(0, Math.max(0, LONGEST_TEXT - length));
    length += event.text.length;
    if (last?.type === "text" && last.stream === event.stream) last.text += text;
    else if (text) result.push({ ...event, text });
  }
  if (length > LONGEST_TEXT)
    result.push({ type: "note", text: gettext("Run it to see all the output.") });
  return result;
}
