import { createHash } from 'node:crypto';
import { Failure, type Problem } from '../../../src-shared/failure';
import type { Job as Progress, Replay } from '../../../src-shared/routines';
import { count } from '../../../src-shared/wording/en';
import { shorten } from '../../grounding/control';
import type { JobJournal, RowMark } from '../../ports/storage';
import { columnsFor } from './columns';

export const MAX_ROWS = 10_000;
/** With `keepGoing`, this many failures in a row mean that the fault is not in the rows. */
const MAX_FAILURES = 3;
const CUT_OFF = 'OSCAR was cut off after it had begun to enter this row.';

export interface Row {
  number: number;
  /** Its values, and how many rows with the same come before it. Sorting the file changes nothing. */
  key: string;
  values: Record<string, string>;
}

/** The reader's advice is for scripts, where it speaks of their calls or options. */
export function unreadableRows({ code, message, remedy }: Problem): Failure {
  const own = remedy.replace(/, or use files\.\w+/, '');
  const advice = code === 'unknown-sheet' ? 'Make the sheet with the rows the first.' : own;
  return new Failure('setup', code, message, advice.includes('files.') ? 'Give the path of a table.' : advice);
}

/** The rows of a table as values for the parameters. One that has nothing in any of their columns is no work. */
export function rowsOf(
  table: readonly Record<string, string>[],
  params: Record<string, string>,
  given: Record<string, string>,
  file: string,
): Row[] {
  const refusal = (message: string, remedy: string): Failure => new Failure('setup', 'bad-rows', message, remedy);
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
    const [garbled] = columns.find(([, column]) => /[^\P{Cc}\t\n\r]/u.test(cells[column] ?? '')) ?? [];
    if (garbled !== undefined)
      throw refusal(
        `In ${file}, the ${garbled} of row ${index + 1} holds a control character.`,
        'Type that cell anew.',
      );
    const values = { ...Object.fromEntries(own), ...given };
    const content = JSON.stringify(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));
    const digest = createHash('sha256').update(content).digest('hex').slice(0, 24);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return { number: index + 1, key: `${digest}-${seen.get(digest)}`, values };
  });
}

/** A routine's way through a file of rows. A row is in the journal before its first input is sent. */
export class Job {
  row?: Row;
  /** The row in hand has had an input that may have left something behind. */
  hasInput = false;
  readonly passedEarlier: number;
  private readonly todo: Row[];
  private isStarted = false;
  private failuresInARow = 0;

  private constructor(
    private readonly rows: readonly Row[],
    private readonly journal: JobJournal,
    private readonly keepGoing: boolean,
  ) {
    this.todo = rows.filter((row) => ['pending', 'failed'].includes(this.markOf(row).status));
    this.passedEarlier = this.progress.passed;
  }

  static async resume(rows: readonly Row[], journal: JobJournal, each: NonNullable<Replay['each']>): Promise<Job> {
    const { file, redo = [], keepGoing = false } = each;
    const again = redo === 'all' ? [] : redo.map((number) => rowNumbered(rows, number, file));
    if (redo === 'all' || isAnotherJob(rows, journal, file)) await journal.clear();
    await passOnFlags(rows, journal);
    for (const { key } of again) await journal.mark(key, { status: 'pending' });
    const job = new Job(rows, journal, keepGoing);
    await job.report();
    return job;
  }

  get progress(): Progress {
    const others = this.rows.filter((row) => row !== this.row);
    const having = (status: string): Row[] => others.filter((row) => this.markOf(row).status === status);
    return {
      total: this.rows.length,
      passed: having('passed').length,
      failed: having('failed').length,
      unknown: having('unknown').map(({ number }) => number),
      row: this.row?.number,
      results: this.journal.results,
    };
  }

  get goesOn(): boolean {
    return this.keepGoing && this.failuresInARow + 1 < MAX_FAILURES;
  }

  next(): Row | undefined {
    this.isStarted = this.hasInput = false;
    this.row = this.todo.shift();
    return this.row;
  }

  /** Resolves once a crash could no longer hide that this row was begun. */
  async beforeInput(): Promise<void> {
    if (this.isStarted || !this.row) return;
    await this.journal.mark(this.row.key, {
      status: 'unknown',
      detail: CUT_OFF,
      place: [this.row.number, this.rows.length],
    });
    this.isStarted = true;
    await this.tryToReport();
  }

  /** Ends the row in hand. */
  async settle({ status, detail }: Omit<RowMark, 'place'>): Promise<void> {
    const { row } = this;
    if (!row) return;
    this.row = undefined;
    this.failuresInARow = status === 'passed' ? 0 : this.failuresInARow + 1;
    await this.journal.mark(row.key, {
      status,
      detail: detail && shorten(detail, 500),
      place: [row.number, this.rows.length],
    });
    await this.tryToReport();
  }

  /** Rejects if the results file is not up to date. */
  async close(): Promise<void> {
    const { total, passed } = this.progress;
    await this.report().finally(() => this.journal.close(passed === total));
  }

  private markOf({ key }: Row): RowMark {
    return this.journal.marks.get(key) ?? { status: 'pending' };
  }

  private report(): Promise<void> {
    const keys = Object.keys(this.rows[0]?.values ?? {});
    const lines = this.rows.map((row) => {
      const { status, detail = '' } = this.markOf(row);
      return [String(row.number), status, ...keys.map((key) => row.values[key] ?? ''), detail];
    });
    return this.journal.report([['Row', 'Result', ...keys, 'Detail'], ...lines]);
  }

  /** A spreadsheet that has the file open may lock it. The journal is what counts, and the end tries again. */
  private async tryToReport(): Promise<void> {
    await this.report().catch(() => {});
  }
}

function rowNumbered(rows: readonly Row[], number: number, file: string): Row {
  const row = rows.find((one) => one.number === number);
  if (row) return row;
  throw new Failure('setup', 'bad-rows', `${file} has no row ${number}.`, 'Use the numbers of the results file.');
}

/** A row of unknown outcome whose values were corrected is still that row, unless rows have been deleted since. */
async function passOnFlags(rows: readonly Row[], journal: JobJournal): Promise<void> {
  const keys = new Set(rows.map(({ key }) => key));
  for (const [key, mark] of Array.from(journal.marks)) {
    const [number, among = Infinity] = mark.place ?? [];
    if (mark.status !== 'unknown' || keys.has(key) || rows.length < among) continue;
    const heir = rows.find((row) => row.number === number && !journal.marks.has(row.key));
    if (!heir) continue;
    await journal.mark(heir.key, { ...mark, detail: 'It got input before its values were changed.' });
    await journal.mark(key, { status: 'pending' });
  }
}

/** True for wholly new rows where all the old ones passed. Throws where a new row may be an entered one, respelled. */
function isAnotherJob(rows: readonly Row[], { marks, isFinished }: JobJournal, file: string): boolean {
  const keys = new Set(rows.map(({ key }) => key));
  const passed = [...marks].filter(([, { status }]) => status === 'passed');
  const gone = passed.filter(([key]) => !keys.has(key));
  if (gone.length === 0 || rows.every(({ key }) => marks.has(key))) return false;
  if (isFinished && gone.length === passed.length) return true;
  throw new Failure(
    'setup',
    'rows-changed',
    `${count(gone.length, 'row')} that passed earlier ${gone.length === 1 ? 'is' : 'are'} no longer in ${file} with the same values, so OSCAR cannot tell which rows are new.`,
    'Put the rows that are still to do in a file of another name, or give --redo all to run every row.',
  );
}
