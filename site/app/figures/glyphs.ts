/** The outlines of KaTeX's glyphs. A formula that is drawn with them needs no font to be seen. */

import ams from "katex/dist/fonts/KaTeX_AMS-Regular.woff" with { type: "bytes" };
import calligraphic from "katex/dist/fonts/KaTeX_Caligraphic-Regular.woff" with { type: "bytes" };
import fraktur from "katex/dist/fonts/KaTeX_Fraktur-Regular.woff" with { type: "bytes" };
import bold from "katex/dist/fonts/KaTeX_Main-Bold.woff" with { type: "bytes" };
import italic from "katex/dist/fonts/KaTeX_Main-Italic.woff" with { type: "bytes" };
import roman from "katex/dist/fonts/KaTeX_Main-Regular.woff" with { type: "bytes" };
import boldMaths from "katex/dist/fonts/KaTeX_Math-BoldItalic.woff" with { type: "bytes" };
import maths from "katex/dist/fonts/KaTeX_Math-Italic.woff" with { type: "bytes" };
import sans from "katex/dist/fonts/KaTeX_SansSerif-Regular.woff" with { type: "bytes" };
import script from "katex/dist/fonts/KaTeX_Script-Regular.woff" with { type: "bytes" };
import size1 from "katex/dist/fonts/KaTeX_Size1-Regular.woff" with { type: "bytes" };
import size2 from "katex/dist/fonts/KaTeX_Size2-Regular.woff" with { type: "bytes" };
import size3 from "katex/dist/fonts/KaTeX_Size3-Regular.woff" with { type: "bytes" };
import size4 from "katex/dist/fonts/KaTeX_Size4-Regular.woff" with { type: "bytes" };
import typewriter from "katex/dist/fonts/KaTeX_Typewriter-Regular.woff" with { type: "bytes" };
import { type Font, parse } from "opentype.js";

/** Each font, by the classes with which KaTeX asks for it. A later entry wins over an earlier. */
const FONTS = {
  textrm: roman,
  mathrm: roman,
  textbf: bold,
  mathbf: bold,
  textit: italic,
  mathit: italic,
  mathnormal: maths,
  boldsymbol: boldMaths,
  amsrm: ams,
  mathbb: ams,
  mathcal: calligraphic,
  mathfrak: fraktur,
  mathscr: script,
  textsf: sans,
  mathsf: sans,
  texttt: typewriter,
  mathtt: typewriter,
  "small-op": size1,
  "large-op": size2,
  "delim-size1": size1,
  "delim-size4": size4,
  "delimsizing size1": size1,
  "delimsizing size2": size2,
  "delimsizing size3": size3,
  "delimsizing size4": size4,
};

export type FontName = keyof typeof FONTS;

const parsed = new Map<Uint8Array, Font>();

export function fontFor(classes: DOMTokenList): FontName | undefined {
  const names = Object.keys(FONTS) as FontName[];
  return names.findLast((name) => name.split(" ").every((part) => classes.contains(part)));
}

function load(name: FontName): Font {
  const bytes = FONTS[name];
  const font = parsed.get(bytes) ?? parse(bytes.slice().buffer);
  parsed.set(bytes, font);
  return font;
}

/** A letter's width and its path at a place, if KaTeX has the letter. */
export function glyphOf(letter: string, name: FontName, size: number) {
  const font = [name, "mathrm" as const].map(load).find((font) => font.charToGlyphIndex(letter));
  if (!font) return undefined;
  const glyph = font.charToGlyph(letter);
  return {
    width: ((glyph.advanceWidth ?? 0) * size) / font.unitsPerEm,
    path: (x: number, y: number) => glyph.getPath(x, y, size).toPathData(0),
  };
}
