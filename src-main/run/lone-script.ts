import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { RunOrder } from '../ports/assistant';
import type { ScriptResult } from '../script';
import { haltOnUnknownItem } from './attempts';
import type { RunContext } from './context';
import { GiveUp } from './interruptions';
import type { Program } from './program';

/**
 * One script as the one subtask, with no model. It stands or falls by its check, if it has one. Nobody knows what it
 * would still have done, so it is never partly done.
 */
export class LoneScript implements Program {
  readonly heading = {};
  readonly isTraced = false;
  readonly isUsersCode: boolean;
  readonly userWords: string[];
  private result?: CheckResult;

  constructor(
    private readonly run: RunContext,
    private readonly script: NonNullable<RunOrder['script']>,
  ) {
    this.isUsersCode = !run.order.isRelayed;
    this.userWords = this.isUsersCode ? [run.order.instruction, script.code, script.check ?? ''] : [];
  }

  async next(): Promise<'code-ready'> {
    const { tasks, order } = this.run;
    const { code, check, doneWhen = 'The script runs to its end.' } = this.script;
    tasks.apply(tasks.replacing([{ goal: order.instruction, doneWhen, code, check }]));
    return 'code-ready';
  }

  afterScript(subtask: Subtask, result: ScriptResult): undefined {
    haltOnUnknownItem(this.run, subtask, result);
  }

  async judge(_subtask: Subtask, own: CheckResult): Promise<CheckResult> {
    return (this.result = own);
  }

  failed(_subtask: Subtask, { method, expected, observed }: CheckResult): never {
    throw new GiveUp('script-failed', method === 'script' ? observed : `Expected: ${expected} Observed: ${observed}`);
  }

  async conclude(): Promise<'verified'> {
    const { run, result } = this;
    if (this.script.check === undefined) run.success = { outcome: 'ran', summary: 'The script ran to its end.' };
    else if (result?.status === 'passed') run.success = { outcome: 'verified', summary: result.expected };
    else throw new GiveUp('unverified', `It could not be verified: ${result?.observed}`);
    return 'verified';
  }
}
