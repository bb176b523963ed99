import { framed, needle } from './plain';
import words from './words.json';

export type Meaning = keyof typeof words.meanings;

const needles = new Map<Meaning, string[]>();

/** Longest first. All languages are pooled, because nothing says which one a window is in. */
function needlesOf(meaning: Meaning): string[] {
  const known = needles.get(meaning);
  if (known) return known;
  const terms = Object.values<string>(words.meanings[meaning]).flatMap((line) => line.split('|'));
  const made = [...new Set(terms)].map(needle).sort((one, other) => other.length - one.length);
  needles.set(meaning, made);
  return made;
}

/** Whether these plain words hold a term of this meaning, in any language but English. */
export function says(plain: string, meaning: Meaning): boolean {
  const text = framed(plain);
  return needlesOf(meaning).some((one) => text.includes(one));
}

/** The plain words, with `mark` in the place of each term of this meaning. */
export function marked(plain: string, meaning: Meaning, mark: string): string {
  let text = framed(plain);
  for (const one of needlesOf(meaning)) {
    if (!text.includes(one)) continue;
    text = text.replaceAll(one, () => `${one.startsWith('^') ? '^' : ''} ${mark} ${one.endsWith('$') ? '$' : ''}`);
  }
  return text.slice(1, -1).replace(/ +/g, ' ').trim();
}
