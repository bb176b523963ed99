import type { Step } from '../../src-shared/action';
import type { EventOf } from '../../src-shared/events';
import type { CheckResult } from '../../src-shared/plan';
import type { Surroundings } from './surroundings';

/** A call of a script that only looks, and all that it gave. `window` is the title of the one that it looked in. */
export interface Look {
  call: string;
  args: unknown[];
  value: unknown;
  window?: string;
}

/** Hears what a script does, for the record and the counts. */
export interface Reporter {
  /** Resolves once it is in the record. */
  stepStarted(step: Step): Promise<void>;
  /** `dialog` is what the dialog said in which the input was made. */
  stepFinished(step: Step, status: 'sent' | 'failed', result: CheckResult | undefined, around: Surroundings): void;
  /** What a script has read from the screen or a file. */
  looked(look: Look): void;
  /** Resolves once it is in the record. `result` is that of the check which settled it. */
  item(key: string, status: EventOf<'item'>['status'], result?: Pick<CheckResult, 'observed'>): Promise<void>;
  log(text: string): void;
}
