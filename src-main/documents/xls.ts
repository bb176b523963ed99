import { type CellObject, read, SSF, set_cptable, utils, type WorkSheet } from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs';
import { builtInFormat, showNumber } from './cell-format';
import { Grid } from './grid';
import { damaged, encrypted } from './limits';
import { styled } from './text-style';
import type { Sheet } from './workbook';
import { xlsFacts } from './xls-records';

// Text from before Excel 97 is in a code page.
set_cptable(codePages);

const BUILT_IN_FORMATS = new Map(
  Object.entries((SSF as { get_table(): Record<number, string> }).get_table()).map(([id, pattern]) => [
    pattern,
    builtInFormat(Number(id)),
  ]),
);

/** A binary .xls, or the HTML or XML that many systems export under that name. */
export function xlsSheets(content: Buffer | string): Sheet[] {
  const isMarkup = typeof content === 'string';
  let workbook;
  try {
    // Without `raw`, a table in HTML would lose its leading zeros and have its dates guessed at.
    const options = { dense: true, raw: true, cellNF: true, cellStyles: true, cellHTML: false, cellText: false };
    workbook = read(content, { ...options, type: isMarkup ? 'string' : 'buffer' });
  } catch (error) {
    throw error instanceof Error && /password|encrypt/i.test(error.message) ? encrypted() : error;
  }
  const { SheetNames: names, Sheets: sheets, Workbook: { Sheets: facts, WBProps } = {} } = workbook;
  const { open, struck } = isMarkup
    ? { open: Number(/<(?:\w+:)?ActiveSheet>(\d+)/.exec(content)?.[1]), struck: undefined }
    : xlsFacts(content);
  return names.map((name, at) => {
    const sheet = sheets[name];
    if (!sheet) throw damaged(`its sheet "${name}" is cut short`);
    let grid: Grid | undefined;
    return {
      name,
      hidden: Boolean(facts?.[at]?.Hidden),
      isOpen: at === open,
      grid: () => (grid ??= gridOf(sheet, WBProps?.date1904 === true, (cell) => struck?.has(`${at} ${cell}`))),
    };
  });
}

function gridOf(sheet: WorkSheet, from1904: boolean, isStruck: (cell: string) => boolean | undefined): Grid {
  const grid = new Grid();
  (sheet['!data'] as (CellObject | undefined)[][] | undefined)?.forEach((cells, row) =>
    cells.forEach(
      (cell, column) =>
        cell && grid.set(row, column, styled(shown(cell, from1904), { struck: isStruck(`${row} ${column}`) }), cell.f),
    ),
  );
  sheet['!rows']?.forEach((row, at) => row?.hidden && grid.hiddenRows.add(at));
  sheet['!cols']?.forEach((column, at) => column?.hidden && grid.hiddenColumns.push([at, at]));
  for (const { s, e } of sheet['!merges'] ?? []) grid.merges.push({ top: s.r, left: s.c, bottom: e.r, right: e.c });
  return grid;
}

function shown(cell: CellObject, from1904: boolean): string {
  const { t: type, v: value, z: pattern } = cell;
  if (typeof value === 'string') return value.replace(/\r\n?/g, '\n');
  if (type !== 'n' || typeof value !== 'number') return utils.format_cell(cell);
  const own = pattern?.toString() ?? '';
  return showNumber(value, BUILT_IN_FORMATS.get(own) ?? own, from1904);
}
