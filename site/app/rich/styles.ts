/** Move the rules of a program's style sheets onto its own elements, so none can reach the page. */

import { type CssRuleAST, parse } from "@adobe/css-tools";
import type { Element, Root } from "hast";
import { selectAll } from "hast-util-select";
import { toString as textOf } from "hast-util-to-string";

const PROPERTIES = new RegExp(
  `^(${[
    "(background|border|flex|font|grid|list-style|margin|padding|text)(-[a-z-]+)?",
    "(min-|max-)?(width|height)",
    "align-items|caption-side|clear|color|display|float|gap|justify-content|letter-spacing",
    "line-height|opacity|table-layout|vertical-align|visibility|white-space|word-break",
  ].join("|")})$`,
  "i",
);
/** A character that could end the value or spell an escape, or a function that could fetch. */
const UNSAFE_VALUE = /[^\w\s#%.,()'"!+*/-]|(?<!rgba?|hsla?|calc|repeat|linear-gradient)\(/i;

/** Afterwards every style attribute holds only colours, type, borders, sizes and spacing. */
export function inlineStyles(tree: Root): void {
  const rules = selectAll("style", tree)
    .flatMap((sheet) => rulesIn(textOf(sheet)))
    .flatMap((rule) => {
      const style = safeStyle(rule);
      return rule.selectors.map((selector) => ({ selector, style, rank: specificity(selector) }));
    });
  const byId = new Map(selectAll("[id]", tree).map((node) => [`#${node.properties.id}`, [node]]));
  const styles = new Map<Element, string>();
  const add = (node: Element, style: string) => styles.set(node, (styles.get(node) ?? "") + style);

  for (const { selector, style } of rules.sort((a, b) => a.rank - b.rank)) {
    // pandas' Styler has a rule for each cell, and a search for each would take quadratic time.
    for (const node of byId.get(selector) ?? matching(selector, tree)) add(node, style);
  }
  for (const node of selectAll("[style]", tree)) {
    add(node, rulesIn(`a{${node.properties.style}}`).map(safeStyle).join(""));
  }
  for (const [node, style] of styles) node.properties.style = style || undefined;
}

function rulesIn(css: string): CssRuleAST[] {
  const { rules } = parse(css, { silent: true }).stylesheet;
  return rules.filter((rule): rule is CssRuleAST => rule.type === "rule");
}

function safeStyle({ declarations }: CssRuleAST): string {
  return (declarations ?? [])
    .filter((declaration) => "property" in declaration)
    .filter(({ property, value }) => PROPERTIES.test(property) && !UNSAFE_VALUE.test(value))
    .map(({ property, value }) => `${property}:${value};`)
    .join("");
}

/** Ids count for more than classes, and classes for more than tags. */
function specificity(selector: string): number {
  const count = (pattern: RegExp) => selector.match(pattern)?.length ?? 0;
  return count(/#/g) * 1e6 + count(/[.:[]/g) * 1e3 + count(/(^|[\s>+~])[a-z]/gi);
}

function matching(selector: string, tree: Root): Element[] {
  try {
    return selectAll(selector, tree);
  } catch {
    return []; // It depends on a state, as :hover does.
  }
}
