/** Under an exercise: the code that passed, and any other that a Reset or an import displaced. */

import { button, element } from "../dom";
import { gettext, messageLanguage, ngettext } from "../language";
import { cellOf } from "../saved/records";
import * as store from "../saved/store";

export class OtherVersions {
  readonly box = element("details", { class: "versions", lang: messageLanguage(), hidden: true });
  private shown = "";

  constructor(
    private readonly exercise: string,
    private readonly use: (code: string) => void,
  ) {}

  /** List all but `current`, which is the code in the editor. */
  show(current: string): void {
    const passedWith = store.get("attempts", this.exercise)?.passedWith;
    const earlier = store.get("versions", cellOf(this.exercise)) ?? [];
    const codes = [...new Set([passedWith ?? current, ...earlier])].filter((c) => c !== current);
    const key = JSON.stringify([passedWith, codes]);
    if (key === this.shown) return;
    this.shown = key;
    this.box.hidden = !codes.length;
    const title = ngettext(
      "{n} other version of your code",
      "{n} other versions of your code",
      codes.length,
    );
    const entries = codes.flatMap((code) => [
      element("pre", { tabindex: 0 }, code),
      element(
        "p",
        {},
        button(gettext("Use this version"), () => this.use(code)),
        code === passedWith ? gettext("This is the code that passed.") : "",
      ),
    ]);
    this.box.replaceChildren(element("summary", {}, title), ...entries);
  }
}
