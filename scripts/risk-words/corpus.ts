import { framed, isUnspaced, needle, plain } from '../../src-main/script/risk-words/plain';
import { type Counted, isLabel } from './catalogues';

/** A translation in plain words. */
export interface Row {
  language: string;
  english: string;
  words: string;
  isLabel: boolean;
  count: number;
}

function keysOf(words: string): string[] {
  return words.split(' ').flatMap((word) => (isUnspaced(word) ? word.split('') : [word]));
}

/** All the rows, with an index that finds those that hold a term. */
export class Corpus {
  private readonly byEnglish = new Map<string, Row[]>();
  private readonly byKey = new Map<string, Row[]>();

  constructor(translations: readonly Counted[]) {
    const plains = new Map<string, string>();
    const seen = new Map<string, Row>();
    for (const { language, english: source, text, count } of translations) {
      const english = plains.get(source) ?? plain(source);
      plains.set(source, english);
      const row = { language, english, words: plain(text), isLabel: isLabel(source), count };
      const id = `${language}|${english}|${row.words}|${row.isLabel}`;
      const same = seen.get(id);
      if (same) same.count += count;
      if (!row.words || same) continue;
      seen.set(id, row);
      file(this.byEnglish, english, row);
      for (const key of new Set(keysOf(row.words))) file(this.byKey, key, row);
    }
  }

  /** The rows whose English passes the test, English itself among them. */
  where(test: (english: string) => boolean): Row[] {
    return [...this.byEnglish].flatMap(([english, rows]) => (test(english) ? rows : []));
  }

  translating(english: string): Row[] {
    return this.byEnglish.get(english) ?? [];
  }

  holding(term: string): Row[] {
    const lists = keysOf(term.replace(/[$^]/g, '')).map((key) => this.byKey.get(key) ?? []);
    const rarest = lists.reduce((one, other) => (other.length < one.length ? other : one));
    const sought = needle(term);
    return rarest.filter(({ words }) => framed(words).includes(sought));
  }
}

function file(index: Map<string, Row[]>, key: string, row: Row): void {
  const rows = index.get(key);
  if (rows) rows.push(row);
  else index.set(key, [row]);
}

export function isTranslated({ language, english, words }: Row): boolean {
  return language !== 'en' && language !== 'dictionary' && english !== words;
}
