/** Typeset a page's formulas in order, so that a macro which one defines holds in the rest. */

import { renderToString } from "katex";

export interface Formulas {
  formulas: [source: string, displayMode: boolean][];
  macros: Record<string, string>;
}

export function typeset({ formulas, macros }: Formulas) {
  return formulas.map(([source, displayMode]) => {
    try {
      const options = { displayMode, macros, globalGroup: true, strict: "ignore" } as const;
      return { html: renderToString(source, options) };
    } catch (error) {
      return { error: (error as { rawMessage?: string }).rawMessage ?? String(error) };
    }
  });
}
