import type { Step } from '../../src-shared/action';
import { Failure } from '../../src-shared/failure';
import type { CheckResult } from '../../src-shared/plan';
import { shorten } from '../grounding/control';
import { fingerprint } from '../grounding/fingerprint';
import type { Observation } from '../grounding/observer';
import type { Sight } from '../grounding/sight';
import type { Belongings } from './calls';
import { DurableTargets } from './durable-targets';
import { Each } from './each';
import { Front } from './front';
import type { Journal } from './journal';
import { Locator } from './locator';
import type { Overseer } from './overseer';
import { type Ending, Sandbox, type Scope, type ScriptError } from './sandbox';
import { prepare } from './sandbox/preflight';
import { CHECK_TIMEOUT_MS, type Look, ScriptRun, type Surroundings } from './script-run';
import { Search } from './search';
import type { Trace } from './trace';

export interface ScriptResult {
  value?: unknown;
  /** Its message begins with the line, where that is known. */
  error?: ScriptError;
  steps: Step[];
  logs: string[];
  looks: Look[];
  /** How many items each() left out, as they had passed before. */
  skipped: number;
}

/** Runs the scripts and checks of one run. Each method rejects only when the run is interrupted or the device lost. */
export class Scripts {
  /** While a routine is replayed: what its scripts share, and the names that this defines. */
  scope?: Scope & { known: readonly string[] };
  private readonly sandbox = new Sandbox();
  private readonly around: Surroundings;

  constructor(sight: Sight, belongings: Belongings, overseer: Overseer) {
    const front = new Front(sight);
    const search = new Search(sight, front);
    this.around = {
      ...belongings,
      sight,
      front,
      overseer,
      locator: new Locator(sight, search, overseer),
      targets: new DurableTargets(sight, search, front, belongings.onTarget),
    };
  }

  /** Makes the observation's ids valid targets, and its front window the one to work in. */
  startFrom({ elements, stack }: Pick<Observation, 'elements' | 'stack'>, windowId?: string): void {
    const { locator, front, overseer } = this.around;
    for (const { id } of elements) locator.search.issue(id);
    const meant = stack.find(({ id }) => id === windowId);
    if (meant) front.set(meant, -1);
    else front.follow(stack, overseer.holds);
  }

  async work(
    code: string,
    subtaskId: number,
    journal: Journal,
    signal: AbortSignal,
    trace?: Trace,
  ): Promise<ScriptResult> {
    const { sight, overseer, targets } = this.around;
    targets.newScript();
    const run = new ScriptRun(this.around, 'work', signal, trace);
    const screen = async (): Promise<string> => fingerprint((await sight.scan({ pixels: 'last' }, signal)).views);
    run.each = new Each(journal, subtaskId, overseer, () => run.steps.length, screen);
    try {
      return await this.execute(code, run, undefined, signal);
    } finally {
      await run.each.close();
    }
  }

  /** Runs read-only code once. With `waits`, its queries wait as usual. */
  async inspect(code: string, waits: boolean, signal: AbortSignal, before?: unknown): Promise<ScriptResult> {
    return this.execute(code, new ScriptRun(this.around, waits ? 'inspection' : 'check', signal), before, signal);
  }

  /** Judges a done-when. With `patient`, one that does not hold is tried for a few seconds. */
  async check(
    code: string,
    expected: string,
    before: unknown,
    patient: boolean,
    signal: AbortSignal,
  ): Promise<CheckResult> {
    let result: CheckResult = { status: 'unknown', expected, observed: '', method: 'script' };
    await this.around.locator.until(patient ? CHECK_TIMEOUT_MS : 0, signal, async () => {
      result = { expected, ...judged(await this.inspect(code, false, signal, before)) };
      return result.status === 'failed' ? undefined : true;
    });
    return result;
  }

  close(): void {
    this.sandbox.close();
  }

  private async execute(code: string, run: ScriptRun, before: unknown, signal: AbortSignal): Promise<ScriptResult> {
    let ending: Ending;
    try {
      ending = await this.sandbox.run(
        prepare(code, { readOnly: !run.each, known: this.scope?.known }),
        before,
        (...call) => run.answer(...call),
        signal,
        this.scope,
      );
    } catch (error) {
      if (!(error instanceof Failure) || error.problem.kind !== 'script') throw error;
      ending = { error: { code: error.problem.code, message: error.message } };
    }
    const account = { steps: run.steps, logs: run.logs, looks: run.looks, skipped: run.each?.skipped ?? 0 };
    if ('value' in ending) return { value: ending.value, ...account };
    const { line, message } = ending.error;
    return {
      error: { ...ending.error, message: shorten(line ? `Line ${line}: ${message}` : message, 2000) },
      ...account,
    };
  }
}

function judged({ value, error, looks }: ScriptResult): Omit<CheckResult, 'expected'> {
  const onFiles = looks.some(({ call }) => call.startsWith('files.'));
  const method = onFiles ? 'file' : looks.length > 0 || error?.code === 'not-found' ? 'tree' : 'script';
  const seen = looks.slice(-4).map(({ text }) => shorten(text, 400));
  if (error) {
    // `files.stat(path).size` of a missing file is how checks are written, and it means no.
    const isAbsence =
      error.code === 'not-found' ||
      (/^(Line \d+: )?TypeError/.test(error.message) && /gave (null|0 item)/.test(seen.at(-1) ?? ''));
    const observed = isAbsence
      ? [...seen, ...(error.code ? [error.message.replace(/^Line \d+: /, '')] : [])].join('; ')
      : `The check itself broke. ${error.message}`;
    return { status: isAbsence ? 'failed' : 'unknown', observed, method };
  }
  const holds = Array.isArray(value) ? value.length > 0 : Boolean(value);
  if (looks.length === 0)
    return {
      status: holds || value === undefined ? 'unknown' : 'failed',
      observed: 'The check looked at neither the screen nor a file.',
      method,
    };
  return { status: holds ? 'passed' : 'failed', observed: seen.join('; '), method };
}
