import { openingOf, Reading, skeletonOf, type Span } from './spellings';

/** Inside a longer word or number, a shorter value is taken for a coincidence. */
export const MIN_UNMISTAKABLE = 8;

/** With separators, a shorter one would be found in dates and prices. */
const MIN_LOOSE = 6;

/** Fields that hold a PIN, and nothing else, are no coincidence. */
const MIN_IN_BOXES = 4;

/** How a short code is grouped, as in 123 456 or 12-34-56. A row of page numbers has more groups. */
const SHORT_GROUPS = /^[\p{L}\p{N}]+(?:[\s\p{Cf}\p{Pd}]+[\p{L}\p{N}]+){0,2}$/u;

/** Far more than the separators of any secret take, for each of its characters. */
const CUT_REACH = 12;

export interface Find extends Span {
  name: string;
}

interface Secret {
  name: string;
  skeleton: string;
  opening: RegExp;
  length: number;
}

/** Finds secrets whatever their separators, letter case and width. */
export class LooseSecrets {
  private readonly all: Secret[];
  private readonly inText: Secret[];
  private readonly shortest: number;

  constructor(secrets: readonly (readonly [name: string, value: string])[]) {
    this.all = secrets.map(([name, value]) => {
      const skeleton = skeletonOf(value);
      return { name, skeleton, opening: openingOf(skeleton), length: Array.from(skeleton.normalize()).length };
    });
    // A short word in another case is just that word.
    this.inText = this.all.filter(
      ({ skeleton, length }) => length >= (/\d/.test(skeleton) ? MIN_LOOSE : MIN_UNMISTAKABLE),
    );
    this.shortest = Math.min(...this.inText.map(({ length }) => length));
  }

  in(text: string): Find[] {
    if (text.length < this.shortest) return [];
    return Reading.allOf(text).flatMap((reading) =>
      this.inText.flatMap(({ name, skeleton, opening, length }) =>
        reading
          .find(skeleton, opening)
          .filter((span) => length >= MIN_UNMISTAKABLE || isShortCode(text, span))
          .map((span) => ({ name, ...span })),
      ),
    );
  }

  /** Secrets that fill some lines of the text wholly. Each line is what one field holds. */
  inBoxes(text: string): Find[] {
    const reading = new Reading(text);
    const isEdge = (at: number): boolean => (text[at] ?? '\n') === '\n';
    return this.all
      .filter(({ length }) => length >= MIN_IN_BOXES)
      .flatMap(({ name, skeleton, opening }) => reading.find(skeleton, opening).map((span) => ({ name, ...span })))
      .filter(({ start, end }) => isEdge(start - 1) && isEdge(end));
  }

  /** The beginning of a secret that the text ends with, or the end of one that it starts with. */
  atCut(text: string, side: 'start' | 'end'): Find | undefined {
    if (text.length < MIN_LOOSE) return undefined;
    for (const { name, skeleton } of this.inText) {
      const reach = skeleton.length * CUT_REACH;
      const from = side === 'end' ? Math.max(0, text.length - reach) : 0;
      for (const reading of Reading.allOf(text.slice(from, from + reach))) {
        const own = reading.skeleton;
        for (let length = Math.min(skeleton.length - 1, own.length); length >= MIN_LOOSE; length--) {
          if (side === 'end' ? !own.endsWith(skeleton.slice(0, length)) : !own.startsWith(skeleton.slice(-length)))
            continue;
          const { start, end } = reading.spanOf(side === 'end' ? own.length - length : 0, length);
          return side === 'end' ? { name, start: from + start, end: text.length } : { name, start: 0, end };
        }
      }
    }
    return undefined;
  }
}

function isShortCode(text: string, span: Span): boolean {
  return standsAlone(text, span) && SHORT_GROUPS.test(text.slice(span.start, span.end));
}

/** It is no part of a longer word, number, date or price. */
export function standsAlone(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - 2), start).replace(/\\[ntr]/, ' ');
  return !/[a-z\d]$|\d[.,:/-]$/i.test(before) && !/^[a-z\d]|^[.,:/-]\d/i.test(text.slice(end, end + 2));
}
