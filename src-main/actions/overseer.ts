import type { Action, Risk, Step } from '../../src-shared/action';
import type { EventOf } from '../../src-shared/events';
import type { CheckResult } from '../../src-shared/plan';
import type { Surroundings } from './surroundings';

/** An input that is about to be made. */
export interface Proposal {
  action: Action;
  risk?: Risk;
  line?: number;
  /** The same for the same verb on the same control in the same window, which is what a grant covers. */
  grantKey: string;
  /** A fingerprint of the window as it is, to tell whether inputs get anywhere. */
  screen?: string;
  /** The user has just made this step what it is. */
  edited?: boolean;
}

/** A call of a script that only looks, and all that it gave. `window` is the title of the one that it looked in. */
export interface Look {
  call: string;
  args: unknown[];
  value: unknown;
  window?: string;
}

export type Verdict = { kind: 'go'; step: Step } | { kind: 'skip' } | { kind: 'edit'; text?: string; target?: number };

/** Whoever answers for a script. A method rejects to end the script: on a stop, a decline or a spent limit. */
export interface Overseer {
  /** How often the run has been held so far. After a hold, nothing seen before it can be trusted. */
  readonly holds: number;
  /** Waits out a pause. */
  checkpoint(): Promise<void>;
  /** The gate. */
  admit(proposal: Proposal): Promise<Verdict>;
  /** Resolves if the user has named, attached or now allows this file. */
  admitFile(path: string): Promise<void>;
  /** Resolves if the script is the user's own, or they allow it to hold this saved secret. */
  admitSecret(name: string): Promise<void>;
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
