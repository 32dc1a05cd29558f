/** Read a number as a reader types it: 0.25, 0,25, 1/4, 25%, 1,175 or 2.5e-1. */

import { formatNumber } from "../language";

/** The patterns here take time with the square of a text's length. */
const LONGEST = 200;

const SYMBOLS: [RegExp, string][] = [
  [/[−–—]/g, "-"],
  [/[⁄∕÷]/g, "/"],
  [/[٫。]/g, "."],
  [/٪/g, "%"],
  [/(\d)[ '’_](?=\d{3}(?![\d/]))/g, "$1"],
];

/** Return each number that the text may mean: none if it is not a number, and two for 1,175. */
export function readings(typed: string): number[] {
  if (typed.length > LONGEST) return [];
  let text = typed
    .replace(/[⁰¹²³⁴-⁹]/g, "^") // They would otherwise become plain digits.
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16));
  for (const [symbol, plain] of SYMBOLS) text = text.replace(symbol, plain);
  const form = /^([-+]?) *(?:(\d+) +(?=\d+ *\/))?([^ /%]+)(?: *\/ *([^ /%]+))? *(%?)$/;
  const [, sign, whole = "0", top = "", bottom = "1", percent] = form.exec(text.trim()) ?? [];
  const scale = (sign === "-" ? -1 : 1) * (percent ? 100 : 1);
  return decimals(top)
    .flatMap((above) => decimals(bottom).map((below) => (Number(whole) + above / below) / scale))
    .filter(Number.isFinite);
}

function decimals(text: string): number[] {
  const forms: [RegExp, string][] = [
    [/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, text.replaceAll(",", "")],
    [/^[1-9]\d{0,2}(\.\d{3})+(,\d+|\.\d{3})$/, text.replaceAll(".", "").replace(",", ".")],
    [/^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i, text.replace(",", ".")],
  ];
  // Where the course's language writes a decimal comma, 1.175 may also mean 1175.
  if (formatNumber(0.5).includes(",")) forms.push([/^[1-9]\d{0,2}\.\d{3}$/, text.replace(".", "")]);
  return forms.filter(([form]) => form.test(text)).map(([, plain]) => Number(plain));
}
