/** Find and read the progress files among all that a teacher has dropped. */

import { formatNumber, gettext } from "../language";
import { FORMAT, LARGEST, type Progress, parseProgress } from "../saved/progress-file";
import { site } from "../site";
import { type Account, accountIn, keyOf } from "./accounts";
import type { Source, Sources } from "./picking";

/** In one drop. The bytes are those of the files that are unpacked or read. */
const MOST_FILES = 20_000;
const MOST_BYTES = 1e9;
const MOST_NESTED_ZIPS = 3;

const HIDDEN = /(^|\/)(__MACOSX\/|\.[^/]*$)/;
const ZIP = /\.zip$/i;
const OTHER_ARCHIVE = /\.(rar|7z|tar|tgz|gz)$/i;
const JSON_FILE = /\.json\b[^/]*$/i;
/** Mostly receipts and comments, but perhaps a progress file that was renamed. */
const TEXT_FILE = /(\.txt|(^|\/)[^./]+)$/i;

export interface Submission {
  path: string;
  progress: Progress;
  account: Account | undefined;
  /** The teacher has said that files with the same symbol, and no others, are one student's. */
  owner?: symbol;
}

class TooMuch extends Error {}

/** The files that are added at one time. */
export class Drop {
  readonly submissions: Submission[] = [];
  /** A sentence for each file that was refused. */
  readonly faults: string[] = [];
  /** The paths of the files that are something other than progress files. */
  readonly skipped: string[] = [];
  private static count = 0;
  private readonly number = ++Drop.count;
  private files = 0;
  private bytes = 0;

  constructor(private readonly onProgress: (count: number) => void) {}

  async read(sources: Sources): Promise<void> {
    try {
      await this.readAll(sources, 0);
    } catch (error) {
      this.faults.push((error as Error).message);
    }
    this.reportEmptyHanded();
  }

  private async readAll(sources: Sources, depth: number): Promise<void> {
    // The limits are checked on the whole list before anything in it is unpacked.
    const wanted: Source[] = [];
    for await (const source of sources) {
      if (this.isWanted(source, depth)) wanted.push(source);
      if (++this.files > MOST_FILES || this.bytes > MOST_BYTES) throw tooMuch(source.path);
    }
    for (const source of wanted) {
      try {
        if (ZIP.test(source.path)) await this.readZip(source, depth);
        else this.parse(source.path, new Uint8Array(await source.read()));
      } catch (error) {
        if (error instanceof TooMuch) throw error;
        const values = { file: source.path, reason: (error as Error).message };
        this.faults.push(gettext("{file} could not be opened ({reason}).", values));
      }
    }
  }

  private isWanted({ path: file, size }: Source, depth: number): boolean {
    if (HIDDEN.test(file)) return false;
    if (OTHER_ARCHIVE.test(file) || (ZIP.test(file) && depth >= MOST_NESTED_ZIPS)) {
      this.faults.push(gettext("{file} cannot be unpacked here. Unpack it first.", { file }));
    } else if (ZIP.test(file)) {
      if (depth) this.bytes += size;
      return true;
    } else if (size <= LARGEST && (JSON_FILE.test(file) || TEXT_FILE.test(file))) {
      this.bytes += size;
      return true;
    } else if (JSON_FILE.test(file)) {
      const values = { file, size: LARGEST / 1e6 };
      this.faults.push(gettext("{file} is over {size} MB, too large for progress.", values));
    } else {
      this.skipped.push(file);
    }
    return false;
  }

  private async readZip(zip: Source, depth: number): Promise<void> {
    const { filesInZip } = await import("./zip");
    await this.readAll(filesInZip(zip), depth + 1);
  }

  private parse(path: string, bytes: Uint8Array): void {
    try {
      // The playground's notebooks can be large, and the class view does not show them.
      const progress = { ...parseProgress(bytes, path, site.id), notebooks: {}, places: {} };
      this.submissions.push({ path, progress, account: accountIn(path, this.number) });
      this.onProgress(this.submissions.length);
    } catch (error) {
      const start = new TextDecoder().decode(bytes.subarray(0, 200));
      const isMeant = JSON_FILE.test(path) || start.includes(FORMAT);
      if (isMeant) this.faults.push((error as Error).message);
      else this.skipped.push(path);
    }
  }

  /** A student who handed in only a screenshot, say, would otherwise go unnoticed. */
  private reportEmptyHanded(): void {
    const seen = new Set(this.submissions.map(({ account }) => account && keyOf(account)));
    for (const path of this.skipped) {
      const account = accountIn(path, this.number);
      if (!account || seen.has(keyOf(account))) continue;
      seen.add(keyOf(account));
      const student = account.name || account.id;
      this.faults.push(gettext("{student} handed in no usable progress file.", { student }));
    }
  }
}

function tooMuch(file: string): TooMuch {
  return new TooMuch(
    gettext(
      "Reading stopped at {file}. Add at most {count} files and {size} GB at a time, in smaller folders or zips.",
      { file, count: formatNumber(MOST_FILES), size: MOST_BYTES / 1e9 },
    ),
  );
}
