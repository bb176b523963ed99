import type { Action, Risk, Step } from '../../src-shared/action';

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

export type Verdict = { kind: 'go'; step: Step } | { kind: 'skip' } | { kind: 'edit'; text?: string; target?: number };

/** What a script passes before it has an effect. A method rejects to end the script: on a stop, a decline or a spent limit. */
export interface Gate {
  /** How often the run has been held so far. After a hold, nothing seen before it can be trusted. */
  readonly holds: number;
  /** Waits out a pause. */
  safePoint(): Promise<void>;
  admit(proposal: Proposal): Promise<Verdict>;
  /** Resolves for a file that the user named or attached, for a saved secret in their own script, or if they allow it. */
  admitReading(on: 'file' | 'secret', name: string): Promise<void>;
}
