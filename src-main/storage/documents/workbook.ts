import type { Failure } from '../../../src-shared/failure';
import { refusal } from './limits';
import { isFilled, type Line } from './table';

export interface Sheet {
  name: string;
  hidden: boolean;
  cells(): Cells;
}

/** Both levels have holes where nothing is. `uncalculated` names a formula cell that was saved without a result. */
export interface Cells {
  rows: (string | undefined)[][];
  width: number;
  uncalculated?: string;
}

/** The sheets as CSV, each under its name if there are several. */
export function workbookText(all: Sheet[]): string {
  const sheets = all.map((sheet) => ({ ...sheet, csv: toCsv(sheet.cells()) })).filter(({ csv }) => csv);
  return sheets.map(({ name, csv }) => (sheets.length > 1 ? `# Sheet: ${name}\n${csv}` : csv)).join('\n');
}

/** The lines of the sheet that is asked for, or else of the first visible one that has any. */
export function sheetLines(all: Sheet[], wanted?: string | number): Line[] {
  const sheets = wanted === undefined ? all.filter(({ hidden }) => !hidden) : [pickSheet(all, wanted)];
  const isWide = ({ rows }: Cells): boolean => rows.some((row) => row.filter(isFilled).length > 1);
  for (const [index, sheet] of sheets.entries()) {
    const cells = sheet.cells();
    if (cells.width === 0) continue;
    if (cells.uncalculated) {
      const what = `has a formula in ${cells.uncalculated} that was saved without its result.`;
      throw refusal('not-calculated', what, 'Open it in a spreadsheet application and save it again.');
    }
    if (!isWide(cells) && sheets.slice(index + 1).some((later) => isWide(later.cells()))) {
      throw noSuchSheet('has several sheets, and the first may be only a cover.', sheets);
    }
    return cells.rows.flatMap((row, at) => ({
      number: at + 1,
      cells: padded(row, cells.width).map((cell) => cell.trim()),
    }));
  }
  return [];
}

function noSuchSheet(what: string, sheets: Sheet[]): Failure {
  const names = sheets.map(({ name }) => JSON.stringify(name)).join(', ');
  return refusal('unknown-sheet', what, `Give one of ${names} as the option "sheet".`);
}

function pickSheet(sheets: Sheet[], wanted: string | number): Sheet {
  const same = (name: string): boolean => name.trim().toLowerCase() === String(wanted).trim().toLowerCase();
  const sheet = typeof wanted === 'number' ? sheets[wanted - 1] : sheets.find(({ name }) => same(name));
  if (!sheet) throw noSuchSheet(`has no sheet ${JSON.stringify(wanted)}.`, sheets);
  return sheet;
}

function padded(row: (string | undefined)[] | undefined, width: number): string[] {
  return Array.from({ length: width }, (_, column) => row?.[column] ?? '');
}

function toCsv({ rows, width }: Cells): string {
  const quoted = (cell: string): string => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return Array.from(rows, (row) => `${padded(row, width).map(quoted).join(',')}\n`).join('');
}
