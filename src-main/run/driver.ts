import type { EventBody, State } from '../../src-shared/events';
import { Failure, messageOf, type Problem } from '../../src-shared/failure';
import type { RunContext } from './context';
import { GiveUp, Redirect, Unasked } from './interruptions';
import { transition, type Trigger, type TriggerOf } from './machine';
import type { Ending } from './program';
import { executeState, observeState, verifyState } from './states';
import { stockOf } from './stock';

/** Walks the table from Init round to Init. Never rejects, and `cleanUp` must not either. */
export async function drive(run: RunContext, cleanUp: () => Promise<void>): Promise<EventBody> {
  const { emit, supervision, program } = run;
  let cause: unknown;
  let last: EventBody | undefined;
  const ended = (): 'ended' => 'ended';
  const handlers: { [S in State]: () => TriggerOf<S> | Promise<TriggerOf<S>> } = {
    Init: () => 'instructed',
    Observe: () => observeState(run),
    Plan: () => program.next(),
    Execute: () => executeState(run),
    Verify: () => verifyState(run),
    Success: ended,
    Fail: ended,
    Error: ended,
    async Reset(): Promise<'cleaned-up'> {
      last = await lastEvent(run, cause);
      await cleanUp();
      return 'cleaned-up';
    },
  };

  let state: State = 'Init';
  emit({ type: 'state', state });
  while (!last) {
    let trigger: Trigger;
    try {
      trigger = await handlers[state]();
      // Whatever the user said while the last check ran is heard before the run is called a success.
      if (transition(state, trigger) === 'Success') supervision.signal.throwIfAborted();
    } catch (error) {
      // Work that was cut short may fail in any way; the reason for cutting it short is what counts.
      const reason: unknown = supervision.signal.aborted ? supervision.signal.reason : error;
      const goesOn = reason instanceof Redirect || (await program.survives?.(reason));
      trigger = goesOn ? 'redirected' : reason instanceof GiveUp ? 'gave-up' : 'lost';
      if (trigger !== 'redirected') cause = reason;
    }
    state = transition(state, trigger);
    emit({ type: 'state', state });
  }
  return last;
}

async function lastEvent(run: RunContext, cause: unknown): Promise<EventBody> {
  const first = endingOf(run, cause);
  const stock = stockOf(run, cause);
  const ending = (await run.program.end?.(first, stock, cause)) ?? first;
  const { showsWork: _showsWork, ...lists } = stock;
  const why = ending.outcome === first.outcome ? {} : { cause: { outcome: first.outcome } };
  return { type: 'run.ended', ...ending, ...why, ...(cause instanceof Unasked && { unasked: true }), ...lists };
}

function endingOf({ success }: RunContext, cause: unknown): Ending {
  if (cause === undefined && success) return success;
  if (cause instanceof GiveUp) return { outcome: cause.outcome, summary: cause.message };
  const problem = problemOf(cause);
  return { outcome: 'error', summary: problem.message, problem };
}

function problemOf(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  return {
    kind: 'device',
    code: 'bug',
    message: `OSCAR itself broke: ${messageOf(error)}.`,
    remedy: "Try again, and report it with the run's record if it recurs.",
  };
}
