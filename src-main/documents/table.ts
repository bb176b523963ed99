import { scriptFailure } from '../../src-shared/failure';
import type { TableOptions } from '../../src-shared/reading';
import { findHeader, joinedHeader, secondHeader } from './header';
import { checkCells } from './limits';
import { isFilled, isSame, type Line, quoted, reach } from './line';
import { withoutTotals } from './totals';

export type Row = Record<string, string>;

const STRUCK = /^~~([^~]*)~~$/;

/** The records under the header. Where that would be a guess, it refuses, and names the option that settles it. */
export function keyByHeader(
  all: readonly Line[],
  options: TableOptions,
  isColumnHidden: (column: number) => boolean = () => false,
): Row[] {
  const lines = withGapsMarked(all.filter(({ cells }) => cells.some(isFilled)));
  if (lines.length === 0) return [];
  const headerLines = headerOf(lines, options.header);
  const header = headerLines.length > 0 ? joinedHeader(headerLines) : blankHeader(lines);
  const end = headerLines.at(-1)?.number ?? 0;
  // A printed or pasted-together table has its header again further down.
  const isRepeat = (line: Line): boolean => reach(line) > 1 && headerLines.some((own) => isSame(own, line));
  const body = lines.filter((line) => line.number > end && !isRepeat(line));

  const second = options.header === undefined && secondHeader(body, header);
  if (second)
    throw scriptFailure(
      'bad-table',
      `seems to have a second table, with a header of its own, from ${quoted(second)}.`,
      `Give each table a sheet or file of its own. If it is one table, give the option header (--header for a job): ${header.number}.`,
    );
  const records = withoutHidden(withoutTotals(body, options.totals), options.hiddenRows);
  const long = records.find((line) => reach(line) > header.cells.length);
  if (long) {
    const what = `has ${reach(long)} values on line ${long.number}, but its header on line ${header.number} has ${header.cells.length}.`;
    throw scriptFailure(
      'bad-table',
      what,
      'Put quotation marks around values that hold the separator, or use files.read.',
    );
  }

  // A column with neither a name nor a value is a margin, or comes from a separator at the end of each line.
  const columns = columnsOf(header.cells, isColumnHidden).filter(
    ({ index }) => isFilled(header.cells[index]) || records.some(({ cells }) => isFilled(cells[index])),
  );
  // Every row has every column, however short its line was.
  checkCells(records.length * columns.length);
  return records.map(({ cells }) => Object.fromEntries(columns.map(({ name, index }) => [name, cells[index] ?? ''])));
}

function withGapsMarked(lines: Line[]): Line[] {
  const gaps = lines.map(({ number }, at) => {
    const above = lines[at - 1];
    return above !== undefined && number > (above.lastNumber ?? above.number) + 1;
  });
  // Some exports have an empty line after every row, where it sets nothing apart.
  if (lines.length > 2 && gaps.slice(-Math.min(lines.length - 1, 5)).every(Boolean)) return lines;
  return lines.map((line, at) => (gaps[at] ? { ...line, afterGap: true } : line));
}

function headerOf(lines: readonly Line[], stated: TableOptions['header']): Line[] {
  if (stated === 'none') return [];
  if (stated === undefined) {
    const visible = lines.filter(({ hidden }) => !hidden);
    return findHeader(visible.length > 0 ? visible : lines);
  }
  const [first = 0, last = first] = String(stated).split('-').map(Number);
  const header = lines.filter(({ number }) => number >= first && number <= last);
  if (header.length > 0) return header;
  throw scriptFailure('bad-header', `has nothing on line ${stated} to be its header.`, 'Count its lines from 1.');
}

function blankHeader(lines: readonly Line[]): Line {
  const width = lines.reduce((most, line) => Math.max(most, reach(line)), 0);
  return { number: 0, cells: Array.from({ length: width }, () => '') };
}

/** A filter may pick the rows that are meant, or may only have been left on. */
function withoutHidden(records: readonly Line[], choice: TableOptions['hiddenRows']): readonly Line[] {
  const isOut = (line: Line): boolean => line.hidden === true || isStruck(line);
  const hidden = records.filter(isOut);
  const [first] = hidden;
  if (!first) return records;
  if (choice === 'include')
    return records.map((line) =>
      isStruck(line) ? { ...line, cells: line.cells.map((cell) => cell.replace(STRUCK, '$1')) } : line,
    );
  if (choice === 'skip') return records.filter((line) => !isOut(line));
  throw scriptFailure(
    'hidden-rows',
    `has ${hidden.length} of its ${records.length} rows ${first.hidden ? 'hidden, by a filter or by hand' : 'struck out'}, from ${quoted(first)}.`,
    'Show all rows, or copy those that are meant to a new sheet. Or give the option hiddenRows (--hidden-rows for a job): skip or include.',
  );
}

/** Only a sheet has formatting, and its lines say whether they are hidden. */
function isStruck(line: Line): boolean {
  return line.hidden === false && STRUCK.test(line.cells.find(isFilled) ?? '');
}

/** An empty name becomes "Column 3", and a second "Name" becomes "Name 2". A visible column has first choice. */
function columnsOf(cells: string[], isHidden: (column: number) => boolean): { name: string; index: number }[] {
  const given = cells.map((cell, index) => ({ own: cell.replace(/\s*\n\s*/g, ' ').trim(), index }));
  const reserved = new Set(given.map(({ own }) => own));
  const taken = new Set<string>();
  return given
    .toSorted((a, b) => Number(isHidden(a.index)) - Number(isHidden(b.index)))
    .map(({ own, index }) => {
      const base = own || `Column ${index + 1}`;
      let name = base;
      for (let count = 2; taken.has(name) || (name !== own && reserved.has(name)); count++) name = `${base} ${count}`;
      taken.add(name);
      return { name, index };
    })
    .sort((a, b) => a.index - b.index);
}
