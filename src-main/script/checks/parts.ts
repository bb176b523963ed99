import { normalise, straightened } from '../../screen/query';

/** A stretch of one text on the screen: a message, a line of a page or a cell of a table. */
export interface Place {
  /** The whole text, as it is shown. */
  text: string;
  /** Within `folded(text)`. */
  start: number;
  end: number;
}

/** What a check matched. It was found in each of these places, and one that cannot be reversed is enough. */
export type Part = readonly Place[];

/** How many matches in one text can cover its beginning together. */
const MAX_TOGETHER = 50;
/** A tick, a bullet, a quote, or the sign of a number or an amount. A cross or a minus is none of these. */
const ORNAMENTS = /^[\s✓✔✅☑•·"'«([#\p{Sc}]*$/u;
const WORD_GOES_ON = /^([\p{L}\p{N}\p{M}_]|[.,:/'@-][\p{L}\p{N}])/u;
const WORD_END = /[\p{L}\p{N}\p{M}]$/u;
/** A count, an id, a time or a date. In "2/3" there are two. */
const NUMBER = /\d+\/\d+\/\d+|[a-z]*\d[a-z\d]*(?:[.,:-][a-z]*\d[a-z\d]*)*(?: [ap]m\b)?/g;

export function folded(text: string): string {
  return straightened(text.normalize('NFKC').toLowerCase().replaceAll('\ufe0f', ''));
}

export function startsOf(part: string, text: string): number[] {
  const starts: number[] = [];
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + 1)) starts.push(at);
  return starts;
}

/** Where a query's name stands in a text. */
export function placesOf(name: string, text: string): Place[] {
  const part = normalise(name);
  return startsOf(part, folded(text)).map((start) => ({ text, start, end: start + part.length }));
}

export function isWhole({ text, start, end }: Place): boolean {
  const all = folded(text);
  return normalise(all.slice(start, end)) === normalise(all);
}

/**
 * The texts that may say the opposite of the part that was matched in them, as "Not saved" does. `accepts` are whole
 * texts that were right in a verified run.
 */
export function reversibleTexts(parts: readonly Part[], accepts: readonly string[]): string[] {
  const byText = new Map<string, Place[]>();
  for (const place of parts.flat())
    byText.set(place.text, [...(byText.get(place.text) ?? []).slice(-MAX_TOGETHER), place]);
  const isSound = (place: Place): boolean =>
    (endsWord(place) && begins(place, byText.get(place.text) ?? [])) ||
    accepts.some((accepted) => hasSameRest(place, folded(accepted).trim()));
  return [...new Set(parts.filter((part) => !part.some(isSound)).flatMap((part) => part.map(({ text }) => text)))];
}

function endsWord({ text, end }: Place): boolean {
  const all = folded(text);
  return !WORD_END.test(all.slice(0, end)) || !WORD_GOES_ON.test(all.slice(end));
}

/** What the check has also matched is no part of the rest, so "Saved" and "Birch" together cover "Saved: Birch". */
function begins({ text, start }: Place, matched: readonly Place[]): boolean {
  const all = folded(text);
  const follows = (end: number, next: number): boolean =>
    ORNAMENTS.test(all.slice(end, next).replace(end > 0 ? /^[:,]/ : /^/, ''));
  let covered = 0;
  for (const other of matched.toSorted((a, b) => a.start - b.start))
    if (other.start < start && follows(covered, other.start)) covered = Math.max(covered, other.end);
  return follows(covered, start);
}

/** The part itself may differ, as it does from one record to the next. */
function hasSameRest(place: Place, accepted: string): boolean {
  const all = folded(place.text);
  if (isAlike(all.trim(), accepted)) return true;
  const [before, part, after] = [all.slice(0, place.start), all.slice(place.start, place.end), all.slice(place.end)];
  if (!endsWord(place) || accepted.includes(part)) return false;
  const [head, tail] = [before, after].map((rest) => rest.split(' ').length - 1) as [number, number];
  const words = accepted.split(' ');
  if (words.length <= head + tail) return false;
  // The first and last of the words that take the part's place may carry marks of the rest, such as quotes.
  const [opening, closing] = [before.split(' ').at(-1) ?? '', after.split(' ')[0] ?? ''];
  const middle = words.slice(head, words.length - tail).join(' ');
  if (!middle.startsWith(opening) || !middle.endsWith(closing)) return false;
  const rest = [...words.slice(0, head), opening + closing, ...words.slice(words.length - tail)];
  return isAlike(before + after, rest.join(' '));
}

/** Numbers may change, but none to or from zero, and those that agreed, as in "3 of 3", must agree again. */
function isAlike(text: string, accepted: string): boolean {
  const shapeOf = (one: string): string => one.replace(NUMBER, (number) => (/[1-9]/.test(number) ? '\0' : '0'));
  if (shapeOf(text) !== shapeOf(accepted)) return false;
  const [now, then]: string[][] = [text.match(NUMBER) ?? [], accepted.match(NUMBER) ?? []];
  return then?.every((number, index) => now?.[index] === now?.[then.indexOf(number)]) === true;
}
