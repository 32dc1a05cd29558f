/** Undo what phones and word processors do to code. */

const PLAIN = { '"': "“”„", "'": "‘’", "-": "−–—", " ": "\u00a0", "*": "×" };
/** A sound string or a comment, which is left as it is, or else one character. */
const PIECE = /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|[^ -~]/g;

export function withPlainCharacters(code: string): string {
  const plain = (piece: string) => Object.entries(PLAIN).find(([, typed]) => typed.includes(piece));
  return code.replace(PIECE, (piece) => plain(piece)?.[0] ?? piece);
}
