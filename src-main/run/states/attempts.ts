import type { CheckResult, Subtask } from '../../../src-shared/plan';
import { count } from '../../../src-shared/wording/en';
import type { RunContext } from '../context';
import { GiveUp } from '../interruptions';
import type { Breakage } from '../../routines/replay';

/** The first reply, and two tries at mending it. */
const MAX_BAD_REPLIES = 3;

/** Counts a failed attempt at the subtask, and ends the run if it was the last. */
export function failAttempt(
  context: RunContext,
  subtask: Subtask,
  result: CheckResult,
  futileOn?: string,
  breakage?: Breakage,
): void {
  const { tasks, history, order, maxAttempts, emit, replay } = context;
  const attempts = (tasks.current?.attempts ?? 0) + 1;
  emit({ type: 'verified', subtaskId: subtask.id, result });
  if (order.script)
    throw new GiveUp(
      'script-failed',
      result.method === 'script' ? result.observed : `Expected: ${result.expected} Observed: ${result.observed}`,
    );
  replay?.fail(context, subtask, result, breakage);
  tasks.setAttempts(attempts);
  history.noteFailure({ subtaskId: subtask.id, goal: subtask.goal, code: subtask.code ?? '', result, futileOn });
  if (attempts >= maxAttempts)
    throw new GiveUp(
      'attempts-spent',
      `“${subtask.goal}” was not done after ${count(attempts, 'attempt')}. ${result.observed}`,
    );
}

export function countBadReply({ situation, emit }: RunContext, fault: string): void {
  emit({ type: 'notice', text: `The model's reply could not be used. It was told: ${fault}` });
  if (++situation.badReplies >= MAX_BAD_REPLIES) {
    throw new GiveUp(
      'bad-model-output',
      `The model gave ${MAX_BAD_REPLIES} replies in a row that could not be used. Try again, or choose another model.`,
    );
  }
}
