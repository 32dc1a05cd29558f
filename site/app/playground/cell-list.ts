/** The notebook on show: its cells in order, and the buttons that add, move and delete them. */

import { notebook } from "../cells/cell";
import { button, element, find, findAll } from "../dom";
import { gettext, N_ } from "../language";
import { announce } from "../notices";
import { type Entry, FIRST, type SavedNotebook, textOf } from "../saved/notebooks";
import type { Contents, Source } from "../saved/records";
import { CodeCell, type Listener } from "./code-cell";
import { TextCell } from "./text-cell";

export interface Item {
  entry: Entry;
  /** The cell with its buttons. */
  box: HTMLElement;
  cell: CodeCell | TextCell;
  name: string;
}

const LABELS: Record<string, string> = {
  code: N_("Add code above {name}"),
  markdown: N_("Add text above {name}"),
  up: N_("Move {name} up"),
  down: N_("Move {name} down"),
  delete: N_("Delete {name}"),
};

export class CellList {
  items: Item[] = [];
  /** How many times the reader's files have changed. */
  uploads = 0;
  private readonly list = find("#notebook");
  /** The page comes with the first notebook's first cell. */
  private readonly first = find(".item", this.list);
  private readonly starter = find("pre", this.first).textContent ?? "";
  /** A deleted cell stays here, and so comes back with its results. */
  private readonly made = new Map<string, Item>();

  constructor(
    public saved: SavedNotebook,
    private readonly listener: Listener,
  ) {
    for (const adder of findAll("#add button")) {
      adder.onclick = () => this.add(adder.dataset.do as Source["kind"]);
    }
  }

  get codeCells(): CodeCell[] {
    return this.items.flatMap(({ cell }) => (cell instanceof CodeCell ? [cell] : []));
  }

  /** The notebook as the reader has it now. */
  get contents(): Contents {
    const cells = this.items.map(({ entry: { kind, metadata, attachments }, cell: { text } }) => ({
      kind,
      text,
      metadata,
      attachments,
    }));
    return { ...this.saved.contents, cells };
  }

  /** Update the page to match the saved notebook. */
  show(): void {
    const { entries } = this.saved;
    const focused = document.activeElement as HTMLElement | null;
    this.items = entries.filter(({ isDeleted }) => !isDeleted).map((entry) => this.itemFor(entry));
    const boxes = new Set<Element>(this.items.map(({ box }) => box));
    for (const child of [...this.list.children]) if (!boxes.has(child)) child.remove();
    let next = this.list.firstElementChild;
    for (const box of boxes) {
      if (box === next) next = next.nextElementSibling;
      else this.list.insertBefore(box, next);
    }
    if (focused !== document.activeElement) focused?.focus();
    this.number();
    this.arrange();
    this.listDeleted(entries.filter((entry) => entry.isDeleted && textOf(entry).trim()));
  }

  private itemFor(saved: Entry): Item {
    const { id, kind } = saved;
    const known = this.made.get(id);
    if (known) return known;
    const entry = id === FIRST ? { ...saved, text: this.starter } : saved;
    const template = find<HTMLTemplateElement>(kind === "code" ? "#code-cell" : "#text-cell");
    const box =
      id === FIRST ? this.first : document.importNode(find(".item", template.content), true);
    const section = find(".cell, .text-cell", box);
    if (kind === "code" && id !== FIRST) {
      section.dataset.cell = id;
      find("pre", section).textContent = entry.text;
    }
    const cell =
      kind === "code" ? new CodeCell(section, this.listener) : new TextCell(section, entry);
    const item = { entry, box, cell, name: "" };
    for (const tool of findAll(".handle button", box)) {
      tool.onclick = () => this.act(item, tool.dataset.do ?? "");
    }
    box.addEventListener("keydown", (event) => this.onKey(item, event), { capture: true });
    this.made.set(id, item);
    return item;
  }

