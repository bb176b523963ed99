import type { Outcome } from '../../../src-shared/events';
import { messageOf } from '../../../src-shared/failure';
import { brokenOff } from '../../ports/journal';
import type { RunContext } from '../../run/context';
import { GiveUp } from '../../run/interruptions';
import type { Ending } from '../../run/program';
import type { Verdict } from '../verdict';
import type { Job } from './job';
import { outcomeOf, tallyOf } from './tally';

/** These are about one row. Any other ending is about the run. */
const OF_THE_ROW = new Set<Outcome>(['script-failed', 'unverified', 'infeasible', 'attempts-spent']);
const ENTER_AGAIN = 'Enter them again';
const LEAVE_OUT = 'Leave them out';

/** A job's part in a run: what begins and ends each row. */
export class Rounds {
  constructor(
    private readonly run: RunContext,
    private readonly job: Job,
  ) {}

  announce(): void {
    this.run.emit({ type: 'job', job: this.job.counts });
  }

  /** Gives its values, unless no row is left. */
  nextRow(): Record<string, string> | undefined {
    const { limits, gate, frames, notes, history } = this.run;
    const notice = this.job.takeNotice();
    if (notice) this.tell(notice);
    const row = this.job.next();
    if (!row) return undefined;
    limits.newRow();
    gate.newRow();
    notes.clear();
    history.failures.length = 0;
    frames.newRow();
    this.announce();
    return row.values;
  }

  /** All subtasks are through, or the job could not begin without the user. */
  async endRow(verdict: Verdict): Promise<void> {
    const { job } = this;
    const { frames, sight } = this.run;
    if (!job.isBegun) return job.begin((await this.entersAgain()) ? 'all' : []);
    if (!job.row) return;
    if (verdict.kind !== 'doubtful') {
      const isChecked = verdict.kind === 'checked';
      await job.settle(isChecked ? { status: 'passed' } : { status: 'entered', detail: 'There is no check.' }, false);
      return frames.rowPassed();
    }
    const { why, isTrouble } = verdict;
    const text = `Row ${job.row.number}: ${why}`;
    const goesOn = !isTrouble || job.goesOn;
    await job.settle({ status: 'entered', isDoubtful: true, detail: sight.redactor.text(why) }, isTrouble);
    if (!goesOn) throw new GiveUp('unverified', text);
    this.tell(text);
  }

  /** Once no row is left. It throws unless all of them went well. */
  success(): RunContext['success'] {
    const outcome = outcomeOf(this.job.counts);
    if (outcome !== 'verified' && outcome !== 'ran') throw new GiveUp(outcome, '');
    return { outcome, summary: '' };
  }

  /** Whether it leaves the row in hand behind after this, and goes on. */
  async skipsRow(reason: unknown): Promise<boolean> {
    const { row, goesOn } = this.job;
    if (!row || !goesOn || !isRowsFault(reason)) return false;
    try {
      await this.abandonRow(reason);
    } catch {
      // If the row cannot be stored the job ends, and ending it says so.
      return false;
    }
    this.tell(`Row ${row.number}: ${reason.message}`);
    return true;
  }

  /** However the run ends. Adds what became of the rows. Never rejects. */
  async end({ outcome, summary, problem }: Ending, cause: unknown): Promise<Ending> {
    const { job } = this;
    const number = job.row?.number;
    await this.abandonRow(cause).catch((error: unknown) => this.tell(messageOf(error)));
    await job.close().catch((error: unknown) => this.tell(messageOf(error)));
    this.announce();
    const { counts } = job;
    // The user's own stop or refusal keeps its word.
    const fellShort = cause instanceof GiveUp && outcome !== 'stopped' && outcome !== 'declined';
    const tally = job.isBegun ? tallyOf(counts, job.doneEarlier) : 'No row was entered.';
    return {
      outcome: fellShort && counts.passed > 0 ? 'partly-done' : outcome,
      summary: [summary && number ? `Row ${number}: ${summary}` : summary, tally].filter(Boolean).join('\n'),
      ...(problem && { problem }),
    };
  }

  /** Only a person can tell next month's rows from last month's, so `--yes` is no answer. */
  private async entersAgain(): Promise<boolean> {
    const { doubt } = this.job.inheritance;
    const text = `${doubt} Are those rows to be entered again?`;
    for (;;) {
      const answer = await this.run.supervision.ask({ kind: 'question', text, options: [ENTER_AGAIN, LEAVE_OUT] });
      if (answer?.kind !== 'reply')
        throw new GiveUp(
          'declined',
          `${doubt} Give --redo all to enter those rows again, or --redo none to leave them out.`,
        );
      const said = answer.text.toLowerCase();
      if ([ENTER_AGAIN.toLowerCase(), 'yes', 'y'].includes(said)) return true;
      if ([LEAVE_OUT.toLowerCase(), 'no', 'n'].includes(said)) return false;
    }
  }

  private async abandonRow(reason: unknown): Promise<void> {
    const { row } = this.job;
    if (!row) return;
    const isFault = isRowsFault(reason);
    const status = row.hasChanged || isFault ? brokenOff(row) : 'pending';
    await this.job.settle({ status, detail: this.run.sight.redactor.text(messageOf(reason)) }, isFault);
  }

  private tell(text: string): void {
    this.run.emit({ type: 'notice', text });
  }
}

function isRowsFault(reason: unknown): reason is GiveUp {
  return reason instanceof GiveUp && OF_THE_ROW.has(reason.outcome);
}
