/** Write text into a CSV file so that a spreadsheet takes it as text. */

import { csvFormatValue } from "d3-dsv";

/**
 * Spreadsheets run a cell that starts like a formula, but not after an apostrophe. Some of them
 * also start a new cell at a semicolon, a tab or a line break.
 */
export function textCell(text: string): string {
  const inert = text.replace(/(^|[;\t\r\n])(\s*[=+\-@＝＋－＠])/g, "$1'$2");
  return csvFormatValue(inert).replace(/^(?!")(.*[;\t].*)$/s, '"$1"');
}
