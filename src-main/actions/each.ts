import { Failure } from '../../src-shared/failure';
import type { Item, Journal } from './journal';
import type { Overseer } from './overseer';

/** The host's half of `each`, for one script. The other half is in the sandbox's prelude. */
export class Each {
  private readonly tickets: { item: Item; inputsBefore: number }[] = [];

  constructor(
    private readonly journal: Journal,
    private readonly subtaskId: number,
    private readonly overseer: Overseer,
    private readonly inputs: () => number,
    private readonly screen: () => Promise<string>,
  ) {
    journal.beginScript();
  }

  async next(
    key: unknown,
    content: unknown,
    check: string | undefined,
  ): Promise<{ ticket: number; label: string; todo: 'skip' | 'check' | 'run' }> {
    const item = this.journal.itemFor(key, content);
    const label = JSON.stringify(item.label);
    if (
      item.status === 'unknown' &&
      (check === undefined || (check === item.check && item.brokeOn === (await this.screen())))
    ) {
      throw new Failure(
        'script',
        'unknown-item',
        `Item ${label} broke after input was sent, so it may or may not have been stored, and ${check ? 'the same check on the same screen cannot tell' : 'there is no check to tell'}.`,
        'Go to where the application lists what it has stored, and give each() a check that looks there.',
      );
    }
    item.check = check;
    if (item.status !== 'passed') item.subtaskId = this.subtaskId;
    const ticket = this.tickets.push({ item, inputsBefore: this.inputs() }) - 1;
    return { ticket, label, todo: item.status === 'passed' ? 'skip' : item.status === 'unknown' ? 'check' : 'run' };
  }

  async started(ticket: number): Promise<void> {
    await this.mark(ticket, 'started');
  }

  async passed(ticket: number, alreadyHeld: boolean): Promise<void> {
    await this.mark(ticket, 'passed', { alreadyHeld });
  }

  async broke(ticket: number): Promise<void> {
    const brokeOn = await this.screen().catch(() => undefined);
    await this.mark(ticket, this.tickets[ticket]?.inputsBefore === this.inputs() ? 'failed' : 'unknown', { brokeOn });
  }

  /** For a script that was ended in the middle of an item. */
  async close(): Promise<void> {
    for (const [ticket, { item }] of this.tickets.entries()) if (item.status === 'started') await this.broke(ticket);
  }

  private async mark(ticket: number, status: Exclude<Item['status'], 'new'>, more: Partial<Item> = {}): Promise<void> {
    const item = this.tickets[ticket]?.item;
    if (!item) return;
    Object.assign(item, { status, ...more });
    await this.overseer.item(item.label, status);
  }
}
