import type { Archive, Attributes } from './archive';
import { exactly, wholeDate } from './cell-format';
import { Grid } from './grid';
import { checkCells } from './limits';
import { CELLS, timesOf, walkContent } from './open-document';
import type { Sheet } from './workbook';

const SETTINGS = 'settings.xml';

/**
 * The file holds each cell's text as it was shown, and writes equal neighbours once, with their number. SheetJS would
 * lose its hidden and struck-out rows, its hidden sheets, and which sheet was left open.
 */
export function odsSheets(archive: Archive): Sheet[] {
  const open = openSheetOf(archive);
  const sheets: Sheet[] = [];
  const hiddenStyles = new Set<string | undefined>();
  let style: string | undefined;
  let grid = new Grid();
  let columns = 0;
  let row = { at: 0, times: 1, hidden: false };
  let cell = { at: 0, times: 1, lines: [] as string[], attributes: {} as Attributes };
  walkContent(archive, {
    open(element, attributes, parents) {
      const { name = '', visibility = 'visible' } = attributes;
      if (element === 'style') style = name;
      if (element === 'table-properties' && attributes.display === 'false') hiddenStyles.add(style);
      if (element === 'table' && parents.at(-1) === 'spreadsheet') {
        const own = (grid = new Grid());
        sheets.push({
          name,
          hidden: hiddenStyles.has(attributes['style-name']),
          isOpen: name === open,
          grid: () => own,
        });
        [row.at, columns] = [0, 0];
      }
      if (element === 'table-column') {
        const first = columns;
        columns += timesOf(attributes['number-columns-repeated']);
        if (visibility !== 'visible') grid.hiddenColumns.push([first, columns - 1]);
      }
      if (element === 'table-row') {
        row = { at: row.at, times: timesOf(attributes['number-rows-repeated']), hidden: visibility !== 'visible' };
        cell.at = 0;
      }
      if (!CELLS.has(element)) return;
      cell = { at: cell.at, times: timesOf(attributes['number-columns-repeated']), lines: [], attributes };
      const [down, across] = [
        timesOf(attributes['number-rows-spanned']),
        timesOf(attributes['number-columns-spanned']),
      ];
      if (down * across > 1)
        grid.merges.push({ top: row.at, left: cell.at, bottom: row.at + down - 1, right: cell.at + across - 1 });
    },
    paragraph: (text, parents) => CELLS.has(parents.at(-1) ?? '') && cell.lines.push(text),
    close(element) {
      if (element === 'table-row') row.at += row.times;
      if (!CELLS.has(element)) return;
      const formula = cell.attributes.formula?.replace(/^\w+:/, '').replace(/[[\].]/g, '');
      const text = textOf(cell.lines.join('\n'), cell.attributes);
      if (formula && cell.lines.length === 0 && !text && !cell.attributes['value-type'])
        grid.uncalculated ??= `row ${row.at + 1}`;
      if (text) checkCells((row.at + row.times) * (cell.at + cell.times));
      for (let at = row.at; text && at < row.at + row.times; at++) {
        if (row.hidden) grid.hiddenRows.add(at);
        for (let column = cell.at; column < cell.at + cell.times; column++) grid.set(at, column, text, formula);
      }
      cell.at += cell.times;
    },
  });
  return sheets;
}

function textOf(shown: string, attributes: Attributes): string {
  const { value, 'date-value': date, 'string-value': string, 'value-type': type } = attributes;
  // A program other than a spreadsheet may write the value alone.
  if (!shown) return value ?? date ?? string ?? '';
  if (shown.startsWith('~~')) return shown;
  if (date) return wholeDate(shown, date);
  if (!value || !['float', 'percentage', 'currency'].includes(type ?? '')) return shown;
  // The text is in the writer's region, and three digits after a comma may be thousands.
  const hasComma = /,(\d{1,2}|\d{4,})(\D*|E.*)$/.test(shown) || (/,\d/.test(shown) && Math.abs(Number(value)) < 999);
  return exactly(shown, Number(value), hasComma ? ',' : '.');
}

function openSheetOf(archive: Archive): string | undefined {
  let [item, name]: (string | undefined)[] = [];
  if (!archive.has(SETTINGS)) return undefined;
  archive.walk(SETTINGS, {
    open: (_, attributes) => (item = attributes.name),
    text: (text) => item === 'ActiveTable' && (name ??= text),
  });
  return name;
}
