/** Read a student's account from the path that a course platform has given their file. */

export interface Account {
  id: string;
  /** Blackboard gives none. */
  name: string;
  /** Two ids can be compared only if they have the same issuer. */
  issuer: string;
}

/**
 * Each matches one folder's or file's name. A match on the class's own folder would make all its
 * students one, so years and dates are ruled out, as in "2026-27 - …" and "stat_101_2027_…".
 */
const LAYOUTS = {
  // First Last_123456_assignsubmission_file
  moodle: /^(?<name>.+)_(?<id>\d+)_assignsubmission_/,
  // Title_username_attempt_2027-01-31-23-59-00_work.json, where "attempt" may be translated
  blackboard: /_(?<id>[^_]+)_\p{L}+_\d{4}(-\d\d){5}[_.]/u,
  // 12345-67890 - First Last - Jan 31, 2027 1159 PM
  brightspace: /^(?!20\d\d-(20)?\d\d )(?<id>\d+)-\d+ - (?<name>.+?) - /,
  // lastfirst_LATE_12345_67890_work.json
  canvas: /^(?<name>[^_\s\p{Lu}]+)_(LATE_)?(?<id>\d{3,})_(?!0|20\d\d_)\d{4,}_/u,
};

/** Blackboard's name for the whole class's zip. The rest of it can look like a student's file. */
const CLASS_DOWNLOAD = /^gradebook_/;

/**
 * The outermost match counts, since the student has chosen the names within it.
 * `drop` tells apart files that were added at different times.
 */
export function accountIn(path: string, drop: number): Account | undefined {
  const parts = path.normalize().split("/");
  for (const [depth, part] of parts.entries()) {
    if (CLASS_DOWNLOAD.test(part)) continue;
    for (const [platform, layout] of Object.entries(LAYOUTS)) {
      const { id, name = "" } = layout.exec(part)?.groups ?? {};
      if (!id) continue;
      // Moodle numbers the students afresh for each assignment.
      const issuer = platform === "moodle" ? `${drop}/${parts.slice(0, depth)}` : platform;
      return { id, name, issuer };
    }
  }
  return undefined;
}

export function keyOf({ issuer, id }: Account): string {
  return `${issuer} ${id}`;
}
