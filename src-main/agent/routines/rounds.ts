import type { Outcome } from '../../../src-shared/events';
import { messageOf } from '../../../src-shared/failure';
import { count } from '../../../src-shared/wording/en';
import type { RunContext } from '../context';
import { GiveUp } from '../interruptions';
import type { Job } from './job';
import type { Replay } from './replay';

/** These are about one row. Any other ending is about the run. */
const OF_THE_ROW = new Set<Outcome>(['script-failed', 'unverified', 'infeasible', 'attempts-spent']);

/** Lays out the routine's subtasks, for the next row if there are rows. False when no row is left. */
export function beginRound(context: RunContext, replay: Replay): boolean {
  const { emit, limits, gate, frames, notes, history, tasks } = context;
  const { job } = replay.order;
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
  const { tasks, situation, frames } = context;
  const { job, routine } = replay.order;
  if (replay.isRepairing)
    throw new GiveUp('unverified', 'The plan was changed, so the routine did not run to its end.');
  const results = tasks.all.map(({ id }) => tasks.progressOf(id).result);
  const last = results.at(-1);
  const isChecked = last?.status === 'passed';
  if (last) await replay.passed();
  if (!job) {
    const summary = isChecked
      ? `“${routine.name}” is done.${last.alreadyHeld ? ' Its last check held before the work too.' : ''}`
      : `“${routine.name}” ran to its end. Its last subtask has no check.`;
    situation.success = { outcome: isChecked ? 'verified' : 'ran', summary };
    return 'verified';
  }
  if (job.row) {
    const weak = last?.alreadyHeld ? 'The check held before the work too.' : undefined;
    await job.settle({ status: 'passed', detail: isChecked ? weak : 'There is no check.' });
    frames.rowPassed();
  }
  if (beginRound(context, replay)) return 'next-code-ready';
  const { total, passed, failed } = job.progress;
  if (passed < total) throw new GiveUp(failed > 0 ? 'script-failed' : 'unverified', '');
  situation.success = { outcome: routine.parts.at(-1)?.check ? 'verified' : 'ran', summary: '' };
  return 'verified';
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
  await job.settle({ status, detail: context.sight.redactor.text(messageOf(reason)) });
}

/** However the run ends. Gives its summary, with what became of the rows. Never rejects. */
export async function endJob(context: RunContext, job: Job, cause: unknown): Promise<(summary: string) => string> {
  const { emit } = context;
  const tell = (error: unknown): void => emit({ type: 'notice', text: messageOf(error) });
  const number = job.row?.number;
  await abandonRow(context, job, cause).catch(tell);
  await job.close().catch(tell);
  const { progress } = job;
  emit({ type: 'job', job: progress });
  const { total, passed, failed, unknown, results } = progress;
  const left = total - passed - failed - unknown.length;
  const listed = unknown.length > 20 ? `${unknown.slice(0, 20).join(', ')}, …` : unknown.join(', ');
  const tally = [
    `${passed} of ${count(total, 'row')} passed${job.passedEarlier > 0 ? `, ${job.passedEarlier} of them earlier` : ''}.`,
    failed > 0 && `${failed} failed before any input.`,
    left > 0 && `${left} still to do.`,
    unknown.length > 0 &&
      `Outcome unknown, and not repeated: ${unknown.length > 1 ? 'rows' : 'row'} ${listed}. See in the application what was stored.`,
    `The results are in ${results}.`,
  ].filter(Boolean);
  return (summary) =>
    [summary && number ? `Row ${number}: ${summary}` : summary, tally.join(' ')].filter(Boolean).join('\n');
}
