import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { KINDS } from '../../src-main/script/risk-words/english';
import { isUnspaced, needle } from '../../src-main/script/risk-words/plain';
import { translationsOf } from './catalogues';
import { Corpus, isTranslated, type Row } from './corpus';
import { commonest, isCovered, learn, piecesOf, remainders, type Terms, termsOf } from './learn';
import { HARMLESS_COMMANDS, HARMLESS_LABELS, KEPT_HARMLESS, kindInEnglish, MEANINGS, NEVER_MOVING } from './meanings';
import { creditOf, LANGUAGES, SOURCES } from './sources';

const FILE = path.join(import.meta.dirname, '../../src-main/script/risk-words/words.json');
/** English that tells of a state or names a thing. Other English may do harm, although the gate has no word for it. */
const DESCRIBES = /\b(\w+(ed|ing)|sent|senders?|subscribers?|payments?|strikethrough|negative)\b/;

/** Longer phrases around a risky word, such as "已删除", that say what something is and not what to do. */
function harmless(corpus: Corpus, risky: Terms[]): Terms {
  const terms = termsOf(KEPT_HARMLESS);
  const pooled = risky.flatMap((one) => [...one.values()].flatMap((set) => [...set]));
  const bare = new Set(pooled.map((term) => term.replace(/[$^]/g, '')));
  const isRisky = ({ english }: Row): boolean => kindInEnglish(english) !== undefined;
  const alarms = [...new Set(pooled.flatMap((term) => corpus.holding(term)))].filter(
    (row) => row.isLabel && isTranslated(row) && !isRisky(row),
  );
  const isSafe = (term: string): boolean => {
    const rows = corpus.holding(term);
    const against = rows.filter(isRisky);
    // A Japanese particle or stem goes on to a command as readily as to anything else.
    const isOpen = /[をしがの]$/.test(term) || bare.has(term.replace(/[$^]/g, ''));
    return !isOpen && against.length <= rows.length / 5 && !against.some((row) => row.isLabel);
  };
  for (const [language, found] of terms) {
    const own = alarms.filter((row) => row.language === language);
    let left = own.filter(({ english }) => DESCRIBES.test(english));
    const words = pooled.filter((term) => left.some((row) => isCovered(row.words, [term])));
    // In a spaced script, two words side by side are too often a verb and its object.
    const runsOn = (row: Row): boolean => isUnspaced(row.words) || language === 'vi' || language === 'ar';
    const around = (row: Row): string[] => piecesOf(row.words, 4).filter((piece) => isCovered(piece, words));
    for (const term of commonest(left.filter(runsOn).flatMap(around), 3)) {
      const rest = left.filter((row) => !isCovered(row.words, [term]));
      if (left.length - rest.length < 3 || !isSafe(term)) continue;
      found.add(term);
      left = rest;
    }
    for (const row of own) {
      const isKnown = HARMLESS_COMMANDS.test(row.english) || (runsOn(row) && HARMLESS_LABELS.test(row.english));
      if (isKnown && !isCovered(row.words, found) && isSafe(`^${row.words}$`)) found.add(`^${row.words}$`);
    }
  }
  return terms;
}

export function run(folder: string): void {
  const corpus = new Corpus(translationsOf(SOURCES, folder));
  const all = new Map(Object.entries(MEANINGS).map(([name, meaning]) => [name, learn(corpus, meaning)]));
  const add = (name: string, language: string, terms: Iterable<string>): void => {
    for (const term of terms) of(name).get(language)?.add(term);
  };
  const of = (name: string): Terms => all.get(name) ?? termsOf();

  const negations = remainders(corpus, /^(don t|do not) \w+$/, (english) => english.split(' ').at(-1) ?? '');
  for (const [language, rests] of negations) add('not', language, commonest(rests, 2));
  // No source has "Buy" alone in every language. A rest that another language uses counts only as a whole label.
  for (const [language, rests] of remainders(corpus, /^(buy|pay) now$/, () => 'now')) {
    const isFree = (term: string): boolean =>
      corpus.holding(term).every((row) => !row.isLabel || /buy|pay|purchas/.test(row.english));
    add('pay', language, rests.filter(isFree));
    add('payCommand', language, rests.map((one) => `^${one}$`).filter(isFree));
  }

  // "Nu" is Romanian for "not" and Danish for "now". A word that ever stands beside a real command refuses nothing.
  const commands = KINDS.flatMap((kind) => [...of(`${kind}Command`).values()].flatMap((set) => [...set]));
  for (const found of of('not').values()) {
    for (const term of found) {
      const isBesideCommand = ({ english, words }: Row): boolean =>
        /^\w+ (now|all|anyway|again)$/.test(english) &&
        kindInEnglish(english) !== undefined &&
        isCovered(` ${words} `.replace(needle(term), ' ').trim(), commands);
      if (corpus.holding(term).some(isBesideCommand)) found.delete(term);
    }
  }
  all.set('harmless', harmless(corpus, KINDS.map(of)));
  // "Visa" is Swedish for Show, and pays in English. Short words collide most.
  const isAmbiguous = (term: string): boolean =>
    corpus
      .holding(term)
      .some(({ language, english, count }) =>
        language === 'dictionary'
          ? english.length < 6
          : english.startsWith('create ') || (count > 1 && NEVER_MOVING.test(english)),
      );
  for (const found of ['moving', 'shows', 'dismissal'].flatMap((name) => [...of(name).values()])) {
    for (const term of found) if (isAmbiguous(term)) found.delete(term);
  }

  const lines = (terms: Terms): Record<string, string> =>
    Object.fromEntries(
      [...terms].filter(([, set]) => set.size > 0).map(([language, set]) => [language, [...set].sort().join('|')]),
    );
  const data = {
    about:
      'Written by scripts/risk-words.mjs. Words and short phrases by the translators of these sources, and those marked "kept" in scripts/risk-words/meanings.ts. "^" marks the start of a label, and "$" its end.',
    sources: SOURCES.map((source) => creditOf(source, folder)),
    languages: LANGUAGES.join(' '),
    meanings: Object.fromEntries([...all].map(([name, terms]) => [name, lines(terms)])),
  };
  writeFileSync(FILE, `${JSON.stringify(data, undefined, 2)}\n`);
}
