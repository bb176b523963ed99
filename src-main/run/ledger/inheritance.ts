import type { RunContext } from '../context';

/** For a resumed run, once its tasks and its history have been restored. `pictures` are by the places of their entries. */
export function takeUpLedger(
  { tasks, history: { ledger }, witness, situation, emit }: Omit<RunContext, 'scripts'>,
  pictures?: ReadonlyMap<number, Uint8Array>,
): void {
  witness.takeUp(pictures);
  situation.isJustResumed = true;
  // A checkpoint without a ledger has the checks only with their subtasks.
  const told = new Set(ledger.of('check').map(({ subtaskId }) => subtaskId));
  for (const { id } of tasks.all) {
    const { result, items } = tasks.progressOf(id);
    if (!result || told.has(id)) continue;
    ledger.add({ kind: 'check', subtaskId: id, result });
    if (items) ledger.add({ kind: 'earlier', text: items });
  }
  const rejection = ledger.of('rejection').at(-1);
  if (rejection) emit({ type: 'verified', result: rejection.result });
}
