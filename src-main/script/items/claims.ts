import { scriptFailure } from '../../../src-shared/failure';
import { shorten } from '../../screen/control';
import type { Item, ItemJournal } from './journal';
import { digestOf, likeness, type Work } from './work';

/** How a loop stands to the one that had its records before. */
export type Kinship =
  /** The same work, as it was or rewritten. */
  | 'same'
  /** It follows a loop that broke off, and is taken for that loop rewritten, though it uses other names. */
  | 'successor'
  /** It may be other work, and is more likely the same. */
  | 'doubtful'
  /** It may be the same work, and is more likely other. */
  | 'unclear';

export interface Claim {
  unit: Item;
  /** Missing for a new unit. */
  kinship?: Kinship;
  /** The unit of the loop before, where this one is a new unit only if a check says that it is still to do. */
  rival?: Item;
}

/** Gives each item of a script's loops its unit. The nth time that a script comes to a record is work of its own. */
export class Claims {
  private readonly taken = new Set<Item>();
  private readonly trail: Item[] = [];
  /** The loops of this script, and those of them that follow one with other names. */
  private readonly own = new Set<Work>();
  private readonly successors = new Set<Work>();

  constructor(private readonly journal: ItemJournal) {}

  get position(): number {
    return this.trail.length;
  }

  /** For a script that tries a broken loop again. */
  rewind(position: number, work: Work): void {
    for (const unit of this.trail.splice(position)) this.taken.delete(unit);
    this.own.delete(work);
  }

  claim(work: Work, key: unknown, content: unknown, within: readonly Item[]): Claim {
    if (key === null || key === undefined)
      throw scriptFailure('bad-arguments', 'An item of each() has no key.', 'Check the key function.');
    const text = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
    const data = [`content ${text(content)}`, `key ${text(key)}`].map((own) =>
      digestOf([...within.map(({ label }) => label), own].join('\n')),
    );
    this.own.add(work);
    const kin = this.journal
      .on(data)
      .filter((unit) => !this.taken.has(unit))
      .flatMap((unit) => {
        const kinship = this.kinshipOf(unit, work);
        return kinship ? [{ unit, kinship, rank: rankOf(unit.work, work) }] : [];
      });
    const [best] = kin.toSorted((a, b) => a.rank - b.rank);
    const fresh: Item = { kind: 'item', label: shorten(text(key), 120), data, work, status: 'pending' };
    if (!best) return { unit: this.take(fresh) };
    const { unit, kinship } = best;
    this.take(unit);
    if (kinship === 'doubtful' || kinship === 'unclear') return { unit: this.take(fresh), kinship, rival: unit };
    if (kinship === 'successor') this.successors.add(work);
    if (unit.work !== work) this.journal.handOver(unit.work, work);
    unit.data = [...new Set([...data, ...unit.data])];
    this.journal.mark(unit, unit.status);
    return { unit, kinship };
  }

  private take(unit: Item): Item {
    this.taken.add(unit);
    this.trail.push(unit);
    return unit;
  }

  /** Undefined for other work. */
  private kinshipOf({ work: earlier, status, alreadyHeld }: Item, work: Work): Kinship | undefined {
    if (earlier === work) return this.successors.has(work) ? 'successor' : 'same';
    const alike = likeness(earlier, work);
    if (alike === 'same' && earlier.body === work.body) return 'same';
    const standsBeside =
      earlier.body !== work.body && (work.beside.includes(earlier.body) || earlier.beside.includes(work.body));
    if (alike !== 'same' && (standsBeside || this.own.has(earlier))) return undefined;
    const hasSameCheck = work.check !== undefined && work.check === earlier.check;
    const isBrokenOff = earlier.state === 'open' || status === 'failed' || (status === 'unknown' && !alreadyHeld);
    if (isBrokenOff) return alike !== 'other' || hasSameCheck ? 'same' : 'successor';
    if (earlier.state === 'ended') {
      if (alike === 'other') return hasSameCheck ? 'doubtful' : 'unclear';
      return alike === 'same' || hasSameCheck ? 'same' : 'doubtful';
    }
    if (alike === 'other') return undefined;
    if (alike === 'same') return hasSameCheck ? 'same' : 'doubtful';
    return hasSameCheck ? 'doubtful' : 'unclear';
  }
}

/** Of several loops that had the same record, the likeliest to be this one comes first. */
function rankOf(earlier: Work, work: Work): number {
  if (earlier === work) return 0;
  const alike = likeness(earlier, work);
  if (alike === 'same') return earlier.body === work.body ? 1 : 2;
  return 3 + (alike === 'alike' ? 0 : 2) + (earlier.state === 'open' ? 0 : 1);
}
