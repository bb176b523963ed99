import { Failure } from '../../../src-shared/failure';
import type { CheckResult, Subtask } from '../../../src-shared/plan';
import type { CheckOrder, WorkOrder } from '../../script';
import { Watch } from '../../script/checks/watch';
import { isDone } from '../../script/items/journal';
import { prepare } from '../../script/sandbox/preflight';
import { runnable, type RunContext } from '../context';
import type { Progress } from '../task-list';

/** Notes what the check will compare with, and whether it holds even now. Gives what the work is to watch. */
export async function takeBaseline(context: RunContext, subtask: Subtask): Promise<WorkOrder['watched']> {
  const { tasks, scripts, history, supervision } = context;
  const { id, before, check } = subtask;
  const progress = tasks.progressOf(id);
  if (!progress.baseline || progress.baseline.script !== before) {
    const taken =
      before === undefined
        ? undefined
        : await scripts.baseline(runnable(context, subtask, 'before'), supervision.signal);
    progress.baseline = { script: before, value: taken?.value, gap: taken?.gap };
    if (before !== undefined) progress.watched = '';
    for (const { text } of taken?.looks.slice(-2) ?? []) history.noteLook(text);
  }
  if (progress.watched !== check || (progress.inputs === 0 && !onlyLooks(subtask))) await startWatch(context, subtask);
  // A subtask that only waits for a result checks the work of the one before it.
  const later = tasks.all.slice(tasks.all.findIndex((one) => one.id === id) + 1);
  const end = later.findIndex((next) => !onlyLooks(next));
  const waiting = end < 0 ? later : later.slice(0, end);
  for (const next of waiting) if (tasks.progressOf(next.id).watched !== next.check) await startWatch(context, next);
  return [subtask, ...waiting].flatMap((one) =>
    one.check === undefined
      ? []
      : { check: orderOf(context, one), watch: watchOf(tasks.progressOf(one.id), one.check) },
  );
}

export async function checked(context: RunContext, subtask: Subtask): Promise<CheckResult> {
  const { tasks, scripts, supervision } = context;
  const { id, check, before, doneWhen, accepts } = subtask;
  const progress = tasks.progressOf(id);
  const { baseline, journal } = progress;
  const unknown = (observed: string): CheckResult => ({
    status: 'unknown',
    expected: doneWhen,
    observed,
    method: 'script',
  });
  const judged = async (): Promise<CheckResult> => {
    if (check === undefined) return unknown('It has no check.');
    if (before !== undefined && !baseline) return unknown('Its code never ran.');
    if (baseline?.gap !== undefined)
      return unknown(`What it compares with could not be seen before the work. ${baseline.gap}`);
    const watch = watchOf(progress, check);
    const code = runnable(context, subtask, 'check');
    const result = await scripts.check(code, doneWhen, baseline?.value, true, supervision.signal, { accepts, watch });
    if (watch.hasStopped) progress.heldBefore = undefined;
    return result;
  };
  const result = await judged();
  if (result.status !== 'passed') journal.doubt();
  const wholeTexts = [...new Set([...(result.wholeTexts ?? []), ...(progress.wholeTexts ?? [])])];
  const told = wholeTexts.length > 0 ? { ...result, wholeTexts } : result;
  // A script can catch an item's failure and go on, but that does not make the item done.
  const isShort = journal.items.some((unit) => !isDone(unit) && unit.subtaskId === id);
  if (!isShort || result.status === 'failed') return told;
  return { ...told, status: 'unknown', alreadyHeld: undefined, observed: `${result.observed}; ${journal.summary()}` };
}

async function startWatch(context: RunContext, subtask: Subtask): Promise<void> {
  const { tasks, scripts, supervision } = context;
  const { id, check } = subtask;
  const progress = tasks.progressOf(id);
  if (check === undefined) return void (progress.watched = '');
  // A check that is written after the work has begun may hold because of that work.
  const watch = await scripts.watch({ ...orderOf(context, subtask), isLate: progress.inputs > 0 }, supervision.signal);
  Object.assign(progress, { watch, watched: check, heldBefore: watch.hasStopped ? undefined : check });
}

function orderOf(context: RunContext, subtask: Subtask): CheckOrder {
  const { baseline } = context.tasks.progressOf(subtask.id);
  return { code: runnable(context, subtask, 'check'), before: baseline?.value, accepts: subtask.accepts };
}

/** A resumed run knows no more of it than whether it had been seen not to hold. */
function watchOf(progress: Progress, check: string): Watch {
  if (progress.watched !== check) return new Watch('unseen');
  return (progress.watch ??= new Watch(progress.heldBefore === check ? 'held' : 'clear'));
}

/** A routine's shared functions may send input, so code that uses one does not count. */
function onlyLooks({ code, before }: Subtask): boolean {
  if (code === undefined || before !== undefined) return false;
  try {
    prepare(code, { readOnly: true, known: ['params'] });
    return true;
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}
