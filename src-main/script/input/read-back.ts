import { type Failure, scriptFailure } from '../../../src-shared/failure';
import type { CheckResult } from '../../../src-shared/plan';

/** Editors differ in line ends and hard spaces, and a page's editor may keep a line break at the very end. */
export function plain(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/\u00a0/g, ' ');
}

/** Whether `after` is `before` with `typed` put in at the caret, or in place of a selection. */
export function hasArrived(typed: string, before: string, after: string): boolean {
  const [text, old, now] = [plain(typed), plain(before), plain(after)];
  if (now === old) return text === old || text === '';
  for (let at = now.indexOf(text); at >= 0 && at <= old.length; at = now.indexOf(text, at + 1)) {
    const head = now.slice(0, at);
    const tail = now.slice(at + text.length);
    if (old.startsWith(head) && (tail === '\n' || old.slice(at).endsWith(tail))) return true;
    if (text === '') break;
  }
  return false;
}

export function isExactly(typed: string, after: string): boolean {
  return [plain(typed), `${plain(typed)}\n`].includes(plain(after));
}

/** The neighbourhood of the first difference, so that a long text's fault can be seen. */
export function firstDifference(expected: string, actual: string): [string, string] {
  let at = 0;
  while (at < expected.length && expected[at] === actual[at]) at++;
  const from = Math.max(0, at - 30);
  const excerpt = (text: string): string => (from > 0 ? '…' : '') + text.slice(from);
  return [excerpt(expected), excerpt(actual)];
}

/** Toolkits count a character outside the basic plane once or twice. */
export function hasLengthOf(typed: string, bullets: string): boolean {
  return [typed.length, Array.from(typed).length].includes(bullets.length);
}

/** What a control's tree shows of an input. Whether it `isRight` may be unknown. */
export function byTree(isRight: boolean | undefined, expected: string, observed: string): CheckResult {
  const status = isRight === undefined ? 'unknown' : isRight ? 'passed' : 'failed';
  return { status, expected, observed, method: 'tree' };
}

export function cannotType(message: string, remedy = ''): Failure {
  return scriptFailure('cannot-type', message, `Nothing was typed. ${remedy}`);
}

export function unchecked(observed: string): CheckResult {
  return byTree(undefined, 'The field holds the text.', observed);
}
