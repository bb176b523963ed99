import { Failure } from '../../src-shared/failure';
import type { CheckResult, Subtask } from '../../src-shared/plan';
import { isDone } from '../ports/journal';
import type { CheckOrder, WorkOrder } from '../script';
import { Watch } from '../script/checks/watch';
import { prepare } from '../script/sandbox/preflight';
import type { RunContext } from './context';
import type { Field } from './program';
import type { SubtaskUnit } from './task-list';

/** A script of a subtask as it is run. A routine's own keeps the line numbers of its file. */
export function runnable({ program }: RunContext, subtask: Subtask, field: Field): string {
  return program.pieceOf?.(subtask, field)?.placed ?? subtask[field] ?? '';
}

/** Notes what the check will compare with, and whether it holds even now. Gives what the work is to watch. */
export async function takeBaseline(run: RunContext, subtask: Subtask): Promise<WorkOrder['watched']> {
  const { tasks, scripts, history, supervision } = run;
  const { id, before, check } = subtask;
  const unit = tasks.unitOf(id);
  if (!unit.baseline || unit.baseline.script !== before) {
    const taken =
      before === undefined ? undefined : await scripts.baseline(runnable(run, subtask, 'before'), supervision.signal);
    unit.baseline = { script: before, value: taken?.value, gap: taken?.gap };
    if (before !== undefined) unit.watched = '';
    for (const { text } of taken?.looks.slice(-2) ?? []) history.ledger.add({ kind: 'reading', text });
  }
  if (unit.watched !== check || (unit.inputs === 0 && !onlyLooks(subtask))) await startWatch(run, subtask);
  // A subtask that only waits for a result checks the work of the one before it.
  const later = tasks.all.slice(tasks.all.findIndex((one) => one.id === id) + 1);
  const end = later.findIndex((next) => !onlyLooks(next));
  const waiting = end < 0 ? later : later.slice(0, end);
  for (const next of waiting) if (tasks.unitOf(next.id).watched !== next.check) await startWatch(run, next);
  return [subtask, ...waiting].flatMap((one) =>
    one.check === undefined ? [] : { check: orderOf(run, one), watch: watchOf(tasks.unitOf(one.id), one.check) },
  );
}

export async function checked(run: RunContext, subtask: Subtask): Promise<CheckResult> {
  const { tasks, scripts, supervision } = run;
  const { id, check, before, doneWhen } = subtask;
  const unit = tasks.unitOf(id);
  const { baseline, items } = unit;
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
    const watch = watchOf(unit, check);
    const result = await scripts.check(orderOf(run, subtask), true, supervision.signal, watch);
    if (watch.hasStopped) unit.heldBefore = undefined;
    return { expected: doneWhen, ...result };
  };
  const result = await judged();
  if (result.status !== 'passed') items.doubt();
  const wholeTexts = [...new Set([...(result.wholeTexts ?? []), ...(unit.wholeTexts ?? [])])];
  const told = wholeTexts.length > 0 ? { ...result, wholeTexts } : result;
  // A script can catch an item's failure and go on, but that does not make the item done.
  const isShort = items.open.some((item) => !isDone(item) && item.subtaskId === id);
  if (!isShort || result.status === 'failed') return told;
  return { ...told, status: 'unknown', alreadyHeld: undefined, observed: `${result.observed}; ${items.summary()}` };
}

async function startWatch(run: RunContext, subtask: Subtask): Promise<void> {
  const { tasks, scripts, supervision } = run;
  const { id, check } = subtask;
  const unit = tasks.unitOf(id);
  if (check === undefined) return void (unit.watched = '');
  // A check that is written after the work has begun may hold because of that work.
  const watch = await scripts.watch({ ...orderOf(run, subtask), isLate: unit.inputs > 0 }, supervision.signal);
  Object.assign(unit, { watch, watched: check, heldBefore: watch.hasStopped ? undefined : check });
}

function orderOf(run: RunContext, subtask: Subtask): CheckOrder {
  const { baseline } = run.tasks.unitOf(subtask.id);
  return { code: runnable(run, subtask, 'check'), before: baseline?.value, accepts: subtask.accepts };
}

/** A resumed run knows no more of it than whether it had been seen not to hold. */
function watchOf(unit: SubtaskUnit, check: string): Watch {
  if (unit.watched !== check) return new Watch('unseen');
  return (unit.watch ??= new Watch(unit.heldBefore === check ? 'held' : 'clear'));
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
