import { DESKTOP } from '../../src-shared/devices';
import type { RunEvent } from '../../src-shared/events';
import { Failure, messageOf, type Problem } from '../../src-shared/failure';
import { Progress } from '../base/progress';
import type { Assistant, RunOrder } from '../ports/assistant';
import { measure } from './measures';
import type { Switches, TaskResult } from './results';
import type { Task, Trial, TrialDesktop, TrialScope } from './task';

/** For a set-up, a checker or a clean-up. One that hangs must not hold up the night's other tasks. */
const PATIENCE_MS = 600_000;
const PAPER_ATTEMPTS = 4;

/** Only the verdict is passed on, as a checker's own words may hold the answer. */
const NOT_ACCEPTED =
  'This was tried before, and a check of the result found it not done. Go on from the screen as it is.';

/** OSCAR or the baseline, for one task. */
export type Agent = Pick<Assistant, 'start' | 'close'>;

export interface TrialParts {
  desktop(): Promise<TrialDesktop & { stop(): Promise<void> }>;
  /** Without a desktop it drives a benchmark's own machine. */
  agent(task: Task, desktop?: TrialDesktop): Promise<Agent>;
  /** Writes a run's report, and gives its path from the results folder. */
  report(task: Task, events: RunEvent[]): Promise<string>;
}

interface Conditions {
  switches: Switches;
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
  warn(text: string): void;
}

type WithoutEntry<T> = T extends unknown ? Omit<T, 'id' | 'group' | 'starts' | 'reports'> : never;
type Verdict = WithoutEntry<TaskResult>;

export interface Tried {
  verdict: Verdict;
  reports: string[];
  problem?: Problem;
}

/** Sets a task up, has it tried, scores it, and ends all that it started. Never rejects. */
export async function tryTask(task: Task, parts: TrialParts, conditions: Conditions): Promise<Tried> {
  const { signal } = conditions;
  const { scope, close } = openScope(parts, conditions);
  const reports: string[] = [];
  let status: 'not-set-up' | 'error' = 'not-set-up';
  try {
    const trial = await inTime('The set-up', () => task.setUp(scope), signal);
    // Every approval is given, so the user's own desktop is never what is driven.
    const isLocal = trial.device === undefined || trial.device === DESKTOP;
    const own = isLocal ? await scope.desktop() : undefined;
    status = 'error';
    const agent = await parts.agent(task, own);
    scope.defer(() => agent.close());
    const keep = async (events: RunEvent[]): Promise<unknown> => reports.push(await parts.report(task, events));
    return { verdict: await attempts(trial, agent, conditions, keep), reports };
  } catch (error) {
    if (signal.aborted) return { verdict: { status: 'pending' }, reports };
    return {
      verdict: { status, reason: messageOf(error) },
      problem: error instanceof Failure ? error.problem : undefined,
      reports,
    };
  } finally {
    await close();
  }
}

async function attempts(
  trial: Trial,
  agent: Agent,
  conditions: Conditions,
  keep: (events: RunEvent[]) => Promise<unknown>,
): Promise<Verdict> {
  const { switches, signal } = conditions;
  const { instruction, attachments, device } = trial;
  const { without, settings, protocol } = switches;
  const maxSteps = switches.maxSteps ?? trial.maxSteps ?? settings.maxSteps;
  const { maxCost } = settings;
  let order: RunOrder = { instruction, attachments, device, without, maxSteps, maxCost, mode: 'auto', approver: 'yes' };
  const check = trial.check?.bind(trial);
  const all: RunEvent[] = [];
  for (let attempt = 1; ; attempt++) {
    const events: RunEvent[] = [];
    const run = await agent.start(order, (event) => {
      events.push(event);
      conditions.onEvent(event);
    });
    const stop = (): void => run.send({ type: 'stop' });
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    const { outcome, cause, summary, problem } = await run.ended;
    signal.removeEventListener('abort', stop);
    await keep(events);
    signal.throwIfAborted();
    // An agent that breaks by a fault of its own has had its try. Another would hide that from the figures.
    if ((outcome === 'error' && problem?.code !== 'bug') || outcome === 'stopped')
      throw problem ? new Failure(problem.kind, problem.code, problem.message, problem.remedy) : new Error(summary);

    for (const event of events) all.push(event);
    const ending = { outcome, summary, ...(cause && { cause }) };
    if (!check) return { status: 'answered', instruction, ending, measures: measure(all) };
    const { value, detail } = await inTime('The checker', () => check(ending), signal).catch((error: unknown) => {
      throw new Error(`The checker gave no score: ${messageOf(error)}`);
    });
    if (!(value >= 0 && value <= 1)) throw new Error(`The checker gave ${value}, which is not a score from 0 to 1.`);
    if (value === 1 || protocol === 'single' || attempt === PAPER_ATTEMPTS)
      return { status: 'scored', instruction, ending, score: { value, detail }, measures: measure(all) };
    order = { ...order, instruction: `${instruction}\n\n${NOT_ACCEPTED}`, follows: run.id };
  }
}

function openScope(parts: TrialParts, conditions: Conditions): { scope: TrialScope; close: () => Promise<void> } {
  const over = new AbortController();
  const cleanUps: (() => unknown)[] = [];
  const clean = (cleanUp: () => unknown): Promise<unknown> =>
    inTime('A clean-up', async () => cleanUp()).catch((error: unknown) =>
      conditions.warn(`A clean-up failed: ${messageOf(error)}`),
    );
  // A set-up that was given up on may go on, and what it starts then must end too.
  const defer = (cleanUp: () => unknown): void => void (over.signal.aborted ? clean(cleanUp) : cleanUps.push(cleanUp));
  let started: Promise<TrialDesktop> | undefined;
  const desktop = async (): Promise<TrialDesktop> => {
    over.signal.throwIfAborted();
    if (started) return started;
    const starting = parts.desktop();
    defer(async () => (await starting.catch(() => undefined))?.stop());
    return (started = starting);
  };
  return {
    scope: { signal: AbortSignal.any([conditions.signal, over.signal]), desktop, defer },
    async close() {
      // The signal aborts last, as a clean-up may need it to talk to its machine.
      for (let cleanUp = cleanUps.pop(); cleanUp; cleanUp = cleanUps.pop()) await clean(cleanUp);
      over.abort();
    },
  };
}

async function inTime<T>(what: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  const late = (): Promise<never> => Promise.reject(new Error(`${what} took over ${PATIENCE_MS / 60_000} minutes.`));
  return Progress.within(PATIENCE_MS, signal).race(work(), late);
}
