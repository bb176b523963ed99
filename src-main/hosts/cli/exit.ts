import { causeOf, type EventOf, isSuccess } from '../../../src-shared/events';
import type { Problem } from '../../../src-shared/failure';

export const EXIT = { success: 0, failed: 1, usage: 2, broken: 3, unverified: 4, stopped: 130 } as const;

export function exitOfProblem({ kind }: Problem): number {
  return { setup: EXIT.usage, script: EXIT.failed, model: EXIT.broken, device: EXIT.broken }[kind];
}

/** A run that is partly done exits by why it ended. */
export function exitOfEnding(ending: EventOf<'run.ended'>): number {
  const { problem } = ending;
  const outcome = causeOf(ending);
  if (isSuccess(outcome)) return EXIT.success;
  if (outcome === 'unverified' || outcome === 'stopped') return EXIT[outcome];
  return problem ? exitOfProblem(problem) : EXIT.failed;
}
