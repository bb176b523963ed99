import { mayLeaveChange } from '../../../src-shared/action';
import { setupFailure } from '../../../src-shared/failure';
import type { Job as Counts, Replay } from '../../../src-shared/routines';
import { isDone, type Status, type Unit } from '../../ports/journal';
import type { RowMark, StoredJob } from '../../ports/storage';
import { Journal } from '../../run/journal';
import { shorten } from '../../screen/control';
import { hadInput, type Inheritance, inheritanceOf, passOnFlags, type Present } from './earlier-rows';
import type { Row } from './rows';

/** With `keepGoing`, this many failures in a row mean that the fault is not in the rows. */
const MAX_FAILURES = 3;
/** The results file is written whole, so it is written for at most this many batches of rows, however many rows. */
const BATCHES = 100;
const CUT_OFF = 'OSCAR was cut off after it had begun to enter this row.';
const IN_BATCH =
  'This row may have been entered since this file was written. Run the job again to bring the file up to date.';

type Each = NonNullable<Replay['each']>;
type RowUnit = Row & Unit & Pick<RowMark, 'detail' | 'isDoubtful'>;

/** A routine's way through a file of rows. A row is on the disk before its first input is sent. */
export class Job {
  readonly journal = new Journal();
  row?: RowUnit;
  /** How many rows earlier runs had brought to their end. */
  doneEarlier = 0;
  /** Until `begin`, no row is run, none counts as done and nothing is written. */
  isBegun = false;
  private units: RowUnit[] = [];
  /** The next row is the last. */
  private todo: RowUnit[] = [];
  /** The rows that have not ended yet, of those that the results file calls unknown ahead of their first input. */
  private batch = new Set<RowUnit>();
  /** How many rows have ended since that file was written. */
  private unreported = 0;
  private isStored = false;
  private failuresInARow = 0;
  private hasFailed = false;

  private constructor(
    private readonly rows: readonly Row[],
    private readonly stored: StoredJob,
    private readonly present: Present,
    private readonly each: Each,
    readonly inheritance: Inheritance,
  ) {
    this.journal.writeAhead = async ({ action }) => (mayLeaveChange(action) ? this.storeAhead() : undefined);
  }

  /** It has begun, unless its inheritance is in doubt. */
  static async resume(rows: readonly Row[], stored: StoredJob, present: Present, each: Each): Promise<Job> {
    const again = Array.isArray(each.redo) ? each.redo.map((number) => rowNumbered(rows, number, each.file)) : [];
    const job = new Job(rows, stored, present, each, inheritanceOf(rows, stored, present, each));
    if (job.inheritance.doubt === undefined) await job.begin(again);
    return job;
  }

  /** `again`: the rows to run whatever earlier runs did. */
  async begin(again: readonly Row[] | 'all'): Promise<void> {
    const { rows, stored } = this;
    const { work, purpose, saving } = this.present;
    await stored.begin({ work, purpose, saving }, again === 'all' ? new Map() : this.inheritance.marks);
    await passOnFlags(rows, stored);
    const keys = new Set(rows.map(({ key }) => key));
    const redone = again === 'all' ? [] : again;
    // A row that was corrected for this run leaves its old values behind.
    for (const [key, { place }] of Array.from(stored.marks))
      if (!keys.has(key) && redone.some(({ number, key: own }) => number === place?.[0] && !stored.marks.has(own)))
        await stored.mark(key, { status: 'pending' });
    for (const { key } of redone) await stored.mark(key, { status: 'pending' });
    this.isBegun = true;
    this.units = rows.map((row) => {
      return { ...row, kind: 'row', label: String(row.number), status: 'pending', ...stored.marks.get(row.key) };
    });
    for (const unit of this.units) this.journal.mark(unit, unit.status);
    this.todo = this.units.filter((unit) => !hadInput(unit)).reverse();
    this.doneEarlier = this.units.filter(isDone).length;
    await this.report();
  }

