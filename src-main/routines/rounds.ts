import type { EventOf, Outcome } from '../../src-shared/events';
import { messageOf } from '../../src-shared/failure';
import type { RunContext } from '../run/context';
import { GiveUp } from '../run/interruptions';
import type { Job } from './jobs/job';
import type { Replay } from './replay';
import { outcomeOf, tallyOf } from './jobs/tally';
import { type Verdict, verdictOf } from './verdict';

/** These are about one row. Any other ending is about the run. */
const OF_THE_ROW = new Set<Outcome>(['script-failed', 'unverified', 'infeasible', 'attempts-spent']);
const ENTER_AGAIN = 'Enter them again';
const LEAVE_OUT = 'Leave them out';

type Ending = Pick<EventOf<'run.ended'>, 'outcome' | 'summary'>;
export type Conclusion = (ending: Ending) => Ending;

/** Lays out the routine's subtasks, for the next row if there are rows. False when no row is left. */
export function beginRound(context: RunContext, replay: Replay): boolean {
  const { emit, limits, gate, frames, notes, history, tasks } = context;
  const { job } = replay.order;
  const notice = job?.takeNotice();
  if (notice) emit({ type: 'notice', text: notice });
  const row = job?.next();
  if (job && !row) {
    tasks.clear();
    return false;
  }
  if (job) {
    limits.newRow();
    gate.newRow();
    notes.clear();
    history.failures.length = 0;
    frames.newRow();
    emit({ type: 'job', job: job.progress });
  }
  replay.begin(context, row?.values);
  return true;
}

/** All subtasks are through. Goes on to the next row, or settles the run's outcome. */
export async function endRound(context: RunContext, replay: Replay): Promise<'next-code-ready' | 'verified'> {
  const { tasks, situation } = context;
  const { job, routine } = replay.order;
  if (replay.isRepairing)
    throw new GiveUp('unverified', 'The plan was changed, so the routine did not run to its end.');
  const verdict = verdictOf(context, replay);
  if (tasks.all.length > 0 && verdict.kind !== 'doubtful') await replay.passed();
  if (!job) {
    if (verdict.kind === 'doubtful') throw new GiveUp('unverified', verdict.why);
    situation.success =
      verdict.kind === 'checked'
        ? { outcome: 'verified', summary: `“${routine.name}” is done.` }
        : { outcome: 'ran', summary: `“${routine.name}” ran to its end. Its last subtask has no check.` };
    return 'verified';
  }
  if (job.isBegun) await endRow(context, job, verdict);
  else await job.begin((await entersAgain(context, job)) ? 'all' : []);
  if (beginRound(context, replay)) return 'next-code-ready';
  const outcome = outcomeOf(job.progress);
  if (outcome !== 'verified' && outcome !== 'ran') throw new GiveUp(outcome, '');
  situation.success = { outcome, summary: '' };
  return 'verified';
}

/** Only a person can tell next month's rows from last month's, so `--yes` is no answer. */
async function entersAgain({ supervision }: RunContext, job: Job): Promise<boolean> {
  const { doubt } = job.inheritance;
  const text = `${doubt} Are those rows to be entered again?`;
  for (;;) {
    const answer = await supervision.ask({ kind: 'question', text, options: [ENTER_AGAIN, LEAVE_OUT] });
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

async function endRow({ frames, sight, emit }: RunContext, job: Job, verdict: Verdict): Promise<void> {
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
  emit({ type: 'notice', text });
}

/** Whether a job leaves the row in hand behind after this, and goes on. */
export async function skipsRow(context: RunContext, reason: unknown): Promise<boolean> {
  const { replay, tasks, emit } = context;
  const job = replay?.order.job;
  if (!replay || !job?.row || !(reason instanceof GiveUp) || !OF_THE_ROW.has(reason.outcome)) return false;
  if (!job.goesOn) return false;
  const text = `Row ${job.row.number}: ${reason.message}`;
  // If the journal cannot be written the job ends, and ending it says so.
  if (
    !(await abandonRow(context, job, reason).then(
      () => true,
      () => false,
    ))
  )
    return false;
  emit({ type: 'notice', text });
  replay.abandonRepair(context);
  tasks.clear();
  return true;
}

async function abandonRow(context: RunContext, job: Job, reason: unknown): Promise<void> {
  const isRowsFault = reason instanceof GiveUp && OF_THE_ROW.has(reason.outcome);
  const status = job.hasInput ? 'unknown' : isRowsFault ? 'failed' : 'pending';
  await job.settle({ status, detail: context.sight.redactor.text(messageOf(reason)) }, isRowsFault);
}

/** However the run ends. Gives its ending, with what became of the rows. Never rejects. */
export async function concludeJob(context: RunContext, job: Job, cause: unknown): Promise<Conclusion> {
  const { emit } = context;
  const tell = (error: unknown): void => emit({ type: 'notice', text: messageOf(error) });
  const number = job.row?.number;
  await abandonRow(context, job, cause).catch(tell);
  await job.close().catch(tell);
  const { progress } = job;
  emit({ type: 'job', job: progress });
  // The user's own stop or refusal keeps its word.
  const fellShort = cause instanceof GiveUp && cause.outcome !== 'stopped' && cause.outcome !== 'declined';
  const tally = job.isBegun ? tallyOf(progress, job.doneEarlier) : 'No row was entered.';
  return ({ outcome, summary }) => ({
    outcome: fellShort && progress.passed > 0 ? 'partly-done' : outcome,
    summary: [summary && number ? `Row ${number}: ${summary}` : summary, tally].filter(Boolean).join('\n'),
  });
}