  private number(): void {
    const counts = { cell: 0, text: 0 };
    for (const item of this.items) {
      const name =
        item.entry.kind === "code"
          ? gettext("cell {number}", { number: ++counts.cell })
          : gettext("text {number}", { number: ++counts.text });
      if (name === item.name) continue;
      item.name = item.cell.section.dataset.label = name;
      item.box.setAttribute("aria-label", name);
      find(".handle span", item.box).textContent = name;
      for (const tool of findAll(".handle button", item.box)) {
        tool.title = gettext(LABELS[tool.dataset.do ?? ""] ?? "", { name });
        tool.setAttribute("aria-label", tool.title);
      }
    }
  }

  private arrange(): void {
    const { folder, isNotebook } = this.saved.contents;
    const cells = this.codeCells;
    for (const { cell, name, entry } of this.items) {
      if (!(cell instanceof CodeCell)) continue;
      const tags = entry.metadata?.tags;
      const mayRaise = Array.isArray(tags) && tags.includes("raises-exception");
      cell.settings = { name, id: entry.id, uploads: this.uploads, folder, isNotebook, mayRaise };
      cell.uses = cells.slice(0, cells.indexOf(cell));
    }
    notebook.arrange(cells.map(({ model }) => model));
    this.listener.onStatus();
  }

  private act(item: Item, action: string): void {
    if (action === "delete") this.delete(item);
    else if (action === "up" || action === "down") this.move(item, action);
    else this.add(action as Source["kind"], item.entry.id);
  }

  /** Alt+Enter runs a cell and adds another below it, as in Jupyter. */
  private onKey(item: Item, event: KeyboardEvent): void {
    if (event.key !== "Enter" || !event.altKey || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    this.add("code", this.items[this.items.indexOf(item) + 1]?.entry.id);
    if (item.cell instanceof CodeCell) item.cell.run();
  }

  private add(kind: Source["kind"], before?: string): void {
    this.goTo(this.saved.add(kind, before), N_("Added {name}."));
  }

  private restore(id: string): void {
    this.saved.setDeleted(id, false);
    this.goTo(id, N_("Restored {name}."));
  }

  private goTo(id: string, news: string): void {
    this.show();
    const item = this.made.get(id);
    item?.cell.focus();
    announce(gettext(news, { name: item?.name ?? "" }));
  }

  private move(item: Item, direction: "up" | "down"): void {
    const hasMoved = this.saved.move(item.entry.id, direction === "up" ? -1 : 1);
    this.show();
    find(".handle", item.box).scrollIntoView({ block: "nearest" });
    const values = { place: this.items.indexOf(item) + 1, total: this.items.length };
    if (hasMoved) announce(gettext("Moved to place {place} of {total}.", values));
    else if (direction === "up") announce(gettext("It can go no further up."));
    else announce(gettext("It can go no further down."));
  }

  /** A line with an Undo button takes the cell's place, until the next change. */
  private delete(item: Item): void {
    const { entry, name } = item;
    const below = this.items[this.items.indexOf(item) + 1];
    this.saved.setDeleted(entry.id, true);
    this.show();
    const undo = button(gettext("Undo"), () => this.restore(entry.id));
    undo.setAttribute("aria-label", gettext("Undo: restore {name}", { name }));
    const news = gettext("Deleted {name}.", { name });
    const line = element("p", { class: "deleted" }, `${news} `, undo);
    this.list.insertBefore(line, below?.box.isConnected ? below.box : null);
    undo.focus();
    announce(news);
  }

  private listDeleted(entries: Entry[]): void {
    find("#deleted").hidden = !entries.length;
    const rows = entries.map((entry) => {
      const start = textOf(entry).trim().slice(0, 120);
      const restore = button(gettext("Restore"), () => this.restore(entry.id));
      restore.setAttribute("aria-label", gettext("Restore {name}", { name: start }));
      return element("li", {}, element("code", {}, start), restore);
    });
    find("#deleted ul").replaceChildren(...rows);
  }
}
