/**
 * Recognise an example after its code has been edited.
 *
 * A fingerprint is a MinHash of the code's three-character sequences, with one base-36 digit for
 * each hash function. The share of digits that two codes have in common estimates their Jaccard
 * similarity. After a dot comes the score that a match must beat.
 */

const DIGITS = 48;
/** A match must beat the most similar of the other examples by this many digits. */
const MARGIN = 2;

/** `others` are the rest of the lesson's examples. None of them will be taken for this one. */
export function fingerprint(code: string, others: string[]): string {
  const own = minHash(code);
  const scores = others.map((other) => score(own, minHash(other)) + MARGIN);
  return `${own}.${Math.max(DIGITS / 2, ...scores)}`;
}

/** Return the position of the code that the fingerprint was made from, or -1 if none is close. */
export function bestMatch(fingerprint: string, codes: string[]): number {
  const [wanted = "", toBeat] = fingerprint.split(".");
  const scores = codes.map((code) => score(wanted, minHash(code)));
  const best = Math.max(...scores);
  return best === DIGITS || best > Number(toBeat) ? scores.indexOf(best) : -1;
}

function score(one: string, other: string): number {
  return [...other].filter((digit, at) => digit === one[at]).length;
}

function minHash(code: string): string {
  // Comments and spacing are edited more freely than what the code does.
  const text = (code.replace(/(^|\s)#.*/g, "").trim() || code).replace(/\s+/g, " ");
  const least = new Array<number>(DIGITS).fill(Infinity);
  for (let start = 0; start < text.length; start++) {
    let sequence = 0;
    for (const at of [0, 1, 2]) sequence = mix(sequence + (text.charCodeAt(start + at) || 0));
    least.forEach((value, at) => {
      least[at] = Math.min(value, mix(sequence + at));
    });
  }
  return least.map((value) => (mix(value) % 36).toString(36)).join("");
}

/** The finaliser of MurmurHash3. Addresses in use depend on it, so it must not change. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
