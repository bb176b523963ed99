import { z } from 'zod';
import { folded, type Part, type Place, startsOf } from './parts';

/** What includes(), a regular expression or their kin found, between the characters that stood around it. */
const excerptSchema = z.tuple([z.string(), z.string(), z.string()]);
type Excerpt = z.infer<typeof excerptSchema>;

/** For each search that succeeded, every place in which it could have. The sandbox's prelude collects them. */
export const searchesSchema = z.array(z.array(excerptSchema)).catch([]);
export type Searches = z.infer<typeof searchesSchema>;

/** A text that a check was given. */
export interface Source {
  text: string;
  /** A file, or what a person can edit: data, which says nothing of whether the work succeeded. */
  isContent: boolean;
}

interface Spot {
  source: Lines;
  at: number;
  length: number;
}

/** A source as one folded line, which can tell from which of its lines or cells a stretch came. */
class Lines {
  readonly all: string;
  private readonly lines: { text: string; start: number }[] = [];

  constructor(readonly source: Source) {
    let all = '';
    for (const text of source.text.split(/[\t\n\r]/).map((line) => line.trim())) {
      if (!text) continue;
      this.lines.push({ text, start: all.length });
      all += `${folded(text)} `;
    }
    this.all = all.slice(0, -1);
  }

  /** A stretch that runs over several lines has a place in each. */
  placesAt(at: number, length: number): Place[] {
    const first = this.lines.findLastIndex(({ start }) => start <= at);
    const last = this.lines.findLastIndex(({ start }) => start < at + length);
    return this.lines.slice(first, last + 1).map(({ text, start }) => ({
      text,
      start: Math.max(0, at - start),
      end: Math.min(folded(text).length, at + length - start),
    }));
  }
}

/**
 * The parts of the screen's texts that searches matched. A string does not tell where it came from once a script has
 * split it or changed its case, so each is traced back by what stood around it.
 */
export function partsFound(searches: Searches, sources: readonly Source[]): Part[] {
  if (searches.length === 0 || sources.every(({ isContent }) => isContent)) return [];
  const all = sources.map((source) => new Lines(source));
  return searches.flatMap((excerpts): Part[] => {
    const spots = excerpts.flatMap((excerpt) => spotsOf(excerpt, all));
    if (spots.length === 0 || spots.some(({ source }) => source.source.isContent)) return [];
    const stretches = spots.map(({ source, at, length }) => source.placesAt(at, length));
    const ends = stretches.filter((places) => places.length > 1).flatMap((places) => places.slice(-1));
    return [stretches.flatMap((places) => places.slice(0, 1)), ...(ends.length > 0 ? [ends] : [])];
  });
}

function spotsOf(excerpt: Excerpt, sources: readonly Lines[]): Spot[] {
  const match = folded(excerpt[1]).trim();
  const before = folded(`${excerpt[0]}${/^\s/.test(excerpt[1]) ? ' ' : ''}`).trimStart();
  const after = folded(`${/\s$/.test(excerpt[1]) ? ' ' : ''}${excerpt[2]}`).trimEnd();
  const spots = (text: string, offset: number): Spot[] =>
    sources.flatMap((source) =>
      startsOf(text, source.all).map((start) => ({ source, at: start + offset, length: match.length })),
    );
  const exact = match ? spots(before + match + after, before.length) : [];
  if (exact.length > 0) return exact;
  const agreement = ({ source: { all }, at }: Spot): number => {
    let [left, right] = [0, 0];
    while (left < before.length && all[at - left - 1] === before.at(-left - 1)) left++;
    while (right < after.length && all[at + match.length + right] === after[right]) right++;
    return left + right;
  };
  const loose = spots(match, 0);
  const best = loose.reduce((most, spot) => Math.max(most, agreement(spot)), 0);
  return loose.filter((spot) => agreement(spot) === best);
}
