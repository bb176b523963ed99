import { Failure } from '../../../src-shared/failure';
import type { Job as Progress, Replay } from '../../../src-shared/routines';
import { shorten } from '../../screen/control';
import type { JobJournal, RowMark } from '../../ports/storage';
import { hadInput, hasRun, type Inheritance, inheritanceOf, passOnFlags, type Present } from './earlier-rows';
import type { Row } from './rows';

/** With `keepGoing`, this many failures in a row mean that the fault is not in the rows. */
const MAX_FAILURES = 3;
const CUT_OFF = 'OSCAR was cut off after it had begun to enter this row.';

type Each = NonNullable<Replay['each']>;

/** A routine's way through a file of rows. A row is in the journal before its first input is sent. */
export class Job {
  row?: Row;
  /** The row in hand has had an input that may have left something behind. */
  hasInput = false;
  /** How many rows earlier runs had brought to their end. */
  doneEarlier = 0;
  /** Until `begin`, no row is run, none counts as done and nothing is written. */
  isBegun = false;
  private todo: Row[] = [];
  private isStarted = false;
  private failuresInARow = 0;
  private hasFailed = false;

  private constructor(
    private readonly rows: readonly Row[],
    private readonly journal: JobJournal,
    private readonly present: Present,
    private readonly each: Each,
    readonly inheritance: Inheritance,
  ) {}

  /** It has begun, unless its inheritance is in doubt. */
  static async resume(rows: readonly Row[], journal: JobJournal, present: Present, each: Each): Promise<Job> {
    const again = Array.isArray(each.redo) ? each.redo.map((number) => rowNumbered(rows, number, each.file)) : [];
    const job = new Job(rows, journal, present, each, inheritanceOf(rows, journal, present, each));
    if (job.inheritance.doubt === undefined) await job.begin(again);
    return job;
  }

  /** `again`: the rows to run whatever earlier runs did. */
  async begin(again: readonly Row[] | 'all'): Promise<void> {
    const { rows, journal } = this;
    const { work, purpose, saving } = this.present;
    await journal.begin({ work, purpose, saving }, again === 'all' ? new Map() : this.inheritance.marks);
    await passOnFlags(rows, journal);
    const keys = new Set(rows.map(({ key }) => key));
    const redone = again === 'all' ? [] : again;
    // A row that was corrected for this run leaves its old values behind.
    for (const [key, { place }] of Array.from(journal.marks))
      if (!keys.has(key) && redone.some(({ number, key: own }) => number === place?.[0] && !journal.marks.has(own)))
        await journal.mark(key, { status: 'pending' });
    for (const { key } of redone) await journal.mark(key, { status: 'pending' });
    this.isBegun = true;
    this.todo = rows.filter((row) => !hadInput(this.markOf(row)));
    this.doneEarlier = rows.filter((row) => hasRun(this.markOf(row))).length;
    await this.report();
  }

  get progress(): Progress {
    const others = this.rows.filter((row) => row !== this.row);
    const having = (status: RowMark['status']): Row[] => others.filter((row) => this.markOf(row).status === status);
    const entered = having('entered');
    return {
      total: this.rows.length,
      passed: having('passed').length,
      entered: entered.length,
      doubtful: this.row ? undefined : entered.filter((row) => this.markOf(row).isDoubtful).map(({ number }) => number),
      failed: having('failed').length,
      unknown: having('unknown').map(({ number }) => number),
      row: this.row?.number,
      results: this.journal.results,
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

  /** Ends the row in hand. `isFault`: something went wrong with it, as against a stop or a lost device. */
  async settle({ detail, ...mark }: Omit<RowMark, 'place'>, isFault: boolean): Promise<void> {
    const { row } = this;
    if (!row) return;
    this.row = undefined;
    this.failuresInARow = isFault ? this.failuresInARow + 1 : 0;
    this.hasFailed ||= isFault;
    await this.journal.mark(row.key, {
      ...mark,
      detail: detail && shorten(detail, 500),
      place: [row.number, this.rows.length],
    });
    await this.tryToReport();
  }

  /** Rejects if the results file is not up to date. */
  async close(): Promise<void> {
    if (!this.isBegun) return this.journal.close();
    const isFinished = this.rows.every((row) => hasRun(this.markOf(row)));
    await this.report().finally(() =>
      this.journal.close(isFinished ? 'finished' : this.hasFailed ? 'failed' : undefined),
    );
  }

  private markOf({ key }: Row): RowMark {
    return (this.isBegun ? this.journal.marks.get(key) : undefined) ?? { status: 'pending' };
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
