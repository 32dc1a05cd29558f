/** Share links: `playground.html#1:` and then the code, deflated, in URL-safe base 64. */

import { home } from "../home";

const LONGEST_CODE = 200_000;
const LONGEST_LINK = 60_000;

export async function linkTo(code: string): Promise<string> {
  const source = new Blob([code]);
  const deflated = source.stream().pipeThrough(new CompressionStream("deflate"));
  const packed = toBase64(new Uint8Array(await new Response(deflated).arrayBuffer()));
  if (source.size > LONGEST_CODE || packed.length > LONGEST_LINK) {
    throw new Error("This code is too long for a link. Download it, and share the file.");
  }
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`playground.html#1:${safe}`, home).href;
}

export function isLink(fragment: string): boolean {
  return /^#\d+(:|%3A)/i.test(fragment);
}

export async function codeIn(fragment: string): Promise<string> {
  const packed = /^#1(?::|%3A)(.*)/i.exec(fragment)?.[1];
  if (packed === undefined) throw new Error("This link needs a newer edition of the course.");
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
    return await new Response(inflated.pipeThrough(limit)).text();
  } catch {
    throw new Error(
      size > LONGEST_CODE
        ? `This link holds more than ${LONGEST_CODE / 1000} KB of code, which is the limit.`
        : "This link is cut short or damaged. Ask for it again, and copy all of it.",
    );
  }
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
