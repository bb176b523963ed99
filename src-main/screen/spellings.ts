import { literalPattern } from '../../src-shared/escaping';

/** What may stand between the characters of a secret that is shown in groups. Accents count for nothing either. */
const SEPARATORS = /[\s\p{Cc}\p{Cf}\p{M}\p{Pd}._/\\,:;|'"’()[\]+·•‧∙・−⁄∕]+/gu;

/** One character as JSON or an address writes it. */
const ESCAPE = /\\[ntrf]|\\u[\da-f]{4}|%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi;
const ESCAPE_OR_CHARACTER = new RegExp(`${ESCAPE.source}|.`, 'gisu');

/** So much of a skeleton is enough to rule out nearly every text. */
const OPENING = 6;

export interface Span {
  start: number;
  end: number;
}

/** What is left of a text without its separators, its letter case and the width of its characters. */
export function skeletonOf(text: string): string {
  return folded(text).replace(SEPARATORS, '');
}

/** Fits how a skeleton begins. It cannot backtrack far, as no character of a skeleton is a separator. */
export function openingOf(skeleton: string): RegExp {
  return new RegExp(Array.from(skeleton).slice(0, OPENING).map(literalPattern).join(`(?:${SEPARATORS.source})?`), 'u');
}

function folded(text: string): string {
  return text.normalize('NFKD').toUpperCase();
}

function unescaped(escape: string): string {
  if (escape.startsWith('%')) return new URLSearchParams(`v=${escape}`).get('v') ?? '';
  return escape.length === 2 ? ' ' : String.fromCharCode(Number.parseInt(escape.slice(2), 16));
}

/** A text's skeleton, in which a secret is found by a plain search, and the way back to the text. */
export class Reading {
  private readonly folded: string;
  private bare?: string;
  private origins?: { starts: number[]; ends: number[] };

  /** A backslash or a per cent sign may begin an escape or stand for itself, so such a text is read both ways. */
  static allOf(text: string): Reading[] {
    return text.search(ESCAPE) < 0 ? [new Reading(text)] : [new Reading(text), new Reading(text, true)];
  }

  constructor(
    private readonly text: string,
    private readonly hasEscapes = false,
  ) {
    this.folded = folded(hasEscapes ? text.replace(ESCAPE, unescaped) : text);
  }

  get skeleton(): string {
    return (this.bare ??= this.folded.replace(SEPARATORS, ''));
  }

  /** Where the text spells this skeleton. Looking for its opening first is many times quicker. */
  find(wanted: string, opening: RegExp): Span[] {
    if (!opening.test(this.folded)) return [];
    const spans: Span[] = [];
    for (let at = 0; (at = this.skeleton.indexOf(wanted, at)) >= 0; at += wanted.length)
      spans.push(this.spanOf(at, wanted.length));
    return spans;
  }

  /** The part of the text that a part of the skeleton was made of. */
  spanOf(at: number, length: number): Span {
    const { starts, ends } = (this.origins ??= this.trace());
    return { start: starts[at] ?? 0, end: ends[at + length - 1] ?? this.text.length };
  }

  /** Slow, so it is done only for a text in which something was found. */
  private trace(): { starts: number[]; ends: number[] } {
    const [starts, ends]: [number[], number[]] = [[], []];
    const lengths = new Map<string, number>();
    for (const { 0: unit, index } of this.text.matchAll(this.hasEscapes ? ESCAPE_OR_CHARACTER : /./gsu)) {
      const length = lengths.get(unit) ?? skeletonOf(unit.replace(ESCAPE, unescaped)).length;
      lengths.set(unit, length);
      for (let count = 0; count < length; count++) {
        starts.push(index);
        ends.push(index + unit.length);
      }
    }
    return { starts, ends };
  }
}
