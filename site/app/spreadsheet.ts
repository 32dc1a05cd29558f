/** Write text into a CSV file so that a spreadsheet takes it as text. */

import { csvFormatValue } from "d3-dsv";

/**
 * Spreadsheets run a cell that starts like a formula, but not after an apostrophe. Some of them
 * also start a new cell at a semicolon, a tab or a line break, or at a comma in a file that has
 * another separator.
 */
export function textCell(text: string, separator = ","): string {
  const breaks = separator === "," ? "" : ",";
  const inert = text.replace(
    new RegExp(`(^|[${breaks};\t\r\n])(\\s*[=+\\-@＝＋－＠])`, "g"),
    "$1'$2",
  );
  return csvFormatValue(inert).replace(/^(?!")(.*[;\t].*)$/s, '"$1"');
}
