/** The reader's work, in localStorage. Each record has a key to itself, so tabs cannot collide. */

import { home } from "../home";
import { notify } from "../notices";
import { site } from "../site";
import { isValid, type Kind, type Records } from "./records";

/** A new kind of record does not raise this, since an earlier edition leaves its keys alone. */
const VERSION = 1;

/** What sets this course apart from others on its origin. */
export const COURSE = `likelab ${home.pathname} ${site.id}`;

/** Holds what could not be stored, so that the page still works and can export it. */
const unsaved = new Map<string, string>();

export const saving = { isOn: true };

function turnOff(reason: string): void {
  if (saving.isOn) notify("saving", `Saving is off: ${reason}. Your work lasts until you leave.`);
  saving.isOn = false;
}

function openStorage(): Storage | undefined {
  try {
    if (Number(localStorage.getItem(`${COURSE} version`)) <= VERSION) return localStorage;
    turnOff("your saved work is from a newer edition of this course");
  } catch {
    turnOff("this browser does not let the course store anything here");
  }
  return undefined;
}

const storage = openStorage();

export function get<K extends Kind>(kind: K, id: string): Records[K] | undefined {
  const key = `${COURSE} ${kind} ${id}`;
  try {
    const record = JSON.parse(unsaved.get(key) ?? storage?.getItem(key) ?? "null");
    return isValid[kind](record) ? record : undefined;
  } catch {
    return undefined;
  }
}

export function set<K extends Kind>(kind: K, id: string, record: Records[K]): void {
  const [key, text] = [`${COURSE} ${kind} ${id}`, JSON.stringify(record)];
  unsaved.set(key, text);
  try {
    if (!storage) return;
    storage.setItem(`${COURSE} version`, String(VERSION));
    storage.setItem(key, text);
    unsaved.delete(key);
  } catch {
    turnOff("the browser's storage for this site is full");
  }
}

export function remove(kind: Kind, id: string): void {
  unsaved.delete(`${COURSE} ${kind} ${id}`);
  storage?.removeItem(`${COURSE} ${kind} ${id}`);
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

/** Listen for changes from other tabs, to one record, to those of one kind, or to all. */
export function onChange(listen: () => void, kind?: Kind, id?: string): void {
  addEventListener("storage", ({ key }) => {
    const start = kind ? `${COURSE} ${kind} ` : COURSE;
    if (id === undefined ? key?.startsWith(start) : key === start + id) listen();
  });
  // A page that comes back from the browser's history has missed those events.
  addEventListener("pageshow", ({ persisted }) => persisted && listen());
}
