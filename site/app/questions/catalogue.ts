/** The list of questions that the builder puts in pages that count answers. */

import type { Key } from "./judge";

export interface Listed extends Key {
  id: string;
  lesson: string;
  number: number;
  url: string;
  prompt: string;
  /** The text of each option, by its id. */
  labels: Record<string, string>;
}

export function catalogue(): Listed[] {
  return JSON.parse(document.getElementById("catalogue")?.textContent ?? "[]");
}
