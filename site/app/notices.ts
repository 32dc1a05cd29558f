/** Messages about the page as a whole, and announcements for screen readers. */

import { button, element, find, parsed } from "./dom";
import { gettext } from "./language";

/** Show a message, in place of any other on the same topic. */
export async function notify(
  topic: string,
  message: string,
  actions: Record<string, () => unknown> = {},
): Promise<void> {
  await dismiss(topic);
  const buttons = Object.entries({ ...actions, [gettext("Dismiss")]: () => {} }).map(
    ([label, act]) => button(label, () => dismiss(topic).then(act)),
  );
  find("#notices").append(
    element("div", { "data-notice": topic }, element("p", {}, message), ...buttons),
  );
}

export async function dismiss(topic: string): Promise<void> {
  await parsed();
  document.querySelector(`[data-notice="${topic}"]`)?.remove();
}

export function announce(message: string): void {
  find("#announcer").replaceChildren(element("p", {}, message));
}
