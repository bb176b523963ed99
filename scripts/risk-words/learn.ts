import { framed, isUnspaced, needle, plain } from '../../src-main/script/risk-words/plain';
import { type Corpus, isTranslated, type Row } from './corpus';
import type { Meaning, Place } from './meanings';
import { LANGUAGES } from './sources';

/** Terms by language. */
export type Terms = Map<string, Set<string>>;

const MAX_WORDS = 5;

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

/** As "supprimez" is of "supprimer". A much longer word is a compound, as "Suchverlauf" is of "Suche". */
function isFormOf(word: string, other: string): boolean {
  if (isUnspaced(word) || other.includes(' ') || word.length > other.length + 4) return false;
  if (other.length >= 4 && word.endsWith(other)) return true;
  const stem = Math.max(3, Math.ceil(Math.min(word.length, other.length) * 0.55));
  return word.length >= 3 && word.slice(0, stem) === other.slice(0, stem);
}

/** A text that is used often counts for more, up to a point. */
function weight(rows: readonly Row[]): number {
  return rows.reduce((sum, { count }) => sum + Math.min(count, 8), 0);
}

/** The translations of the labels, shortest first. */
function seedsOf(rows: readonly Row[], takesRare: boolean): string[] {
  const isUsual = ({ english, count }: Row): boolean =>
    rows.every((other) => other.english !== english || other.count <= count * (count === 1 ? 2 : 10));
  return [...new Set(rows.filter((row) => takesRare || isUsual(row)).map(({ words }) => words))]
    .filter((words) => words.split(' ').length <= MAX_WORDS)
    .sort((one, other) => one.length - other.length);
}

function placed(words: string, place: Place): string[] {
  return { anywhere: [words], edge: [`^${words}`, `${words}$`], whole: [] }[place];
}

/** The terms of one meaning. Each is judged on all languages at once, which is how it will be used. */
export function learn(corpus: Corpus, meaning: Meaning): Terms {
  const { place, near, learns, inSentences, takesRare = false, share = 0.65 } = meaning;
  const labels = new Set(meaning.labels?.split(', '));
  const rights = new Set(corpus.where((english) => labels.has(english) || (meaning.right?.test(english) ?? false)));
  const terms = termsOf(meaning.kept);
  if (place === 'whole')
    for (const [language, kept] of terms)
      terms.set(language, new Set([...kept].map((one) => `^${one.replace(/[$^]/g, '')}$`)));

  const holdsUp = (term: string, least: number): boolean => {
    const rows = corpus.holding(term).filter((row) => inSentences || row.isLabel);
    const wrong = rows.filter((row) => !rights.has(row));
    const close = wrong.filter((row) => near?.test(row.english));
    // An English word may be anywhere in an English label, whatever the catalogues happen to hold.
    const isEnglish = wrong.some(({ language }) => language === 'dictionary');
    if (isEnglish && !/^\^(.*\$|.{6,})$/.test(term)) return false;
    // What ends a label is as often the object of some other verb: "Crear filtro".
    const excused = /^[^^].*\$$/.test(term) && place === 'edge' ? 0 : weight(close) / 2;
    return 1 - (weight(wrong) - excused) / weight(rows) >= least;
  };

  for (const [language, found] of terms) {
    const own = [...rights].filter(
      (row) => row.language === language && isTranslated(row) && (inSentences || row.isLabel),
    );
    const seeds = seedsOf(
      own.filter((row) => labels.has(row.english)),
      takesRare,
    );
    for (const words of seeds) {
      if (isCovered(words, found)) continue;
      const isUsed = (term: string): boolean =>
        term === words ||
        own.filter((row) => row.words !== words && isCovered(row.words, [term])).length >= (place === 'edge' ? 2 : 1);
      const widest = placed(words, place).filter((term) => isUsed(term) && holdsUp(term, share));
      const edges =
        place === 'anywhere' ? placed(words, 'edge').filter((term) => isUsed(term) && holdsUp(term, share)) : [];
      const whole = [`^${words}$`].filter((term) => holdsUp(term, meaning.alone ?? (place === 'whole' ? share : 0.4)));

      for (const term of [widest, edges, whole].find((some) => some.length > 0) ?? []) found.add(term);
    }
    if (!learns) continue;

    let left = own.filter((row) => !isCovered(row.words, found) && (meaning.teaches?.test(row.english) ?? true));
    const isForm = (term: string): boolean => seeds.some((seed) => isFormOf(term.replace(/[$^]/g, ''), seed));
    const candidatesOf = ({ words }: Row): string[] =>
      piecesOf(words, learns === 'phrases' ? 3 : 1)
        .filter((piece) => learns !== 'forms' || isForm(piece) || (takesRare && !isUnspaced(piece)))
        .flatMap((piece) => placed(piece, place))
        .filter((term) => isCovered(words, [term]));
    const seen = learns === 'phrases' ? 3 : 2;
    // Beyond the commonest few, a phrase is more likely the rest of some sentence.
    const most = learns === 'forms' ? Infinity : found.size + 2;
    for (const term of commonest(left.flatMap(candidatesOf), seen)) {
      const rest = left.filter((row) => !isCovered(row.words, [term]));
      // A word that is no form of a known one needs more to show for itself.
      const [often, least] = learns === 'forms' && !isForm(term) ? [4, 0.85] : [seen, share + 0.1];
      if (found.size >= most || left.length - rest.length < often || !holdsUp(term, least)) continue;
      found.add(term);
      left = rest;
    }
  }
  return terms;
}

/** What is left of the translations of "Buy now" and "Don't send" without those of a part, such as "now" or "send". */
export function remainders(corpus: Corpus, whole: RegExp, partOf: (english: string) => string): Map<string, string[]> {
  const rests = new Map<string, string[]>(LANGUAGES.map((language) => [language, []]));
  for (const { language, english, words } of corpus.where((one) => whole.test(one)).filter(isTranslated)) {
    const name = partOf(english);
    for (const part of corpus.translating(name).filter((row) => row.language === language)) {
      const rest = ` ${words} `.replace(needle(part.words), ' ').replace(/ +/g, ' ').trim();
      if (rest !== '' && rest !== words) rests.get(language)?.push(rest);
    }
  }
  return rests;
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
