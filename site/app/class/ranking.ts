/** Lists of what was common in a class, the commonest first. */

import { button, element, find } from "../dom";
import { gettext } from "../language";

const SHOWN_AT_FIRST = 8;

/** Fill a section's list, or hide the section if there is nothing to list. */
export function showRanking(section: HTMLElement, items: HTMLElement[]): void {
  const list = find("ol", section);
  const more = button(gettext("Show all {count}", { count: items.length }), () => {
    list.replaceChildren(...items);
    more.remove();
  });
  section.hidden = !items.length;
  list.replaceChildren(...items.slice(0, SHOWN_AT_FIRST));
  find(".more", section).replaceChildren(items.length > SHOWN_AT_FIRST ? more : "");
}

/** A list item with a count of students, drawn as a share of `total`. */
export function bar(count: number, total: number, ...label: (Node | string)[]): HTMLElement {
  const share = element("b", { style: `--share: ${(100 * count) / total}%` }, `${count} `);
  return element("li", { class: "share" }, share, element("span", {}, ...label));
}
