/** A formula's MathML on one line, with the brackets that keep its meaning: e^(ab), 1/(2n). */

import { gettext } from "../language";

const RAISED = pairs("0123456789+−=()niT⊤∘∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵀ°*′");
const LOWERED = pairs("0123456789+−=()aeijkmnoptx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₒₚₜₓ");
/** Each accent's mark for one letter, and its name for more. */
const ACCENTS: Record<string, [string, string]> = {
  "^": ["\u0302", "hat"],
  ˉ: ["\u0304", "bar"],
  "‾": ["\u0304", "bar"],
  "~": ["\u0303", "tilde"],
  "˙": ["\u0307", "dot"],
  "¨": ["\u0308", "ddot"],
  "\u20d7": ["\u20d7", "vec"],
};
/** The invisible mark that MathML puts after the name of a function. */
const APPLIED = "\u2061";

function pairs(from: string, to: string): Map<string, string> {
  return new Map([...from].map((letter, i) => [letter, to.charAt(i)]));
}

/** One symbol with its accent, a number, or something in brackets needs no more. */
function bracketed(text: string): string {
  return /^(\S\p{M}*|[\d.]+|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}

/** Above or below the stroke of a fraction, a root or small scripts need no brackets either. */
function term(text: string): string {
  return /^√?\S[\p{M}\p{No}\p{Lm}]*$/u.test(text) ? text : bracketed(text);
}

function script(text: string, small: Map<string, string>, sign: string): string {
  const letters = [...text].map((letter) => small.get(letter));
  return letters.every(Boolean) ? letters.join("") : sign + bracketed(text);
}

function isOperand(node: Element | null): boolean {
  return !!node && !node.matches("mspace") && (!node.matches("mo") || /[(/[!]/.test(linear(node)));
}

/** The terms of a row, kept apart where the end of one would run into the next. */
function sequence(nodes: Element[]): string {
  const texts = nodes.map((node) => {
    const text = linear(node);
    const [before, after] = [node.previousElementSibling, node.nextElementSibling];
    const followsOperand =
      !!before &&
      /[^([{]$/.test(linear(before)) &&
      (isOperand(before) || /[)\]\u2061]/.test(linear(before)));
    if (node.matches("mfrac") && (followsOperand || isOperand(after))) return bracketed(text);
    return /[\^_√][^\s()]+$/u.test(text) && isOperand(after) ? `${text} ` : text;
  });
  return texts.join("");
}

const known = new WeakMap<Element, string>();

function linear(node: Element): string {
  const text = known.get(node) ?? written(node);
  known.set(node, text);
  return text;
}

function written(node: Element): string {
  const children = [...node.children];
  const parts = children.map(linear);
  const [first = "", second = "", third = ""] = parts;
  const scripted = (below: string, above: string) => {
    const scripts = script(below, LOWERED, "_") + script(above, RAISED, "^");
    if (first.endsWith(APPLIED)) return first.slice(0, -1) + scripts + APPLIED;
    return (children[0]?.matches("mi, mn, mo, mtext, mover") ? first : bracketed(first)) + scripts;
  };
  switch (node.localName) {
    case "mfrac":
      return node.getAttribute("linethickness") === "0px"
        ? gettext("{n} choose {k}", { n: first, k: second })
        : `${term(first)}/${term(second)}`;
    case "msqrt":
      return `√${bracketed(sequence(children))}`;
    case "mroot":
      return `${bracketed(first)}^(1/${bracketed(second)})`;
    case "mover":
    case "msup": {
      const accent = node.hasAttribute("accent") && ACCENTS[second];
      if (!accent) return scripted("", second);
      return bracketed(first) === first ? first + accent[0] : `${accent[1]}(${first})`;
    }
    case "munder":
    case "msub":
      return node.hasAttribute("accentunder") ? first : scripted(second, "");
    case "munderover":
    case "msubsup":
      return scripted(second, third);
    case "mtable":
      return parts.join("; ");
    case "mtr":
      return parts.join(", ");
    case "mspace":
      return " ";
    case "annotation":
    case "mphantom":
      return "";
    case "semantics":
      return first;
    default:
      return children.length ? sequence(children) : (node.textContent ?? "");
  }
}

export function toPlainText(math: Element): string {
  const text = linear(math).replaceAll(`${APPLIED}(`, "(").replaceAll(APPLIED, " ");
  return text.replace(/\s+/g, " ").normalize();
}
