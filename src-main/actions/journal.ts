import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { EventOf } from '../../src-shared/events';
import { Failure } from '../../src-shared/failure';
import { shorten } from '../grounding/control';

type Status = EventOf<'item'>['status'];

export interface Item {
  label: string;
  status: Status | 'new';
  /** Its check held before its body ran, so passing it proves little. */
  alreadyHeld?: boolean;
  /** The subtask that came to it last. */
  subtaskId?: number;
  /** That subtask is finished, so another one may have other work to do on it. */
  isClosed?: boolean;
  /** Digests of the body and the check that it was last given, and the screen on which it broke. */
  body?: string;
  check?: string;
  brokeOn?: string;
}

/** Journals share items, so each lists its names with the items' places. */
export const savedJournalsSchema = z
  .object({
    items: z.array(
      z.object({
        label: z.string(),
        status: z.enum(['new', 'started', 'passed', 'failed', 'unknown']),
        alreadyHeld: z.boolean().optional(),
        subtaskId: z.number().int().optional(),
        isClosed: z.boolean().optional(),
        body: z.string().optional(),
        check: z.string().optional(),
      }),
    ),
    names: z.array(z.array(z.tuple([z.string(), z.number().int()]))),
  })
  .refine(({ items, names }) => names.flat().every(([, place]) => place in items));
type SavedJournals = z.infer<typeof savedJournalsSchema>;

/** A journal only compares, so it keeps no text. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 16);
}

/**
 * What `each` has done for one piece of work, through all the attempts and patches of it. An item is known by its key
 * and by its content, so that a rewritten script which changes one of the two still finds it.
 */
export class Journal {
  private readonly byName = new Map<string, Item>();
  private readonly seen = new Map<string, number>();
  private readonly trail: string[] = [];

  /** One that knows all that these know. */
  static joined(journals: readonly Journal[]): Journal {
    const joined = new Journal();
    for (const { byName } of journals) for (const [name, item] of byName) joined.byName.set(name, item);
    return joined;
  }

  static save(journals: readonly Journal[]): SavedJournals {
    const places = new Map<Item, number>();
    const placeOf = (item: Item): number => places.get(item) ?? places.set(item, places.size).size - 1;
    const names = journals.map(({ byName }) =>
      [...byName].map(([name, item]): [string, number] => [name, placeOf(item)]),
    );
    return { items: [...places.keys()].map(({ brokeOn: _screen, ...item }) => item), names };
  }

  /** An item that was under way has sent input, or was about to. */
  static restore(saved: SavedJournals): Journal[] {
    const items = saved.items.map((item): Item => ({
      ...item,
      status: item.status === 'started' ? 'unknown' : item.status,
    }));
    return saved.names.map((names) => {
      const journal = new Journal();
      for (const [name, place] of names) if (items[place]) journal.byName.set(name, items[place]);
      return journal;
    });
  }

  get isEmpty(): boolean {
    return this.byName.size === 0;
  }

  get items(): Item[] {
    return [...new Set(this.byName.values())].filter(({ status, isClosed }) => status !== 'new' && !isClosed);
  }

  /** How far the script has come, for `rewind`. */
  get position(): number {
    return this.trail.length;
  }

  /** From here on, items are met as if for the first time: by a new script, or by one that tries a broken each() again. */
  rewind(position: number): void {
    for (const name of this.trail.splice(position)) this.seen.set(name, (this.seen.get(name) ?? 1) - 1);
  }

  /** The nth time that one script comes to a name is the nth item of that name: twins, and second passes, are work too. */
  itemFor(key: unknown, content: unknown, within: readonly Item[]): Item {
    const text = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
    if (key === null || key === undefined)
      throw new Failure('script', 'bad-arguments', 'An item of each() has no key.', 'Check the key function.');
    const names = [`content ${text(content)}`, `key ${text(key)}`].map((own) => {
      const name = digestOf([...within.map(({ label }) => label), own].join('\n'));
      this.trail.push(name);
      const count = (this.seen.get(name) ?? 0) + 1;
      this.seen.set(name, count);
      return `${count} ${name}`;
    });
    const item = names.map((name) => this.byName.get(name)).find((known) => known) ?? {
      label: shorten(text(key), 120),
      status: 'new',
    };
    for (const name of names) this.byName.set(name, item);
    return item;
  }

  close(subtaskId: number): void {
    for (const item of this.items) if (item.subtaskId === subtaskId && item.status === 'passed') item.isClosed = true;
  }

  summary(): string {
    const labels = (status: Status): string[] =>
      this.items.filter((item) => item.status === status).map(({ label }) => JSON.stringify(label));
    const [passed, unknown, failed] = [labels('passed'), labels('unknown'), labels('failed')];
    const weak = this.items.filter(({ alreadyHeld }) => alreadyHeld).length;
    return [
      passed.length > 0 && `${passed.length} item(s) passed, up to ${passed.at(-1)}.`,
      weak > 0 && `For ${weak} of them the check held before the work too, so it proves nothing.`,
      unknown.length > 0 && `Outcome unknown, as input was sent: ${unknown.slice(0, 20).join(', ')}.`,
      failed.length > 0 && `Failed before any input: ${failed.slice(0, 20).join(', ')}.`,
    ]
      .filter(Boolean)
      .join(' ');
  }
}
