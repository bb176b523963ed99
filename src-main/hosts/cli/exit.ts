import { type EventOf, isSuccess } from '../../../src-shared/events';
import type { Problem } from '../../../src-shared/failure';

export const EXIT = { success: 0, failed: 1, usage: 2, broken: 3, unverified: 4, stopped: 130 } as const;

export function exitOfProblem({ kind }: Problem): number {
  return { setup: EXIT.usage, script: EXIT.failed, model: EXIT.broken, device: EXIT.broken }[kind];
}

export function exitOfEnding({ outcome, problem }: EventOf<'run.ended'>): number {
  if (isSuccess(outcome)) return EXIT.success;
  if (outcome === 'partly-done') return EXIT.unverified;
  if (outcome === 'unverified' || outcome === 'stopped') return EXIT[outcome];
  return problem ? exitOfProblem(problem) : EXIT.failed;
}
