import { checkLength, refusal } from './limits';
import type { Row } from './reader';

/** A row of a sheet or a record of a CSV file, with the number that an editor shows for it. */
export interface Line {
  number: number;
  cells: string[];
}

const SAMPLE_LINES = 100;
const MAX_TITLE_LINES = 20;
const NUMBER_OR_DATE = /^[\s.,/:-]*\d[\d\s.,/:-]*$/;

export function isFilled(cell: string | undefined): boolean {
  return cell !== undefined && cell.trim() !== '';
}

/** The rows under the header, without titles above it or empty rows. */
export function keyByHeader(all: Line[]): Row[] {
  const isEmpty = (line: Line | undefined): boolean => line !== undefined && !line.cells.some(isFilled);
  const lines = all.flatMap((line, at) => (isEmpty(line) ? [] : { ...line, beforeGap: isEmpty(all[at + 1]) }));
  const [header, ...body] = lines.slice(headerIndex(lines.slice(0, SAMPLE_LINES)));
  if (!header) return [];

  const long = body.find(({ cells }) => reach(cells) > header.cells.length);
  if (long) {
    const what = `has ${reach(long.cells)} values on line ${long.number}, but its header on line ${header.number} has ${header.cells.length}.`;
    throw refusal('bad-table', what, 'Put quotation marks around values that hold the separator, or use files.read.');
  }

  // A column with neither a name nor a value is a margin, or comes from a separator at the end of each line.
  const columns = distinctNames(header.cells)
    .map((name, index) => ({ name, index }))
    .filter(({ index }) => isFilled(header.cells[index]) || body.some(({ cells }) => isFilled(cells[index])));
  // Every row has every column, however short its line was.
  checkLength(body.length * columns.length);
  return body.map(({ cells }) => Object.fromEntries(columns.map(({ name, index }) => [name, cells[index] ?? ''])));
}

/** The number of the last column that has a value. */
function reach(cells: string[]): number {
  return cells.findLastIndex(isFilled) + 1;
}

/** Tells titles and notes from the header, which may itself leave a column unnamed. */
function headerIndex(lines: (Line & { beforeGap: boolean })[]): number {
  const filled = (line: Line): string[] => line.cells.filter(isFilled);
  const width = Math.max(...lines.map((line) => filled(line).length));
  const farthest = Math.max(...lines.map(({ cells }) => reach(cells)));
  const gapAfter = (index: number): boolean => index + 1 < lines.length && lines[index]?.beforeGap === true;

  if (width === 1) {
    // Only a comment sign or an empty line can set a title apart from a list of one column.
    const gap = lines.findIndex((_, at) => gapAfter(at));
    const isTitle = gap >= 0 && gap < 3 && lines.length - gap > 3 && !lines.some((_, at) => at > gap && gapAfter(at));
    return isTitle
      ? gap + 1
      : Math.max(
          0,
          lines.findIndex((line) => !filled(line)[0]?.startsWith('# ')),
        );
  }

  const index = lines.findIndex((line, at) => {
    const values = filled(line);
    if (values.length === width) return true;
    const reachesEdge = reach(line.cells) === farthest;
    if (values.length === 1) return width === 2 && reachesEdge;
    // Some exports have an empty line after every row, where it sets nothing apart.
    if (gapAfter(at) && !gapAfter(at + 1)) return false;
    const isNote = values.some((value) => /^#|:$/.test(value.trim()) || NUMBER_OR_DATE.test(value));
    // Words directly above figures are their header, however few.
    const next = lines[at + 1]?.cells.filter(isFilled) ?? [];
    if (!isNote && next.length === width && next.some((cell) => NUMBER_OR_DATE.test(cell))) return true;
    if (reachesEdge) return values.length * 2 > width;
    const longer = lines.filter(({ cells }) => reach(cells) > line.cells.length);
    return !isNote && longer.length * 2 < lines.length - at && values.length * 2 > width;
  });

  // In a list of one column, a lone remark beside it is not the header.
  const below = lines.slice(index + 1);
  const isRemark = below.length > 0 && below.every((line) => filled(line).length === 1) && index > 1;
  return index < 0 || index > MAX_TITLE_LINES || isRemark ? 0 : index;
}

/** An empty name becomes "Column 3", and a second "Name" becomes "Name 2". */
function distinctNames(cells: string[]): string[] {
  const given = cells.map((cell) => cell.replace(/\s*\n\s*/g, ' ').trim());
  const reserved = new Set(given);
  const taken = new Set<string>();
  return given.map((own, index) => {
    const base = own || `Column ${index + 1}`;
    let name = base;
    for (let count = 2; taken.has(name) || (name !== own && reserved.has(name)); count++) name = `${base} ${count}`;
    taken.add(name);
    return name;
  });
}
