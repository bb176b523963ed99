import type { Outcome } from '../../src-shared/events';

/** Ends the run short of Success, from wherever it is. */
export class GiveUp extends Error {
  constructor(
    readonly outcome: Outcome,
    summary: string,
    /** What was finished only prepared the work, so none of the work is done. */
    readonly onlyPrepared = false,
  ) {
    super(summary);
  }
}

/** Something needed approval, and nobody was there. */
export class Unasked extends GiveUp {}

/** Drops the work in hand, because the user wants something else. What that is waits in the inbox. */
export class Redirect extends Error {}
