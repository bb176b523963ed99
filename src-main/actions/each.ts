import { Failure } from '../../src-shared/failure';
import { digestOf, type Item, type Journal } from './journal';
import type { Overseer } from './overseer';

type Todo = 'skip' | 'check' | 'run';

function cannotTell(subject: string, why: string): Failure {
  return new Failure(
    'script',
    'unknown-item',
    `${subject} broke after input was sent, so it may or may not have been stored, and ${why}.`,
    'Go to where the application lists what it has stored, and give each() a check that looks there. If there is no such place, settle this item outside each(), asking the user if need be, and leave it out of the list.',
  );
}

/** The host's half of `each`, for one script. The other half is in the sandbox's prelude. */
export class Each {
  skipped = 0;
  private readonly tickets: { item: Item; body?: string; check?: string; inputsBefore: number }[] = [];
  /** The items whose bodies are running, outermost first. */
  private running: Item[] = [];

  constructor(
    readonly journal: Journal,
    private readonly subtaskId: number,
    private readonly overseer: Overseer,
    private readonly inputs: () => number,
    private readonly screen: () => Promise<string>,
  ) {
    journal.rewind(0);
  }

  async next(
    key: unknown,
    content: unknown,
    source: { body: string; check?: string },
  ): Promise<{ ticket: number; label: string; todo: Todo; isUnknown: boolean }> {
    const [body, check] = [digestOf(source.body), source.check && digestOf(source.check)];
    const item = this.journal.itemFor(key, content, this.running);
    const label = JSON.stringify(item.label);
    const isUnknown = item.status === 'unknown';
    if (isUnknown && check === undefined) throw cannotTell(`Item ${label}`, 'there is no check to tell');
    if (isUnknown && check === item.check && item.brokeOn === (await this.screen()))
      throw cannotTell(`Item ${label}`, 'the same check on the same screen cannot tell');
    const mayBeOtherWork = item.isClosed === true && (check === undefined ? body !== item.body : check !== item.check);
    if (mayBeOtherWork && check === undefined) {
      throw new Failure(
        'script',
        'unknown-item',
        `An earlier subtask has already worked on item ${label}, and there is no check to tell whether this would repeat that.`,
        'Give each() a check.',
      );
    }
    const todo = isUnknown || mayBeOtherWork ? 'check' : item.status === 'passed' ? 'skip' : 'run';
    if (todo === 'skip') this.skipped++;
    item.subtaskId = this.subtaskId;
    const ticket = this.tickets.push({ item, body, check, inputsBefore: this.inputs() }) - 1;
    return { ticket, label, todo, isUnknown };
  }

  /** For a check that finds neither an unknown item nor one that is known to be there. */
  refuseBlindCheck(): never {
    throw cannotTell('It', 'the check cannot tell from here, as it does not find the item before it either');
  }

  async started(ticket: number): Promise<void> {
    await this.mark(ticket, 'started');
  }

  async passed(ticket: number, alreadyHeld: boolean): Promise<void> {
    await this.mark(ticket, 'passed', { alreadyHeld });
  }

  async broke(ticket: number): Promise<void> {
    await this.abandon(ticket, await this.screen());
  }

  /** For a script that was ended in the middle of an item. The screen had no part in that, so its check may yet tell. */
  async close(): Promise<void> {
    for (const [ticket, { item }] of this.tickets.entries()) if (item.status === 'started') await this.abandon(ticket);
  }

  private async abandon(ticket: number, brokeOn?: string): Promise<void> {
    await this.mark(ticket, this.tickets[ticket]?.inputsBefore === this.inputs() ? 'failed' : 'unknown', { brokeOn });
  }

  private async mark(ticket: number, status: Exclude<Item['status'], 'new'>, more: Partial<Item> = {}): Promise<void> {
    const { item, body, check } = this.tickets[ticket] ?? {};
    if (!item) return;
    Object.assign(item, { status, body, check, isClosed: false, ...more });
    this.running = [...this.running, item].filter((one) => one.status === 'started');
    await this.overseer.item(item.label, status);
  }
}
