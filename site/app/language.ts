/**
 * Messages in the reader's language. A message is written in English, as one literal with `{name}`
 * fields, so that Babel can extract it. Call these on use, not on import: under Node, one process
 * builds courses in several languages.
 */

type Values = Record<string, string | number>;

/** The builder starts each script of a translated site with the messages that the script uses. */
export interface Translations {
  /** The course's language, which numbers and dates follow. */
  locale: string;
  /** The language of the messages. It is English if the course's has no catalogue. */
  language: string;
  /** Which of a message's forms suits a count. */
  plural(n: number): number;
  /** By English text. A context goes before that, with U+0004 in between, as in a .mo file. */
  messages: Record<string, string[]>;
}

const scope = globalThis as { translations?: Translations };

function fill(message: string, values: Values): string {
  return message.replace(/\{\{|\}\}|\{(\w+)\}/g, (field, name) =>
    name ? String(values[name] ?? field) : field.charAt(0),
  );
}

export function gettext(message: string, values: Values = {}): string {
  return fill(scope.translations?.messages[message]?.[0] ?? message, values);
}

/** The form of a message that suits the count `n`, which is also its field `{n}`. */
export function ngettext(singular: string, plural: string, n: number, values: Values = {}): string {
  const translated = scope.translations?.messages[singular]?.[scope.translations.plural(n)];
  return fill(translated ?? (n === 1 ? singular : plural), { n, ...values });
}

/** Like `gettext`, for a word whose translation depends on its context. */
export function pgettext(context: string, message: string, values: Values = {}): string {
  return fill(scope.translations?.messages[`${context}\x04${message}`]?.[0] ?? message, values);
}

/** Mark a message for extraction. It is translated later, when it is passed to `gettext`. */
export function N_(message: string): string {
  return message;
}

/** The tag of the course's language, for `Intl`. */
export function locale(): string {
  return scope.translations?.locale ?? "en";
}

/** The tag of the language that messages are in, for a `lang` attribute. */
export function messageLanguage(): string {
  return scope.translations?.language ?? "en";
}

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(locale(), options);
}

export function formatDate(date: Date | number, options?: Intl.DateTimeFormatOptions): string {
  return new Date(date).toLocaleString(locale(), options);
}

/** Items as a list in a sentence: "x, y and z". */
export function joinAnd(items: string[]): string {
  if (items.length < 2) return items.join("");
  const others = items.slice(0, -1).join(pgettext("between the items of a list", ", "));
  return gettext("{others} and {last}", { others, last: String(items.at(-1)) });
}
