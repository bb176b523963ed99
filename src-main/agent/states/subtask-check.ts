import type { CheckResult, Subtask } from '../../../src-shared/plan';
import { runnable, type RunContext } from '../context';

/** Notes what the check will compare with, and whether it holds even now. */
export async function takeBaseline(context: RunContext, subtask: Subtask): Promise<void> {
  const {
    tasks,
    scripts,
    history,
    supervision: { signal },
  } = context;
  const { id, before, check, doneWhen } = subtask;
  const progress = tasks.progressOf(id);
  if (!progress.baseline || progress.baseline.script !== before) {
    const taken =
      before === undefined ? undefined : await scripts.inspect(runnable(context, subtask, 'before'), false, signal);
    progress.baseline = { script: before, value: taken?.value };
    for (const { text } of taken?.looks.slice(-2) ?? []) history.noteLook(text);
  }
  if (check === undefined || progress.inputs > 0) return;
  const { status } = await scripts.check(
    runnable(context, subtask, 'check'),
    doneWhen,
    progress.baseline.value,
    false,
    signal,
  );
  progress.heldBefore = status === 'passed' ? check : undefined;
}

export async function checked(context: RunContext, subtask: Subtask): Promise<CheckResult> {
  const { tasks, scripts, supervision } = context;
  const { id, check, before, doneWhen } = subtask;
  const { baseline, heldBefore, journal } = tasks.progressOf(id);
  if (check === undefined)
    return { status: 'unknown', expected: doneWhen, observed: 'It has no check.', method: 'script' };
  if (before !== undefined && !baseline)
    return { status: 'unknown', expected: doneWhen, observed: 'Its code never ran.', method: 'script' };
  const result = await scripts.check(
    runnable(context, subtask, 'check'),
    doneWhen,
    baseline?.value,
    true,
    supervision.signal,
  );
  // A script can catch an item's failure and go on, but that does not make the item done.
  const undone = journal.items.filter(({ status, subtaskId }) => status !== 'passed' && subtaskId === id);
  if (result.status !== 'passed') return result;
  const observed = undone.length > 0 ? `${result.observed}; ${journal.summary()}` : result.observed;
  return heldBefore === check || !baseline ? { ...result, observed, alreadyHeld: true } : { ...result, observed };
}
