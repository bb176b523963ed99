import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { KINDS } from '../../src-main/script/risk-words/english';
import { isUnspaced } from '../../src-main/script/risk-words/plain';
import { translationsOf } from './catalogues';
import { Corpus, isTranslated, type Row } from './corpus';
import { commonest, isCovered, learn, piecesOf, type Terms, termsOf } from './learn';
import { HARMLESS_LABELS, KEPT_HARMLESS, kindInEnglish, MEANINGS, NEVER_MOVING } from './meanings';
import { creditOf, LANGUAGES, SOURCES } from './sources';

const FILE = path.join(import.meta.dirname, '../../src-main/script/risk-words/words.json');
/** English that may do harm although the gate has no word for it. Its translations are never excused. */
const DOUBTFUL = /\b(clear|clean|empty|reset|forward|report|confirm|complete|order|forget|unsubscribe|cancel)\b/;

/** Longer phrases around a risky word, such as "已删除", that were only ever seen in harmless labels. */
function harmless(corpus: Corpus, risky: Terms[]): Terms {
  const terms = termsOf(KEPT_HARMLESS);
  const isRisky = ({ english }: Row): boolean => kindInEnglish(english) !== undefined;
  const alarms = new Set(
    risky
      .flatMap((one) => [...one.values()].flatMap((set) => [...set]))
      .flatMap((term) => corpus.holding(term))
      .filter((row) => row.isLabel && isTranslated(row) && !isRisky(row) && !DOUBTFUL.test(row.english)),
  );
  const pooled = risky.flatMap((one) => [...one.values()].flatMap((set) => [...set]));
  const bare = new Set(pooled.map((term) => term.replace(/[$^]/g, '')));
  const isSafe = (term: string): boolean =>
    !bare.has(term.replace(/[$^]/g, '')) && !corpus.holding(term).some((row) => row.isLabel && isRisky(row));
  for (const [language, found] of terms) {
    let left = [...alarms].filter((row) => row.language === language);
    const own = pooled.filter((term) => left.some((row) => isCovered(row.words, [term])));
    // In a spaced script, two words side by side are too often a verb and its object.
    const around = ({ words }: Row): string[] =>
      isUnspaced(words) || ['vi', 'hi'].includes(language)
        ? piecesOf(words, 4).filter((piece) => isCovered(piece, own))
        : [];
    for (const term of commonest(left.flatMap(around), 3)) {
      const rest = left.filter((row) => !isCovered(row.words, [term]));
      if (left.length - rest.length < 3 || !isSafe(term)) continue;
      found.add(term);
      left = rest;
    }
    for (const { english, words } of left)
      if (HARMLESS_LABELS.test(english) && isSafe(`^${words}$`)) found.add(`^${words}$`);
  }
  return terms;
}

/** The words by which "Don't send" differs from "Send". */
function addNegations(corpus: Corpus, terms: Terms): void {
  const rows = corpus.where((english) => /^(don t|do not) \w+$/.test(english)).filter(isTranslated);
  const verbs = new Set(rows.map(({ english }) => english.split(' ').at(-1)));
  const plain = corpus.where((english) => verbs.has(english));
  for (const [language, found] of terms) {
    const rests = rows
      .filter((row) => row.language === language)
      .flatMap(({ english, words }) =>
        plain
          .filter(
            (verb) => verb.language === language && english.endsWith(` ${verb.english}`) && words.includes(verb.words),
          )
          .map((verb) => words.replace(verb.words, '').trim()),
      );
    for (const rest of commonest(rests, 2)) if (rest !== '') found.add(rest);
  }
}

export function run(folder: string): void {
  const corpus = new Corpus(translationsOf(SOURCES, folder));
  const all = new Map(Object.entries(MEANINGS).map(([name, meaning]) => [name, learn(corpus, meaning)]));
  const of = (name: string): Terms => all.get(name) ?? termsOf();
  addNegations(corpus, of('not'));
  all.set('harmless', harmless(corpus, KINDS.map(of)));
  for (const [language, found] of of('moving')) {
    for (const term of found) {
      const rows = corpus.holding(term).filter((row) => row.language === language);
      if (rows.some(({ english }) => NEVER_MOVING.test(english))) found.delete(term);
    }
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
