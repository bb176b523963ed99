import type { Outcome } from '../../../src-shared/events';
import type { Job as Counts } from '../../../src-shared/routines';
import { count } from '../../../src-shared/wording/en';

const ROWS_NAMED = 20;

/** Of a job that has no row left to run. */
export function outcomeOf({ total, passed, entered, doubtful = [], failed }: Counts): Outcome {
  if (passed === total) return 'verified';
  if (passed + entered === total && doubtful.length === 0) return 'ran';
  return failed > 0 ? 'script-failed' : 'unverified';
}

function listed(rows: readonly number[]): string {
  return `${rows.length > 1 ? 'rows' : 'row'} ${rows.slice(0, ROWS_NAMED).join(', ')}${rows.length > ROWS_NAMED ? ', …' : ''}`;
}

/** What became of the rows, in one line. */
export function tallyOf(all: Counts, doneEarlier: number): string {
  const { total, passed, entered, doubtful = [], failed, unknown, results } = all;
  const unchecked = entered - doubtful.length;
  const left = total - passed - entered - failed - unknown.length;
  const earlier = doneEarlier > 0 ? `, ${doneEarlier} of them earlier` : '';
  const counts =
    entered === 0
      ? [`${passed} of ${count(total, 'row')} passed${earlier}.`]
      : [
          `${passed + entered} of ${count(total, 'row')} entered${earlier}.`,
          passed > 0 && `${passed} passed.`,
          unchecked > 0 &&
            `Nothing checked ${unchecked === entered + passed ? (unchecked > 1 ? 'them' : 'it') : unchecked}.`,
        ];
  return [
    ...counts,
    failed > 0 && `${failed} failed before any input.`,
    left > 0 && `${left} still to do.`,
    doubtful.length > 0 && `The check could not tell for ${listed(doubtful)}.`,
    unknown.length > 0 && `Outcome unknown, and not repeated: ${listed(unknown)}.`,
    doubtful.length + unknown.length > 0 && 'See in the application what was stored.',
    `The results are in ${results}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
