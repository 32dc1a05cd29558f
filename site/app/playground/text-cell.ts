/** A playground cell of text: Markdown, or a notebook file's raw text. */

import { showRich } from "../cells/rich";
import { element, find } from "../dom";
import { gettext } from "../language";
import { replaceEdit } from "../saved/edits";
import { type Entry, textOf } from "../saved/notebooks";
import * as store from "../saved/store";

/** A picture is written out at each mention, so a short text could otherwise fill the memory. */
const MOST_PICTURE_TEXT = 5e6;

export class TextCell {
  private readonly field: HTMLTextAreaElement;
  private readonly view: HTMLElement;
  private readonly toggle: HTMLElement;
  private readonly swap: HTMLElement;
  private rendered: string | undefined;

  constructor(
    readonly section: HTMLElement,
    private readonly entry: Entry,
  ) {
    this.field = find("textarea", section);
    this.view = find(".words", section);
    this.toggle = find("[data-text=edit]", section);
    this.swap = find("[data-text=swap]", section);
    this.toggle.onclick = () => this.edit(Boolean(this.field.hidden));
    this.view.ondblclick = () => this.edit(true);
    this.field.oninput = () => {
      store.set("edits", entry.id, { ...this.saved(), ...this.asEdit(this.field.value) });
      this.fit();
    };
    this.field.onkeydown = ({ key, shiftKey, ctrlKey, metaKey, isComposing }) => {
      const ends = key === "Escape" || (key === "Enter" && (shiftKey || ctrlKey || metaKey));
      if (!ends || isComposing) return true;
      this.edit(false);
      return false;
    };
    this.swap.onclick = () => {
      replaceEdit(entry.id, { ...this.asEdit(this.saved()?.undo ?? ""), undo: this.text });
      this.show();
    };
    store.onChange(() => this.show(), "edits", entry.id);
    this.show();
  }

  get text(): string {
    return textOf(this.entry);
  }

  focus(): void {
    if (this.text) this.toggle.focus();
    else this.edit(true);
  }

  private saved() {
    return store.get("edits", this.entry.id);
  }

  private asEdit(code: string) {
    return { code, base: this.entry.text, at: Date.now() };
  }

  private edit(isEditing: boolean): void {
    this.field.hidden = !isEditing;
    this.view.hidden = isEditing;
    this.toggle.textContent = isEditing ? gettext("Done") : gettext("Edit");
    this.show();
    (isEditing ? this.field : this.toggle).focus();
  }

  private fit(): void {
    this.field.rows = Math.max(3, this.field.value.split("\n").length);
  }

  private show(): void {
    const { text, field, view } = this;
    const other = this.saved()?.undo;
    this.swap.hidden = other === undefined || other === text;
    if (field.value !== text) field.value = text;
    this.fit();
    if (view.hidden || text === this.rendered) return;
    this.rendered = text;
    // The plain text shows until it has been rendered, and stays if rendering fails.
    const box = element("div", { class: "rich" }, element("p", { class: "typed" }, text));
    view.replaceChildren(...(text.trim() ? [box] : []));
    if (this.entry.kind === "raw" || !text.trim()) return;
    const source = withPictures(text, this.entry.attachments);
    showRich(box, { type: "rich", format: "markdown", source }).catch(() => {});
  }
}

function withPictures(text: string, attachments: Entry["attachments"] = {}): string {
  let room = MOST_PICTURE_TEXT;
  for (const [name, forms] of Object.entries(attachments)) {
    const [type, data] = Object.entries(forms)[0] ?? [];
    const address = `data:${type};base64,${data?.replace(/\s/g, "")}`;
    const embed = (mention: string) => {
      room -= address.length;
      return room < 0 ? mention : address;
    };
    for (const spelling of new Set([name, name.replaceAll(" ", "%20")])) {
      text = text.replaceAll(`attachment:${spelling}`, embed);
    }
  }
  return text;
}
