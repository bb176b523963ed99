import { WORDING } from '../../src-shared/wording';
import type { Switches, TaskResult } from './results';
import { failureClassOf, type Summary } from './summary';

const ABLATIONS = { marks: 'no Set-of-Mark', labels: 'no labels', patches: 're-planning the whole task' };
const UNSCORED = {
  answered: 'Hidden answer',
  pending: 'Not run yet',
  error: 'Error, to run again',
  'not-set-up': 'Could not be set up',
};

export function nameOf({ agent, without, protocol, pictures }: Switches): string {
  const remarks = [...without.map((part) => ABLATIONS[part]), ...(protocol === 'single' ? [] : ['four attempts'])];
  if (pictures) remarks.push(pictures === 'one' ? 'one picture' : 'text only');
  return `${agent === 'oscar' ? 'OSCAR' : 'Baseline'}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`;
}

export function standingOf(task: TaskResult): { tone: 'passed' | 'failed' | 'unknown' | 'neutral'; word: string } {
  if (task.status !== 'scored')
    return {
      tone: task.status === 'pending' || task.status === 'answered' ? 'neutral' : 'unknown',
      word: UNSCORED[task.status],
    };
  const kind = failureClassOf(task);
  if (!kind) return { tone: 'passed', word: 'Solved' };
  if (kind === 'FC') return { tone: 'failed', word: 'False completion' };
  const { outcome } = task.ending;
  return { tone: 'failed', word: outcome === 'infeasible' ? 'Gave up' : WORDING.en.outcomes[outcome] };
}

/** What the figures leave out. Empty when every task is scored. */
export function unscoredOf({ pending, errors, notSetUp, answered }: Summary): string {
  return [
    pending > 0 && `${pending} not run yet`,
    errors > 0 && `${errors} lost to an error`,
    notSetUp > 0 && `${notSetUp} could not be set up`,
    answered > 0 && `${answered} with a hidden answer`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** A figure that had nothing to divide by is a dash, never a zero. */
export function figure(value: number | null, digits = 1): string {
  return value === null ? '–' : value.toLocaleString('en', { maximumFractionDigits: digits });
}

export function percent(share: number | null): string {
  return share === null ? '–' : `${figure(share * 100)}%`;
}
