import { createHash } from 'node:crypto';
import { type Failure, type Problem, setupFailure } from '../../../src-shared/failure';
import { columnsFor } from './columns';

const MAX_ROWS = 10_000;

/** What no application should get, with what is said of such a cell and the way out. */
const SPOILT: [RegExp, (cell: string) => string, string][] = [
  [/[^\P{Cc}\t\n\r]/u, () => 'holds a control character', 'Type that cell anew.'],
  [
    /^(#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|Err:\d{3}|#{4,})$/,
    (cell) => `holds the error ${cell}`,
    'Mend that cell.',
  ],
  [
    /^\d[.,]\d+E\+(1[1-9]|[2-9]\d)$/,
    (cell) => `has lost digits: ${cell}`,
    'Format the column as text and export it again, or use the workbook itself.',
  ],
];

export interface Row {
  number: number;
  /** Its values, and how many rows with the same come before it. Sorting the file changes nothing. */
  key: string;
  values: Record<string, string>;
}

/** The reader's advice is for scripts, where it speaks of their calls or options. */
export function unreadableRows({ code, message, remedy }: Problem): Failure {
  const own = remedy.replace(/, or use files\.\w+/, '');
  return setupFailure(code, message, own.includes('files.') ? 'Give the path of a table.' : own);
}

/** The rows of a table as values for the parameters. One that has nothing in any of their columns is no work. */
export function rowsOf(
  table: readonly Record<string, string>[],
  params: Record<string, string>,
  given: Record<string, string>,
  file: string,
): Row[] {
  const refusal = (message: string, remedy: string): Failure => setupFailure('bad-rows', message, remedy);
  const wanted = Object.keys(params).filter((key) => !Object.hasOwn(given, key));
  if (wanted.length === 0)
    throw refusal('The routine has no parameter left for the rows to fill.', 'Give it one, or replay it without rows.');
  if (table.length === 0)
    throw refusal(`${file} has no rows below its header.`, 'Put the names of the parameters in its first line.');
  if (table.length > MAX_ROWS) throw refusal(`${file} has more than ${MAX_ROWS} rows.`, 'Split it.');
  const columns = [...columnsFor(params, wanted, Object.keys(table[0] ?? {}), file)];
  const seen = new Map<string, number>();
  return table.flatMap((cells, index) => {
    const own = columns.map(([key, column]) => [key, cells[column] ?? ''] as const);
    if (own.every(([, value]) => value === '')) return [];
    for (const [key, cell] of own) {
      const [, fault, remedy = ''] = SPOILT.find(([pattern]) => pattern.test(cell)) ?? [];
      if (fault) throw refusal(`In ${file}, the ${key} of row ${index + 1} ${fault(cell)}.`, remedy);
    }
    const values = { ...Object.fromEntries(own), ...given };
    const content = JSON.stringify(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));
    const digest = createHash('sha256').update(content).digest('hex').slice(0, 24);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return { number: index + 1, key: `${digest}-${seen.get(digest)}`, values };
  });
}
