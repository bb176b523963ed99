import fc from 'fast-check';
import { Failure } from '../../src-shared/failure';

/** `FUZZ_SEED` searches elsewhere. `FUZZ_TIMES` is the share of `runs` to make: half for a quick answer, and all in CI. */
export function fuzzing(runs: number) {
  const { FUZZ_SEED = '20261225', FUZZ_TIMES = '0.5' } = process.env;
  return { seed: Number(FUZZ_SEED), numRuns: Math.ceil(runs * Number(FUZZ_TIMES)) };
}

/** What `work` gives, or nothing if it refuses. Any other error is a bug. */
export function orRefusal<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    return refused(error);
  }
}

export function refused(error: unknown): undefined {
  if (!(error instanceof Failure) || !error.problem.message) throw error;
}

const AWKWARD = [...'\0\n\r\t\u2028\ufeff\u202e"\'`\\<>&{}[](),;:=+- 0İß'.split(''), '😀', '\ud83d'];
const INHERITED = ['__proto__', 'constructor', 'toString'];

/** Text that is made of a format's own words, and of characters that trouble any. */
export function soup(words: readonly string[], maxLength = 12) {
  const unit = fc.oneof({ arbitrary: fc.constantFrom(...words), weight: 3 }, fc.constantFrom(...AWKWARD, ...INHERITED));
  return fc.array(unit, { maxLength }).map((units) => units.join(''));
}

const place = fc.noBias(fc.nat(1_000_000));

/** A sound text with a few of its words or signs replaced. */
export function garbled(text: string, words: readonly string[]) {
  const edits = fc.array(fc.tuple(place, fc.nat(3), soup(words, 2)), { minLength: 1, maxLength: 3 });
  return edits.map((all) => {
    const tokens: string[] = text.match(/\w+|[^]/g) ?? [];
    for (const [at, length, put] of all) tokens.splice(at % (tokens.length + 1), length, put);
    return tokens.join('');
  });
}

const oddValue = fc.oneof(
  fc.constantFrom<unknown>(undefined, null, '', 0, -1, 0.5, 1e308, -1e308, true, [], {}, ...INHERITED),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A sound JSON value with a few of its members, at any depth, dropped or replaced. */
export function mutated(value: unknown) {
  const json = JSON.stringify(value);
  let count = 0;
  JSON.parse(json, (_key, member) => (count++, member));
  return fc.array(fc.tuple(place, oddValue), { minLength: 1, maxLength: 3 }).map((edits): unknown => {
    const changes = new Map(edits.map(([at, put]) => [at % count, put]));
    let index = -1;
    return JSON.parse(json, (_key, member) => (changes.has(++index) ? changes.get(index) : member)) ?? null;
  });
}

/** The text in pieces, as a stream would bring it. */
export function inPieces(text: string, cuts: readonly number[]) {
  const ends = [...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}
export const cuts = fc.array(place, { maxLength: 20, size: 'max' });
