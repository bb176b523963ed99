import { framed, isUnspaced, needle, plain } from '../../src-main/script/risk-words/plain';
import { type Corpus, isTranslated, type Row } from './corpus';
import type { Meaning } from './meanings';
import { LANGUAGES } from './sources';

/** Terms by language. */
export type Terms = Map<string, Set<string>>;

const MAX_WORDS = 4;
/** A learned term must be seen this often, so that one translator's slip does not make it. */
const MIN_SEEN = 3;

export function termsOf(kept: Record<string, string> = {}): Terms {
  const asTerm = (one: string): string =>
    `${one.startsWith('^') ? '^' : ''}${plain(one)}${one.endsWith('$') ? '$' : ''}`;
  return new Map(LANGUAGES.map((language) => [language, new Set(kept[language]?.split(', ').map(asTerm))]));
}

/** Runs of up to `most` words or, where there are no spaces, of a few characters. */
export function piecesOf(words: string, most: number): string[] {
  const pieces = new Set<string>();
  const list = words.split(' ');
  for (const [at, word] of list.entries()) {
    if (!isUnspaced(word) || /[가-힣]/.test(word))
      for (let count = 1; count <= most; count++) pieces.add(list.slice(at, at + count).join(' '));
    if (!isUnspaced(word)) continue;
    const [shortest, longest] = /[ก-๙]/.test(word) ? [4, 18] : [2, 7];
    for (let from = 0; from < word.length; from++)
      for (let to = from + shortest; to <= Math.min(word.length, from + longest); to++)
        if (!/\p{M}/u.test(`${word[from]}${word[to] ?? ''}`)) pieces.add(word.slice(from, to));
  }
  return [...pieces].filter((piece) => !/\d/.test(piece));
}

export function isCovered(words: string, terms: Iterable<string>): boolean {
  const text = framed(words);
  return [...terms].some((term) => text.includes(needle(term)));
}

/** As "supprimez" is of "supprimer", and "удаление" of "удалить". */
function isFormOf(word: string, other: string): boolean {
  const stem = Math.max(3, Math.ceil(Math.min(word.length, other.length) * 0.55));
  return word.length >= 3 && !other.includes(' ') && word.slice(0, stem) === other.slice(0, stem);
}

/** The terms of one meaning. Each is judged on all languages at once, which is how it will be used. */
export function learn(corpus: Corpus, meaning: Meaning): Terms {
  const { place, near, learns, inSentences, share = 0.65 } = meaning;
  const labels = new Set(meaning.labels?.split(', '));
  const rights = new Set(corpus.where((english) => labels.has(english) || (meaning.right?.test(english) ?? false)));
  const terms = termsOf(meaning.kept);
  if (place === 'whole')
    for (const [language, kept] of terms) terms.set(language, new Set([...kept].map((one) => `^${one}$`)));

  const holdsUp = (term: string, least: number, seen: number): boolean => {
    const rows = corpus.holding(term).filter((row) => inSentences || row.isLabel);
    const right = rows.filter((row) => rights.has(row)).length;
    const close = rows.filter((row) => !rights.has(row) && near?.test(row.english)).length;
    // An English word may be anywhere in an English label, whatever the catalogues happen to hold.
    const isEnglish = rows.some((row) => row.language === 'dictionary' && !rights.has(row));
    const isWhole = term.startsWith('^') && term.endsWith('$');
    return right >= seen && (right + close / 2) / rows.length >= least && (isWhole || !isEnglish);
  };
  const placed = (words: string): string[] =>
    place === 'anywhere' ? [words] : place === 'edge' ? [`^${words}`, `${words}$`] : [];

  for (const [language, found] of terms) {
    const own = [...rights].filter(
      (row) => row.language === language && isTranslated(row) && (inSentences || row.isLabel),
    );
    const seeds = [...new Set(own.filter((row) => labels.has(row.english)).map(({ words }) => words))]
      .filter((words) => words.split(' ').length <= MAX_WORDS + (language === 'vi' ? 2 : 0))
      .sort((one, other) => one.length - other.length);
    for (const words of seeds) {
      if (isCovered(words, found)) continue;
      const isUsed = (term: string): boolean =>
        place !== 'edge' || own.filter((row) => row.words !== words && isCovered(row.words, [term])).length >= 2;
      const widest = placed(words).filter((term) => isUsed(term) && holdsUp(term, share, 1));
      const narrower = [...(place === 'anywhere' ? [`^${words}`] : []), `^${words}$`];
      const fallback = narrower.find((term) =>
        holdsUp(term, term.endsWith('$') && place !== 'whole' ? 0.34 : share, 1),
      );
      for (const term of widest.length > 0 ? widest : fallback ? [fallback] : []) found.add(term);
    }
    if (!learns) continue;

    let left = own.filter((row) => !isCovered(row.words, found));
    const isWanted = (piece: string): boolean =>
      learns === 'any' || (!isUnspaced(piece) && seeds.some((seed) => isFormOf(piece, seed)));
    const candidatesOf = ({ words }: Row): string[] =>
      piecesOf(words, learns === 'any' ? 3 : 1)
        .filter(isWanted)
        .flatMap(placed)
        .filter((term) => isCovered(words, [term]));
    const seen = learns === 'any' ? MIN_SEEN + 1 : MIN_SEEN - 1;
    for (const term of commonest(left.flatMap(candidatesOf), seen)) {
      const rest = left.filter((row) => !isCovered(row.words, [term]));
      if (left.length - rest.length < seen || !holdsUp(term, share + 0.1, seen)) continue;
      found.add(term);
      left = rest;
    }
  }
  return terms;
}

/** Those seen at least so often, the commonest first, and of those the longest, which is the safest. */
export function commonest(terms: readonly string[], least: number): string[] {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= least)
    .sort(([one, first], [other, second]) => second - first || other.length - one.length)
    .map(([term]) => term);
}
