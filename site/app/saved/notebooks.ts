/**
 * The playground's notebooks.
 *
 * A notebook's record holds the cells that it began with. What the reader types is an edit, as in a
 * lesson, and a cell that is added, moved or deleted has a place. Each is a record to itself, so
 * two tabs can change one notebook. The first cell has the notebook's own id.
 */

import { type Contents, type Place, randomId, type Source, type StoredNotebook } from "./records";
import * as store from "./store";

/** The notebook that every reader has. Its first cell is the one cell of format 1. */
export const FIRST = "playground";
export const BLANK: Contents = { name: "", cells: [{ kind: "code", text: "" }] };

export interface Entry extends Source, Omit<Place, "at"> {
  id: string;
}

export class SavedNotebook {
  constructor(
    readonly id: string,
    readonly contents: Contents,
  ) {}

  /** Every cell in order, with those that are deleted. */
  get entries(): Entry[] {
    const entries = new Map<string, Entry>();
    this.contents.cells.forEach((source, order) => {
      const id = order ? `${this.id}:${order}` : this.id;
      entries.set(id, { ...source, id, order, isDeleted: false });
    });
    for (const [id, { kind, order, isDeleted }] of store.all("places")) {
      if (this.holds(id))
        entries.set(id, { text: "", kind, ...entries.get(id), id, order, isDeleted });
    }
    return [...entries.values()].sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1));
  }

  get cells(): Entry[] {
    return this.entries.filter(({ isDeleted }) => !isDeleted);
  }

  get isChanged(): boolean {
    return [...store.all("edits"), ...store.all("places")].some(([id]) => this.holds(id));
  }

  /** Add a cell before another, or else at the end, and return its id. */
  add(kind: Source["kind"], before?: string): string {
    const id = `${this.id}:${randomId()}`;
    place({ id, kind, order: this.orderBefore(before), isDeleted: false });
    return id;
  }

  /** Swap a cell with the one above (-1) or below (1), and return whether there was one. */
  move(id: string, step: -1 | 1): boolean {
    const { cells } = this;
    const at = cells.findIndex((cell) => cell.id === id);
    const [upper, lower] = [cells[Math.min(at, at + step)], cells[Math.max(at, at + step)]];
    if (upper && lower) place({ ...lower, order: this.orderBefore(upper.id) });
    return Boolean(upper && lower);
  }

  setDeleted(id: string, isDeleted: boolean): void {
    const entry = this.entries.find((entry) => entry.id === id);
    if (entry) place({ ...entry, isDeleted });
  }

  /** Make it the one that the playground shows. */
  open(name = this.contents.name): void {
    const at = Math.max(Date.now(), ...store.all("notebooks").map(([, { at }]) => at + 1));
    const renamedAt = name === this.contents.name ? store.get("notebooks", this.id)?.renamedAt : at;
    store.set("notebooks", this.id, { ...this.contents, name, at, renamedAt });
  }

  /** Remove it from the device, and return a function that puts it back. */
  erase(): () => void {
    const undoings = (["notebooks", "places", "edits", "versions"] as const).flatMap((kind) =>
      store.all(kind).flatMap(([id, record]) => {
        if (!this.holds(id)) return [];
        store.remove(kind, id);
        return [() => store.set(kind, id, record)];
      }),
    );
    return () => {
      for (const undo of undoings) undo();
    };
  }

  private holds(id: string): boolean {
    return id === this.id || id.startsWith(`${this.id}:`);
  }

  private orderBefore(id: string | undefined): number {
    const { entries } = this;
    const at = entries.findIndex((entry) => entry.id === id);
    const high = entries[at]?.order;
    if (high === undefined) return (entries.at(-1)?.order ?? 0) + 1;
    const low = entries[at - 1]?.order ?? high - 2;
    const middle = (low + high) / 2;
    if (low < middle && middle < high) return middle;
    for (const [order, entry] of entries.entries()) place({ ...entry, order });
    return at - 0.5;
  }
}

/** Return the reader's notebooks. The one that was opened last comes first, and is on show. */
export function notebooks(): [SavedNotebook, ...SavedNotebook[]] {
  const stored = new Map<string, StoredNotebook>([
    [FIRST, { ...BLANK, at: 0 }],
    ...store.all("notebooks"),
  ]);
  const [latest, ...others] = [...stored]
    .sort(([, a], [, b]) => b.at - a.at)
    .map(([id, { at, renamedAt, ...contents }]) => new SavedNotebook(id, contents));
  return [
    latest as SavedNotebook,
    ...others.filter(({ id, isChanged }) => id !== FIRST || isChanged),
  ];
}

/** Keep a notebook beside the reader's others, and make it the one on show. */
export function addNotebook(contents: Contents): void {
  const text = JSON.stringify(contents);
  const isCopy = (other: SavedNotebook) =>
    other.id !== FIRST && JSON.stringify(other.contents) === text && !other.isChanged;
  (notebooks().find(isCopy) ?? new SavedNotebook(`notebook:${randomId()}`, contents)).open();
}

/** Return a cell's text as the reader has it. */
export function textOf({ id, text }: Entry): string {
  const edit = store.get("edits", id);
  return edit && edit.code !== edit.base ? edit.code : text;
}

function place({ id, kind, order, isDeleted }: Omit<Entry, "text">): void {
  store.set("places", id, { kind, order, isDeleted, at: Date.now() });
}