  get counts(): Counts {
    const having = (status: Status): ReadonlySet<RowUnit> => this.journal.having('row', status);
    const numbers = (rows: RowUnit[]): number[] => rows.map(({ number }) => number).sort((a, b) => a - b);
    return {
      total: this.rows.length,
      passed: having('passed').size,
      entered: having('entered').size,
      doubtful: this.row ? undefined : numbers([...having('entered')].filter(({ isDoubtful }) => isDoubtful)),
      failed: having('failed').size,
      unknown: numbers([...having('unknown')]),
      row: this.row?.number,
      results: this.stored.results,
    };
  }

  get goesOn(): boolean {
    return this.each.keepGoing === true && this.failuresInARow + 1 < MAX_FAILURES;
  }

  /** What the user is to be told before the first row. It is given once. */
  takeNotice(): string | undefined {
    const { notice } = this.inheritance;
    this.inheritance.notice = undefined;
    return notice;
  }

  next(): Row | undefined {
    this.isStored = false;
    this.row = this.todo.pop();
    if (!this.row) return undefined;
    this.journal.keepOnlyRows();
    this.journal.mark(this.row, 'started');
    return this.row;
  }

  /** Ends the row in hand. `isFault`: something went wrong with it, as against a stop or a lost device. */
  async settle({ status, isDoubtful, detail: why }: RowMark, isFault: boolean): Promise<void> {
    const { row } = this;
    if (!row) return;
    const detail = why && shorten(why, 500);
    this.row = undefined;
    this.failuresInARow = isFault ? this.failuresInARow + 1 : 0;
    this.hasFailed ||= isFault;
    // Should the disk not take its end, it stands as it does there.
    this.mark(row, this.stored.marks.get(row.key) ?? { status: 'pending' });
    await this.store(row, { status, isDoubtful, detail });
    this.mark(row, { status, isDoubtful, detail });
    this.batch.delete(row);
    if (++this.unreported >= this.batchSize) await this.tryToReport();
  }

  /** Rejects if the results file is not up to date. */
  async close(): Promise<void> {
    if (!this.isBegun) return this.stored.close();
    const ending = this.units.every(isDone) ? 'finished' : this.hasFailed ? 'failed' : undefined;
    this.batch.clear();
    await this.report().finally(() => this.stored.close(ending));
  }

  /** Resolves once a crash could no longer hide that this row was begun. */
  private async storeAhead(): Promise<void> {
    const { row } = this;
    if (this.isStored || !row) return;
    await this.store(row, { status: 'unknown', detail: CUT_OFF });
    this.isStored = true;
    if (this.batch.has(row)) return;
    // Nobody who reads the file after a crash may take a row that was entered for one that is still to do.
    this.batch = new Set([row, ...this.todo.slice(Math.max(0, this.todo.length - this.batchSize + 1))]);
    await this.tryToReport();
  }

  private get batchSize(): number {
    return Math.ceil(this.rows.length / BATCHES);
  }

  private mark(row: RowUnit, { status, isDoubtful, detail }: RowMark): void {
    this.journal.mark(Object.assign(row, { isDoubtful, detail }), status);
  }

  private store({ key, number }: Row, mark: RowMark): Promise<void> {
    return this.stored.mark(key, { ...mark, place: [number, this.rows.length] });
  }

  private report(): Promise<void> {
    const keys = Object.keys(this.rows[0]?.values ?? {});
    const ahead = { status: 'unknown', detail: this.batchSize > 1 ? IN_BATCH : CUT_OFF };
    const lines = this.units.map((row) => {
      const { status, detail = '' } = this.batch.has(row) ? ahead : row;
      return [row.label, status, ...keys.map((key) => row.values[key] ?? ''), detail];
    });
    this.unreported = 0;
    return this.stored.report([['Row', 'Result', ...keys, 'Detail'], ...lines]);
  }

  /** A spreadsheet that has the file open may lock it. The journal is what counts, and the end tries again. */
  private async tryToReport(): Promise<void> {
    await this.report().catch(() => {});
  }
}

function rowNumbered(rows: readonly Row[], number: number, file: string): Row {
  const row = rows.find((one) => one.number === number);
  if (row) return row;
  throw setupFailure('bad-rows', `${file} has no row ${number}.`, 'Use the numbers of the results file.');
}
