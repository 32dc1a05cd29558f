/**
 * Share links: `playground.html#`, a version, a colon, and a text, deflated, in URL-safe base 64.
 *
 * In version 1 the text is the code of one cell, and in version 2 it is a notebook as JSON.
 */

import { home } from "../home";
import { gettext } from "../language";
import { type Contents, isContents, MOST_CELLS } from "./records";

const LONGEST_CODE = 200_000;
const LONGEST_LINK = 60_000;

export async function linkTo({ name, cells, folder, isNotebook }: Contents): Promise<string> {
  // Of a file's metadata, which may name its author, only the tags go.
  const shared = cells.map(({ metadata: { tags } = {}, ...cell }) =>
    tags ? { ...cell, metadata: { tags } } : cell,
  );
  const lone =
    cells.length === 1 && !folder && !isNotebook && cells[0]?.kind === "code" && cells[0];
  const json = JSON.stringify({ name, cells: shared, folder, isNotebook });
  const source = new Blob([lone ? lone.text : json]);
  const deflated = source.stream().pipeThrough(new CompressionStream("deflate"));
  const packed = toBase64(new Uint8Array(await new Response(deflated).arrayBuffer()));
  if (source.size > LONGEST_CODE || packed.length > LONGEST_LINK || cells.length > MOST_CELLS) {
    throw new Error(gettext("This is too long for a link. Download it, and share the file."));
  }
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`playground.html#${lone ? 1 : 2}:${safe}`, home).href;
}

export function isLink(fragment: string): boolean {
  return /^#\d+(:|%3A)/i.test(fragment);
}

export async function contentsOf(fragment: string): Promise<Contents> {
  const [, version, packed] = /^#([12])(?::|%3A)(.*)/i.exec(fragment) ?? [];
  if (packed === undefined)
    throw new Error(gettext("This link needs a newer edition of the course."));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LONGEST_CODE) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    const text = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const deflated = new Blob([Uint8Array.from(text, (character) => character.charCodeAt(0))]);
    const inflated = deflated.stream().pipeThrough(new DecompressionStream("deflate"));
    const source = await new Response(inflated.pipeThrough(limit)).text();
    if (version === "1") return { name: "", cells: [{ kind: "code", text: source }] };
    const contents = JSON.parse(source);
    if (!isContents(contents) || contents.cells.length > MOST_CELLS) throw new TypeError();
    return contents;
  } catch {
    throw new Error(
      size > LONGEST_CODE
        ? gettext("This link holds more than {size} KB of code, which is the limit.", {
            size: LONGEST_CODE / 1000,
          })
        : gettext("This link is cut short or damaged. Ask for it again, and copy all of it."),
    );
  }
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
