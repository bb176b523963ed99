import type { CheckResult, Subtask } from '../../src-shared/plan';
import { count } from '../../src-shared/wording/en';
import { brokenOff } from '../ports/journal';
import type { ScriptResult } from '../script';
import type { RunContext } from './context';
import { GiveUp } from './interruptions';
import type { Breakage } from './program';

/** Counts a failed attempt at the subtask, and ends the run if it was the last. */
export function failAttempt(run: RunContext, subtask: Subtask, result: CheckResult, breakage?: Breakage): void {
  const { tasks, journal, history, maxAttempts, emit, program } = run;
  const attempts = (tasks.current?.attempts ?? 0) + 1;
  const unit = tasks.unitOf(subtask.id);
  journal.mark(unit, brokenOff(unit));
  emit({ type: 'verified', subtaskId: subtask.id, result });
  program.failed(subtask, result, breakage);
  tasks.setAttempts(attempts);
  history.noteFailure({ subtaskId: subtask.id, goal: subtask.goal, code: subtask.code ?? '', result });
  if (attempts >= maxAttempts)
    throw new GiveUp(
      'attempts-spent',
      `“${subtask.goal}” was not done after ${count(attempts, 'attempt')}. ${result.observed}`,
    );
}

/** Without a model, nobody is left to judge an item whose check could not tell. */
export function haltOnUnknownItem({ tasks }: RunContext, { id }: Subtask, { error, doubts }: ScriptResult): void {
  const doubt = error ? (error.code === 'unknown-item' ? error.message : undefined) : doubts[0];
  if (doubt !== undefined) throw new GiveUp('unverified', `${doubt}\n${tasks.unitOf(id).items.summary()}`);
}
