/** What a run shows. */

import type { FigureSpec } from "../figures/spec";

export type Stream = "out" | "err" | "answer";

export type Output =
  | { type: "text"; stream: Stream; text: string }
  | { type: "figure"; spec: FigureSpec }
  | { type: "image"; png: string; width: number; height: number; alt: string }
  | { type: "table"; head: string[]; rows: string[][]; caption: string }
  | { type: "note"; text: string }
  | {
      type: "error";
      text: string;
      line?: number | null;
      hint?: string | null;
      mended?: string | null;
    };
