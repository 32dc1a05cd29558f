/** Tell whether two progress files are one student's. */

import type { Student } from "./records";

export const NO_STUDENT: Student = { name: "", number: "", ids: [] };

/**
 * Two files are one student's if two of these agree: the number, the browser and the name.
 * A name that is left out does not disagree, unless the numbers differ too.
 */
export function isSameStudent(a: Student, b: Student): boolean {
  if (shareNumber(a, b)) return shareBrowser(a, b) || namesAgree(a, b);
  const isNamed = Boolean(a.name && b.name);
  return shareBrowser(a, b) && namesAgree(a, b) && (isNamed || !plainNumber(a) || !plainNumber(b));
}

/** Whether the names or the numbers say that these are two people. */
export function isSomeoneElse(a: Student, b: Student): boolean {
  const [first, second] = [plainNumber(a), plainNumber(b)];
  const differs = !namesAgree(a, b) || Boolean(first && second && first !== second);
  return differs && !isSameStudent(a, b);
}

/** Whether the names differ, and neither a number nor a browser links the two. */
export function haveNothingInCommon(a: Student, b: Student): boolean {
  return !namesAgree(a, b) && !shareNumber(a, b) && !shareBrowser(a, b);
}

/** Return who the reader is after an import. What they have typed on this device stays. */
export function mergeStudents(ours: Student, theirs: Student): Student {
  if (isSomeoneElse(ours, theirs)) return ours;
  return {
    name: ours.name || theirs.name,
    number: ours.number || theirs.number,
    ids: [...new Set([...ours.ids, ...theirs.ids])].sort(),
  };
}

function shareBrowser(a: Student, b: Student): boolean {
  return a.ids.some((id) => b.ids.includes(id));
}

function shareNumber(a: Student, b: Student): boolean {
  return plainNumber(a) !== "" && plainNumber(a) === plainNumber(b);
}

/** One name has all the words of the other, in any order and case, with or without accents. */
function namesAgree(a: Student, b: Student): boolean {
  const [first, second] = [words(a.name), words(b.name)];
  const isWithin = (some: string[], all: string[]) => some.every((word) => all.includes(word));
  return isWithin(first, second) || isWithin(second, first);
}

export function plainNumber({ number }: Student): string {
  return words(number).join("");
}

export function words(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
