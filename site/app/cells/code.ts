/** A cell's code: shown, edited, saved, reset, and reconciled with a new edition. */

import { button, element, find } from "../dom";
import { gettext } from "../language";
import { notify } from "../notices";
import { runtime } from "../python/runtime";
import { replaceEdit } from "../saved/edits";
import * as store from "../saved/store";
import type { Editor, Point } from "./editor";

const loadEditor = () => import("./editor");
runtime.settled.then(loadEditor).catch(() => {}); // Ready for the first click.

export class Code {
  readonly original: string;
  text: string;
  /** The list of names to complete, if it is set before the editor opens. */
  namesURL: string | undefined;
  private readonly listing: HTMLElement;
  private readonly offer: HTMLElement;
  private editor: Editor | undefined;
  private opening: Promise<Editor> | undefined;

  constructor(
    private readonly cell: HTMLElement,
    private readonly id: string,
    private readonly listener: { onEdit(): void; onRun(): void },
  ) {
    this.listing = find(".code pre", cell);
    this.offer = find(".offer", cell);
    this.original = this.text = this.listing.textContent ?? "";
    let point: Point | undefined;
    this.listing.onpointerenter = () => loadEditor().catch(() => {});
    this.listing.onmousedown = ({ clientX, clientY }) => {
      const { left, top } = this.listing.getBoundingClientRect();
      point = { x: clientX - left, y: clientY - top };
    };
    this.listing.onfocus = () => this.open(point);
    if (document.activeElement === this.listing) queueMicrotask(() => this.open());
    this.restore();
    store.onChange(() => this.restore() && listener.onEdit(), "edits", id);
  }

  get isEdited(): boolean {
    return this.text !== this.original;
  }

  /** Put other code in the cell, in a way that can be undone. */
  replace(code: string, base = this.original): void {
    if (code === this.text && base === this.saved()?.base) return;
    const undo = this.isEdited && code !== this.text ? this.text : this.saved()?.undo;
    replaceEdit(this.id, { code, base, undo: undo === code ? undefined : undo, at: Date.now() });
    this.restore();
    this.listener.onEdit();
  }

  async markError(line: number | undefined): Promise<void> {
    if (line || this.editor) (await this.open()).markError(line);
  }

  /** Replace the static listing with the editor. */
  open(point?: Point): Promise<Editor> {
    this.opening ??= loadEditor().then(({ Editor }) => {
      const editor = new Editor({
        code: this.text,
        label: this.listing.getAttribute("aria-label") ?? "",
        namesURL: this.namesURL,
        onChange: (code) => this.typed(code),
        onRun: () => this.listener.onRun(),
      });
      const hadFocus = document.activeElement === this.listing;
      editor.replace(this.listing);
      if (hadFocus) editor.focusAt(point);
      this.editor = editor;
      return editor;
    });
    this.opening.catch(({ message }) => {
      this.opening = undefined;
      const problem = gettext("The editor could not load. {reason}", { reason: message });
      notify("editor", problem, { [gettext("Retry")]: () => this.open() });
    });
    return this.opening;
  }

  private saved() {
    return store.get("edits", this.id);
  }

  private typed(code: string): void {
    if (code === this.text) return;
    const { base = this.original, undo } = (this.isEdited && this.saved()) || {};
    this.text = code;
    store.set("edits", this.id, { code, base, undo: undo ?? this.saved()?.undo, at: Date.now() });
    this.showState();
    this.listener.onEdit();
  }

  /** Show the saved code, and return whether that is a change. */
  private restore(): boolean {
    const saved = this.saved();
    // Code that the reader has reset, or never changed, is taken from the current edition.
    const text = saved && saved.code !== saved.base ? saved.code : this.original;
    const isChanged = text !== this.text;
    if (isChanged) {
      this.text = text;
      if (this.editor) this.editor.setCode(text);
      else this.listing.textContent = text;
      queueMicrotask(() => this.open());
    }
    this.showState();
    return isChanged;
  }

  private showState(): void {
    this.cell.toggleAttribute("data-edited", this.isEdited);
    const { base = this.original, undo } = this.saved() ?? {};
    const parts: Node[] = [];
    if (this.isEdited && base !== this.original) {
      parts.push(
        element(
          "p",
          {},
          gettext("The course has changed this code since you edited it. It now reads:"),
        ),
        element("pre", {}, this.original),
        button(gettext("Use the new version"), () => this.replace(this.original)),
        button(gettext("Keep mine"), () => this.replace(this.text)),
      );
    } else if (undo !== undefined && undo !== this.text) {
      const label = this.isEdited
        ? gettext("Swap with my other version")
        : gettext("Undo: bring back my edits");
      parts.push(button(label, () => this.replace(undo)));
    }
    const hadFocus = this.offer.contains(document.activeElement);
    this.offer.replaceChildren(...parts);
    if (hadFocus) find("[data-action=run]", this.cell).focus();
  }
}
