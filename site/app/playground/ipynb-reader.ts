/** Read a Jupyter notebook, of format 3 or 4. Its stored results are left behind. */

import { gettext, N_ } from "../language";
import { type Contents, isFolder, isObject, MOST_CELLS, type Source } from "../saved/records";

const LARGEST_FILE = 100e6;
/** In characters. A browser stores about five million for a whole site. */
const LARGEST_CONTENTS = 2e6;

const STRING_OR_NAN = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;
const EMBEDDED_PICTURE = /data:image\/[\w.+-]+;base64,[\w+/=]+/g;
/** The lines that pycore/desktop/export.py adds for a desktop, which the page has no use for. */
const ADDED_CALL = /^(import )?pycore\.desktop/m;
const ADDED_LINE =
  /^(#.*|import pycore\.desktop|from pycore\.(prelude|desktop) import .*|show_after_each_cell\(\)|pycore\.desktop\.(unpack\(\{|begin_cell\((positions=.*)?\))| {4}.*: "[\w+/=]*",|\}(, folder=.*)?\)|)$/;

type Json = Record<string, unknown>;

/** What is wrong with a file. The message is still to translate, and {file} is the file's name. */
class Fault extends Error {
  constructor(
    message: string,
    readonly values: Record<string, string | number> = {},
  ) {
    super(message);
  }
}

/** Return a file's notebook and what the reader should know of it, or throw what is wrong. */
export async function readNotebook(file: File): Promise<{ contents: Contents; notes: string[] }> {
  try {
    if (file.size > LARGEST_FILE) {
      throw new Fault(N_("{file} is over {most} MB. Clear its outputs, and save it again."), {
        most: LARGEST_FILE / 1e6,
      });
    }
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Fault(N_("{file} could not be read."));
    });
    return fromJson(parsed(decoded(new Uint8Array(bytes))), file.name.replace(/\.\w+$/, ""));
  } catch (error) {
    const problem =
      error instanceof Fault
        ? gettext(error.message, { ...error.values, file: file.name })
        : `${file.name}: ${(error as Error).message}.`;
    throw new Error(`${problem} ${gettext("Nothing was changed.")}`);
  }
}

function decoded(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Fault(N_("{file} is not a notebook, or is not in UTF-8. Save it again as .ipynb."));
  }
}

function parsed(text: string): unknown {
  if (!text.trim()) throw new Fault(N_("{file} is empty."));
  if (/^\s*</.test(text)) {
    throw new Fault(
      N_("{file} is a web page, not a notebook. On GitHub, use “Download raw file”."),
    );
  }
  if (text.startsWith("version https://git-lfs")) {
    throw new Fault(
      N_("{file} only points to a notebook in Git LFS. Fetch that with git lfs pull."),
    );
  }
  if (!/^\s*\{/.test(text)) throw new Fault(N_("{file} is not a Jupyter notebook."));
  if (/^<{7} /m.test(text)) throw new Fault(N_("{file} has a merge conflict. Resolve that first."));
  try {
    // Python writes NaN into outputs, which JSON does not allow.
    return JSON.parse(text.replace(STRING_OR_NAN, (found) => (found[0] === '"' ? found : "null")));
  } catch (error) {
    throw new Fault(N_("{file} is cut short or damaged ({reason}). Save it again."), {
      reason: (error as Error).message,
    });
  }
}

function fromJson(found: unknown, name: string): { contents: Contents; notes: string[] } {
  const { nbformat, cells, worksheets, metadata: about } = objectIn(found);
  const sheets = Array.isArray(worksheets) ? worksheets : undefined;
  const listed = cells ?? sheets?.flatMap((sheet) => objectIn(sheet).cells ?? []);
  if (Number(nbformat) > 4)
    throw new Fault(N_("{file} has format {version}, and 4 is the latest known."), {
      version: Number(nbformat),
    });
  if (!Array.isArray(listed))
    throw new Fault(N_("{file} is not a Jupyter notebook: it has no list of cells."));
  if (listed.length > MOST_CELLS) {
    throw new Fault(N_("{file} has {count} cells, and the limit is {most}. Split it."), {
      count: listed.length,
      most: MOST_CELLS,
    });
  }
  const { widgets, signature, kernelspec, language_info, ...metadata } = objectIn(about);
  const language = objectIn(kernelspec).language ?? objectIn(language_info).name;
  if (language && !/python/i.test(String(language))) {
    throw new Fault(N_("{file} is written in {language}, and only Python runs here."), {
      language: String(language).slice(0, 30),
    });
  }

  const sources = listed.map(sourceOf).filter((source) => !isAdded(source));
  if (!sources.some(({ kind }) => kind === "code")) sources.push({ kind: "code", text: "" });
  const { folder } = objectIn(metadata.likelab);
  const contents: Contents = { name, cells: sources, isNotebook: true, metadata };
  if (isFolder(folder)) contents.folder = folder;
  const notes: string[] = [];
  const isTooLarge = () => JSON.stringify(contents).length > LARGEST_CONTENTS;
  if (isTooLarge()) {
    contents.cells = sources.map(withoutPictures);
    notes.push(gettext("The pictures in its text are too large to keep, and are left out."));
  }
  if (isTooLarge()) {
    throw new Fault(N_("{file} has over {most} MB of code and text. Split it."), {
      most: LARGEST_CONTENTS / 1e6,
    });
  }
  return { contents, notes };
}

function sourceOf(cell: unknown, at: number): Source {
  const { cell_type: type, source, input, level, metadata, attachments } = objectIn(cell);
  const written = joined(source ?? input ?? "")?.replace(/\r\n?/g, "\n");
  if (typeof type !== "string" || written === undefined) {
    const problem =
      typeof type === "string"
        ? N_("{file} is damaged at cell {number}: its source is not text.")
        : N_("{file} is damaged at cell {number}: it has no cell_type.");
    throw new Fault(problem, { number: at + 1 });
  }
  const marks =
    type === "heading" ? `${"#".repeat(Math.min(Math.abs(Number(level)) || 1, 6))} ` : "";
  const kind = type === "code" ? "code" : type === "markdown" || marks ? "markdown" : "raw";
  // These describe a run or a page that the cell has left.
  const { execution, executionInfo, ExecuteTime, outputId, collapsed, scrolled, likelab, ...kept } =
    objectIn(metadata);
  const made: Source = { kind, text: marks + written, metadata: kept };
  if (kind !== "code" && isObject(attachments)) {
    const forms = (bundle: unknown) => mapValues(objectIn(bundle), (data) => joined(data) ?? "");
    made.attachments = mapValues(attachments, forms);
  }
  return made;
}

function isAdded({ kind, text }: Source): boolean {
  if (kind !== "code" || !text.startsWith("# ") || !ADDED_CALL.test(text)) return false;
  return text.split("\n").every((line) => ADDED_LINE.test(line));
}

function withoutPictures({ attachments, ...source }: Source): Source {
  if (source.kind === "code") return source;
  return { ...source, text: source.text.replace(EMBEDDED_PICTURE, "") };
}

/** A notebook holds a text either whole or as a list of its lines. */
function joined(value: unknown): string | undefined {
  const lines = Array.isArray(value) ? value : [value];
  return lines.every((line) => typeof line === "string") ? lines.join("") : undefined;
}

function objectIn(value: unknown): Json {
  return isObject(value) ? value : {};
}

function mapValues<T>(object: Json, change: (value: unknown) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
