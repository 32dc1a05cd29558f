/**
 * Messages in the reader's language. A message is written in English, as one literal with `{name}`
 * fields, so that Babel can extract it.
 */

type Values = Record<string, string | number>;

function fill(message: string, values: Values): string {
  return message.replace(/\{(\w+)\}/g, (field, name) => String(values[name] ?? field));
}

export function gettext(message: string, values: Values = {}): string {
  return fill(message, values);
}

/** The form of a message that suits the count `n`, which is also its field `{n}`. */
export function ngettext(singular: string, plural: string, n: number, values: Values = {}): string {
  return fill(n === 1 ? singular : plural, { n, ...values });
}

/** Like `gettext`, for a word whose translation depends on its context. */
export function pgettext(_context: string, message: string, values: Values = {}): string {
  return fill(message, values);
}
