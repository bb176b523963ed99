/**
 * What has become of a unit of work. `entered`: it ran, and no check showed its result. `failed`: it broke before any
 * input that may leave a change. `unknown`: it broke after one.
 */
export const STATUSES = ['pending', 'started', 'passed', 'entered', 'failed', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

/** One piece of work on one piece of data. */
export interface Unit {
  readonly kind: 'row' | 'subtask' | 'item' | 'input';
  label: string;
  /** Only the journal changes it. */
  status: Status;
  /** An input that may leave a change has been sent for it. */
  hasChanged?: boolean;
  /** Its place in the order in which units got their present status. */
  at?: number;
}

export function isDone(unit: Pick<Unit, 'status'> | undefined): boolean {
  return unit?.status === 'passed' || unit?.status === 'entered';
}

/** For a unit that did not reach its end. Only one that has changed nothing may simply be run again. */
export function brokenOff({ hasChanged }: Unit): 'failed' | 'unknown' {
  return hasChanged ? 'unknown' : 'failed';
}
