import type { EventBody, State } from '../../src-shared/events';
import { Failure, messageOf, type Problem } from '../../src-shared/failure';
import type { Model } from '../ports/model';
import type { RunContext, Situation } from './context';
import { GiveUp, Redirect } from './interruptions';
import { transition, type Trigger, type TriggerOf } from './machine';
import { Planner } from '../planner/planner';
import { type Conclusion, concludeJob, skipsRow } from '../routines/rounds';
import { executeState } from './states/execute';
import { observeState } from './states/observe';
import { planState } from './states/plan';
import { verifyState } from './states/verify';
import { isPartlyDone, stockOf } from './stock';

export type Ending = Extract<EventBody, { type: 'run.ended' }>;

/** Walks the table from Init round to Init. Never rejects, and `cleanUp` must not either. */
export async function drive(
  context: RunContext,
  model: Model | undefined,
  cleanUp: () => Promise<void>,
): Promise<Ending> {
  const { emit, supervision, situation } = context;
  const planner = model && new Planner(context, model);
  let cause: unknown;
  const job = context.replay?.order.job;
  let concluded: Conclusion | undefined;
  const ended = (): 'ended' => 'ended';
  const handlers: { [S in State]: () => TriggerOf<S> | Promise<TriggerOf<S>> } = {
    Init: () => 'instructed',
    Observe: () => observeState(context),
    Plan: () => planState(context, planner),
    Execute: () => executeState(context),
    Verify: () => verifyState(context, model),
    Success: ended,
    Fail: ended,
    Error: ended,
    async Reset(): Promise<'cleaned-up'> {
      if (job) concluded = await concludeJob(context, job, cause);
      await cleanUp();
      return 'cleaned-up';
    },
  };

  let state: State = 'Init';
  if (job) emit({ type: 'job', job: job.progress });
  emit({ type: 'state', state });
  do {
    let trigger: Trigger;
    try {
      trigger = await handlers[state]();
      // Whatever the user said while the last check ran is heard before the run is called a success.
      if (transition(state, trigger) === 'Success') supervision.signal.throwIfAborted();
    } catch (error) {
      // Work that was cut short may fail in any way; the reason for cutting it short is what counts.
      const reason: unknown = supervision.signal.aborted ? supervision.signal.reason : error;
      const goesOn = reason instanceof Redirect || (await skipsRow(context, reason));
      trigger = goesOn ? 'redirected' : reason instanceof GiveUp ? 'gave-up' : 'lost';
      if (trigger !== 'redirected') cause = reason;
    }
    state = transition(state, trigger);
    emit({ type: 'state', state });
  } while (state !== 'Init');

  const ending = endingOf(situation.success, cause);
  const stock = stockOf(context, cause === undefined);
  const { done, uncertain, remaining } = stock;
  const { outcome, summary } = concluded?.(ending) ?? {
    ...ending,
    outcome: isPartlyDone(context, ending.outcome, stock) ? 'partly-done' : ending.outcome,
  };
  const why = outcome === ending.outcome ? {} : { cause: { outcome: ending.outcome } };
  return { type: 'run.ended', ...ending, outcome, summary, ...why, done, uncertain, remaining };
}

function endingOf(success: Situation['success'], cause: unknown): Pick<Ending, 'outcome' | 'summary' | 'problem'> {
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
