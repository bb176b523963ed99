import path from 'node:path';
import { claimFile } from '../files';

/** A cell that a spreadsheet would take for a formula gets an apostrophe. Quotes keep it whole under any separator. */
function cellText(value: string): string {
  const safe = /^[\s\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r]/u.test(value) ? `'${value}` : value;
  // Where the separator is a semicolon, a spreadsheet would begin a cell there, quotes or not.
  const inert = safe.replace(/([;\t\r\n]["\s]*)(?=[=+\-@])/g, "$1'");
  return /^[\p{L}\p{N}_.@ -]*$/u.test(inert) ? inert : `"${inert.replaceAll('"', '""')}"`;
}

/** With a byte order mark, without which Excel does not read UTF-8. */
export function csvText(table: readonly (readonly string[])[]): string {
  return `\ufeff${table.map((row) => `${row.map(cellText).join(',')}\r\n`).join('')}`;
}

/** Creates `rows.results.csv` beside the rows, under a name that nothing has. Failing that, in `otherwise`. */
export function claimResultsFile(rows: string, otherwise: string): Promise<string> {
  const { dir, name } = path.parse(rows);
  return claimFile(path.join(dir, `${name}.results`), '.csv').catch(() => otherwise);
}
