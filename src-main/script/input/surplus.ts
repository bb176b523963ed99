import { plain } from './read-back';

/** What an editor answers with something of its own. */
export const OPENERS = /[([{<"'`\n]/;
const ADDED = /[)\]}>"'` \t\n]/;
/** Beyond this, mending by keys takes too long. */
const MAX_KEYS = 600;

/**
 * The keys that take out the closing brackets and the indentation that an editor has added to `typed`, and leave the
 * caret at its end. Undefined if the editor has done anything else.
 */
export function keysAgainstSurplus(typed: string, before: string, after: string): string[] | undefined {
  if (!OPENERS.test(typed)) return undefined;
  const [text, old, now] = [typed, before, after].map((one) => Array.from(plain(one))) as [
    string[],
    string[],
    string[],
  ];
  let head = 0;
  while (head < old.length && old[head] === now[head]) head++;
  const rest = old.slice(head);
  const put = now.slice(head, now.length - rest.length);
  if (now.slice(head + put.length).join('') !== rest.join('')) return undefined;

  let [found, closing] = [0, 0];
  const back: string[] = [];
  for (const character of put) {
    if (character === text[found]) {
      found++;
      if (back.length > 0) back.push('left');
    } else if (!ADDED.test(character)) return undefined;
    else if (found === text.length) closing++;
    else back.push('backspace');
  }
  const forth = back.filter((chord) => chord === 'left').map(() => 'right');
  const keys = [...Array<string>(closing).fill('delete'), ...back.reverse(), ...forth];
  return found === text.length && keys.length > 0 && keys.length <= MAX_KEYS ? keys : undefined;
}
