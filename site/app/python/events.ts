/** What a run shows. */

import type { FigureSpec } from "../figures/spec";

export type Stream = "out" | "err" | "answer";

/** Markup from a program, not yet safe to show. It replaces any earlier with the same `id`. */
export interface Rich {
  type: "rich";
  format: "html" | "markdown" | "latex";
  source: string;
  id?: string;
}

export interface Animation {
  type: "animation";
  /** Images, as data URLs. */
  frames: string[];
  /** Milliseconds from one frame to the next. */
  interval: number;
}

export type Output =
  | { type: "text"; stream: Stream; text: string }
  | { type: "figure"; spec: FigureSpec }
  | { type: "image"; png: string; width: number; height: number; alt: string }
  | Animation
  | Rich
  /** Take away what the run has shown: at once, or with `wait` when it next shows something. */
  | { type: "clear"; wait: boolean }
  /** A value that a book's prose quotes. `events` show it, unless it is only text. */
  | { type: "glue"; name: string; text: string; events: Output[] }
  | { type: "note"; text: string }
  | {
      type: "error";
      text: string;
      line?: number | null;
      hint?: string | null;
      mended?: string | null;
    };

export type Picture = Extract<Output, { type: "figure" | "image" | "animation" }>;
