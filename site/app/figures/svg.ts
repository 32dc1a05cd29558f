/** A mark in SVG: the attributes that name it, and the path of a trace. */

import { line } from "d3";
import { plain } from "./labels";
import { at, type Mark } from "./spec";
import type { Trace } from "./trace";
import { type Attributes, svgElement, tagged, type View } from "./view";

function tagsOf(mark: Mark, kind: string) {
  return { "data-mark": kind, "data-label": plain(mark.label) || undefined };
}

export function hooks(mark: Mark, kind: string = mark.kind, more: Record<string, string> = {}) {
  return tagged({ ...tagsOf(mark, kind), ...more });
}

/** A trace is in pixels already. Leaving Plot out saves a tenth of a slider's move. */
export function path(mark: Mark, trace: Trace, view: View, style: Attributes): SVGElement {
  const drawn = svgElement(view.document, "g", {
    ...tagsOf(mark, mark.kind),
    transform: view.offset ? `translate(${view.offset},${view.offset})` : undefined,
    "stroke-linejoin": "round",
    ...hyphenated(style),
  });
  const d = line<number>(
    (x) => x,
    (_, i) => at(trace.y, i),
  ).defined(Number.isFinite);
  drawn.append(svgElement(view.document, "path", { d: d(trace.x) ?? undefined }));
  return drawn;
}

/** Plot's names for styles, as SVG spells them. */
function hyphenated(style: Attributes): Attributes {
  const spell = (name: string) => name.replace(/[A-Z]/g, "-$&").toLowerCase();
  return Object.fromEntries(Object.entries(style).map(([name, value]) => [spell(name), value]));
}
