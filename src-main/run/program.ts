import type { EventBody, EventOf, Outcome, RunEvent } from '../../src-shared/events';
import type { FailureCode } from '../../src-shared/failure';
import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { ScriptResult } from '../script';
import type { TriggerOf } from './machine';
import type { Stock } from './stock';
import type { Intervention } from './supervision';

export type Field = 'code' | 'check' | 'before';
export type Ending = Pick<Extract<EventBody, { type: 'run.ended' }>, 'outcome' | 'summary' | 'problem'>;

/** How a script broke. */
export interface Breakage {
  code?: FailureCode;
  hadInput: boolean;
  /** An input could not be made, and nothing of it was sent. */
  missedInput: boolean;
  /** The same code on the same screen may yet get further. */
  mayRepeat: boolean;
}

/** What the machine runs: it gives the next subtask, and says what a failure leads to. To end the run it throws. */
export interface Program {
  /** What the run's first event says of it. */
  readonly heading: Pick<EventOf<'run.started'>, 'model' | 'unpriced' | 'routine'>;
  /** What the user wrote for it, in which they may have named a file. */
  readonly userWords: readonly string[];
  /** No model has written the code in hand. */
  readonly isUsersCode: boolean;
  /** What its statements do is recorded, so that a routine can be made or mended from it. */
  readonly isTraced: boolean;
  /** Before the first state. */
  begin?(): void;
  hear?(event: RunEvent): void;
  /** Observe: the user has changed course. */
  redirected?(intervention: Intervention): void;
  /** Observe: makes the permit, or widens it by what the user has said. Without this the run has none. */
  updatePermit?(): Promise<void>;
  /** Plan: makes the current subtask ready to run, or says that none is to be. */
  next(): Promise<TriggerOf<'Plan'>>;
  /** Where a subtask's script stands in a file: `placed` is that script on the lines which it has there. */
  pieceOf?(subtask: Subtask, field: Field): { shown: string; placed: string; firstLine: number } | undefined;
  /** Execute: around the subtask's code. With a trigger, its ending is no attempt at the subtask. */
  beforeScript?(): Promise<void>;
  afterScript(subtask: Subtask, result: ScriptResult): TriggerOf<'Execute'> | undefined;
  /** Verify: what the result of the subtask's own check comes to. Nothing leaves the subtask open, at no cost. */
  judge(subtask: Subtask, own: CheckResult): Promise<CheckResult | undefined>;
  /** An attempt failed: by its check, or with `breakage` by its code. Unless it throws, there is another. */
  failed(subtask: Subtask, result: CheckResult, breakage?: Breakage): void;
  finished?(subtask: Subtask): Promise<void>;
  /** Verify: no subtask is left. With `verified` it has set the run's `success`. */
  conclude(): Promise<TriggerOf<'Verify'>>;
  /** Whether it goes on with other work after what would end the run. Never rejects. */
  survives?(reason: unknown): Promise<boolean>;
  /** Reset: the last word on how the run ended. Never rejects. */
  end?(ending: Ending, stock: Stock, cause: unknown): Promise<Ending>;
  /** Once the ending is in the record. Never rejects. */
  close?(outcome: Outcome): Promise<void>;
}
