import { causeOf, isSuccess } from '../../src-shared/events';
import type { Ending } from './task';

/** Benchmarks compare answers almost letter for letter, and OSCAR answers in sentences unless it is told otherwise. */
export const ANSWER_LINE = 'end your reply with one line of the form "FINAL ANSWER: ..."';

/** The answer alone. A run that gave up has none: its summary is a reason. */
export function finalAnswer(ending: Ending): string {
  const { summary } = ending;
  const outcome = causeOf(ending);
  const marker = Array.from(summary.matchAll(/final answer[*_]*\s*[:：]/gi)).at(-1);
  if (!marker) return isSuccess(outcome) ? summary.trim() : '';
  if (!isSuccess(outcome) && outcome !== 'unverified' && outcome !== 'partly-done') return '';
  const rest = summary.slice(marker.index + marker[0].length).replace(/^(\*\*|__)(?=\s)/, '');
  const [line = ''] = rest.trim().split('\n');
  return line.trim().replace(/^(?:\*\*|`)?(.+?)(?:\*\*|`)$/, '$1');
}
