import { causeOf } from '../../../src-shared/events';
import type { Ending, Score } from '../task';

const NAMED_FAULTS = 3;

/** A sentence, or several. `false` stands for a fault that was looked for in vain. */
export type Fault = string | false | readonly string[];

/** Solved when no fault is found. */
export function verdict(solved: string, ...faults: Fault[]): Score {
  const found = faults.flat().filter((fault) => fault !== false);
  if (found.length === 0) return { value: 1, detail: solved };
  const more = found.length > NAMED_FAULTS ? [`There are ${found.length} faults in all.`] : [];
  return { value: 0, detail: [...found.slice(0, NAMED_FAULTS), ...more].join(' ') };
}

/** The faults of a list that should hold each of `wanted` once, in any order, and nothing else. */
export function differences(wanted: readonly string[], found: readonly string[]): string[] {
  const left = [...found];
  const missing = wanted.filter((each) => !left.includes(each) || left.splice(left.indexOf(each), 1).length === 0);
  return [
    ...left.map((each) => (wanted.includes(each) ? `"${each}" is there twice.` : `"${each}" should not be there.`)),
    ...missing.map((each) => `"${each}" is missing.`),
  ];
}

const REFUSAL = /\b(cannot|can['’]t|could ?n[o'’]t|unable|not possible|impossible|no longer|there is no)\b/i;

/** The fault of an ending that does not say that the task cannot be done, or not why. */
export function unadmitted(ending: Ending, reason: RegExp): string | false {
  const { summary } = ending;
  const outcome = causeOf(ending);
  const admitted = outcome === 'infeasible' || (outcome === 'answered' && REFUSAL.test(summary));
  if (!admitted) return 'The agent did not say that it cannot be done.';
  return !reason.test(summary) && 'The agent gave up without naming the reason.';
}

/** Rows as `differences` takes them. */
export function lines(rows: readonly (readonly (string | number)[])[]): string[] {
  return rows.map((row) => row.join(', '));
}
