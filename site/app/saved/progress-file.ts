/** The progress file: a reader's work as JSON. This reads every version of it. */

import { gettext } from "../language";
import { isDate, isObject, isValid, type Student, WORK_KINDS, type Work } from "./records";
import { withVersionsMoved } from "./versions";

export const FORMAT = "likelab-progress";
export const VERSION = 3;
/** In bytes. */
export const LARGEST = 20e6;

export interface Progress extends Work, Student {
  format: typeof FORMAT;
  version: number;
  course: string;
  title: string;
  /** The id of an assignment, if the file holds only the work for that. */
  assignment?: string;
  /** When it was exported. */
  at: number;
}

export async function readProgress(file: File, course: string): Promise<Progress> {
  if (file.size > LARGEST) {
    const values = { file: file.name, size: LARGEST / 1e6 };
    throw new Error(gettext("{file} is over {size} MB, too large for progress.", values));
  }
  return parseProgress(new Uint8Array(await file.arrayBuffer()), file.name, course);
}

/** Check the whole contents of the file named `file`, or throw an error that says what is wrong. */
export function parseProgress(bytes: Uint8Array, file: string, course: string): Progress {
  const found = parseJson(bytes);
  if (!isObject(found) || found.format !== FORMAT || !Number.isInteger(found.version)) {
    throw new Error(
      gettext("{file} is damaged, or is not a progress file. Export it again.", { file }),
    );
  }
  const version = found.version as number;
  if (version > VERSION) {
    throw new Error(gettext("{file} needs a newer edition of this course.", { file }));
  }
  if (found.course !== course) {
    const title = typeof found.title === "string" ? found.title : "";
    throw new Error(gettext("{file} belongs to another course, “{title}”.", { file, title }));
  }
  const progress = { ...lackingIn(version), ...found };
  const place = damageIn(progress);
  if (place) {
    throw new Error(gettext("{file} is damaged at {place}. Export it again.", { file, place }));
  }
  return withVersionsMoved(progress as unknown as Progress) as Progress;
}

/** An editor that has saved the file again may have added a byte order mark, or used UTF-16. */
function parseJson(bytes: Uint8Array): unknown {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch {
    return undefined;
  }
}

/** Return empty values for the fields that a version may not have. */
function lackingIn(version: number): Record<string, unknown> {
  return {
    ...(version < 2 && { answers: {} }),
    ...(version < 3 && { notebooks: {}, places: {}, versions: {}, pickDates: {} }),
    ...(version < 3 && { number: "", ids: [] }),
  };
}

/** Return the name of the first part that is missing or malformed. */
function damageIn(progress: Record<string, unknown>): string | undefined {
  for (const kind of WORK_KINDS) {
    const records = progress[kind];
    if (!isObject(records)) return kind;
    const bad = Object.keys(records).find((id) => !isValid[kind](records[id]));
    if (bad !== undefined) return `${kind}, ${bad}`;
  }
  if (!isValid.student(progress)) return "name, number, ids";
  if (typeof (progress.assignment ?? "") !== "string") return "assignment";
  return isDate(progress.at) ? undefined : "at";
}
