/** The reader's work, in localStorage. Each record has a key to itself, so tabs cannot collide. */

import { home } from "../home";
import { gettext } from "../language";
import { notify } from "../notices";
import { site } from "../site";
import { isValid, type Kind, type Records, WORK_KINDS, type Work } from "./records";
import { withVersionsMoved } from "./versions";

/** A new kind of record does not raise this, since an earlier edition leaves its keys alone. */
const VERSION = 1;

/** The prefix of this course's keys, which differs from that of any other on its origin. */
export const COURSE = `likelab ${home.pathname} ${site.id}`;

/** Holds what could not be stored, so that the page still works and can export it. */
const unsaved = new Map<string, string>();

export const saving = { isOn: true };

function turnOff(message: string): void {
  if (saving.isOn) notify("saving", message);
  saving.isOn = false;
}

function openStorage(): Storage | undefined {
  try {
    if (Number(localStorage.getItem(`${COURSE} version`)) <= VERSION) return localStorage;
    turnOff(
      gettext(
        "Saving is off: your saved work is from a newer edition of this course. Your work lasts until you leave.",
      ),
    );
  } catch {
    turnOff(
      gettext(
        "Saving is off: this browser does not let the course store anything here. Your work lasts until you leave.",
      ),
    );
  }
  return undefined;
}

const storage = openStorage();

function keyOf(kind: Kind, id: string): string {
  return `${COURSE} ${kind} ${id}`;
}

export function get<K extends Kind>(kind: K, id: string): Records[K] | undefined {
  const key = keyOf(kind, id);
  try {
    const record = JSON.parse(unsaved.get(key) ?? storage?.getItem(key) ?? "null");
    return isValid[kind](record) ? record : undefined;
  } catch {
    return undefined;
  }
}

export function set<K extends Kind>(kind: K, id: string, record: Records[K]): void {
  const [key, text] = [keyOf(kind, id), JSON.stringify(record)];
  unsaved.set(key, text);
  try {
    if (!storage) return;
    storage.setItem(`${COURSE} version`, String(VERSION));
    storage.setItem(key, text);
    unsaved.delete(key);
  } catch {
    turnOff(
      gettext(
        "Saving is off: the browser's storage for this site is full. Your work lasts until you leave.",
      ),
    );
  }
}

/** Like `set`, but for this page only: what is stored stays as it is. */
export function hold<K extends Kind>(kind: K, id: string, record: Records[K]): void {
  unsaved.set(keyOf(kind, id), JSON.stringify(record));
}

export function remove(kind: Kind, id: string): void {
  unsaved.delete(keyOf(kind, id));
  storage?.removeItem(keyOf(kind, id));
}

export function all<K extends Kind>(kind: K): [string, Records[K]][] {
  const prefix = `${COURSE} ${kind} `;
  const keys = new Set([...Object.keys(storage ?? {}), ...unsaved.keys()]);
  return [...keys].sort().flatMap((key) => {
    const id = key.slice(prefix.length);
    const record = key.startsWith(prefix) ? get(kind, id) : undefined;
    return record === undefined ? [] : [[id, record]];
  });
}

export function loadWork(): Work {
  const kinds = WORK_KINDS.map((kind) => [kind, Object.fromEntries(all(kind))]);
  return withVersionsMoved(Object.fromEntries(kinds));
}

/** Listen for changes from other tabs, to one record, to those of one kind, or to all. */
export function onChange(listen: () => void, kind?: Kind, id?: string): void {
  addEventListener("storage", ({ key }) => {
    const start = kind ? `${COURSE} ${kind} ` : COURSE;
    if (id === undefined ? key?.startsWith(start) : key === start + id) listen();
  });
  // A page that comes back from the browser's history has missed those events.
  addEventListener("pageshow", ({ persisted }) => persisted && listen());
}
