import type { EventOf } from '../../src-shared/events';
import { Failure } from '../../src-shared/failure';
import { shorten } from '../grounding/control';

type Status = EventOf<'item'>['status'];

export interface Item {
  label: string;
  status: Status | 'new';
  /** Its check held before its body ran, so passing it proves little. */
  alreadyHeld?: boolean;
  /** The subtask that worked on it last. */
  subtaskId?: number;
  /** The source of the check that it was last given, and the screen on which it broke. */
  check?: string;
  brokeOn?: string;
}

/**
 * What `each` has done for one piece of work, through all the attempts and patches of it. An item is known by its key
 * and by its content, so that a rewritten script which changes one of the two still finds it.
 */
export class Journal {
  private readonly byName = new Map<string, Item>();
  private seen = new Map<string, number>();

  get items(): Item[] {
    return [...new Set(this.byName.values())].filter(({ status }) => status !== 'new');
  }

  beginScript(): void {
    this.seen = new Map();
  }

  /** The nth time that one script comes to a name is the nth item of that name: twins, and second passes, are work too. */
  itemFor(key: unknown, content: unknown): Item {
    const text = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
    if (key === null || key === undefined)
      throw new Failure('script', 'bad-arguments', 'An item of each() has no key.', 'Check the key function.');
    const names = [`key ${text(key)}`, `content ${text(content)}`].map((name) => {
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

  /** Once a subtask is verified, another that comes to the items that it worked on has other work to do on them. */
  close(subtaskId: number): void {
    for (const [name, item] of this.byName)
      if (item.subtaskId === subtaskId && item.status === 'passed') this.byName.delete(name);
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
