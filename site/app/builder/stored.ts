/** Write a run's results into its page, as the page itself would show them. */

import { parseHTML } from "linkedom";
import { controlElement, outputElement } from "../cells/elements";
import { renderStatic } from "../figures/static";
import type { RunEvent } from "../python/protocol";

const LONGEST_TEXT = 50_000;

export function renderStored(events: RunEvent[]): {
  html: Record<string, string>;
  figures: string;
} {
  globalThis.document = parseHTML("<!doctype html><html><body></body></html>").document;
  const html = { output: "", figures: "", controls: "", notes: "" };
  for (const event of joined(events)) {
    if (event.type === "figure") html.figures += renderStatic(event.spec, document);
    else if (event.type === "control") html.controls += controlElement(event.control).outerHTML;
    else if (event.type === "image") html.figures += outputElement(event).outerHTML;
    else if (event.type === "note") html.notes += outputElement(event).outerHTML;
    else if (event.type === "text" || event.type === "error" || event.type === "table") {
      html.output += outputElement(event).outerHTML;
    }
  }
  Reflect.deleteProperty(globalThis, "document"); // KaTeX and Pyodide would take it for a browser.
  const specs = events.flatMap((event) => (event.type === "figure" ? [event.spec] : []));
  return { html, figures: specs.length ? JSON.stringify(specs) : "" };
}

/** Join neighbouring text, which timing has split, and cut what would swamp a page. */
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
  if (length > LONGEST_TEXT) result.push({ type: "note", text: "Run it to see all the output." });
  return result;
}
