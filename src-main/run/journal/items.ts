import { isDone, type Status } from '../../ports/journal';
import type { Item, ItemJournal } from '../../script/items/journal';
import type { Work } from '../../script/items/work';
import type { Journal } from '.';
import type { SavedItems } from './saved';

const MAX_LISTED = 20;

/** The journal's items that one subtask may be doing again, through all its attempts and patches. */
export class Items implements ItemJournal {
  private readonly all = new Set<Item>();
  private readonly byData = new Map<string, Set<Item>>();

  constructor(
    private readonly journal: Journal,
    items: Iterable<Item> = [],
  ) {
    for (const item of items) this.mark(item, item.status);
  }

  /** Lists share items, and items their work, so each is saved once and named by its place. */
  static save(lists: readonly Items[]): SavedItems {
    const [items, works] = [new Map<Item, number>(), new Map<Work, number>()];
    const placeOf = <T>(places: Map<T, number>, one: T): number =>
      places.get(one) ?? places.set(one, places.size).size - 1;
    return {
      version: 2,
      lists: lists.map(({ begun }) => begun.map((item) => placeOf(items, item))),
      units: [...items.keys()].map(({ label, data, status, check, alreadyHeld, subtaskId, isClosed, work }) => {
        return { label, data, status, check, alreadyHeld, subtaskId, isClosed, work: placeOf(works, work) };
      }),
      works: [...works.keys()],
    };
  }

  /** An item that was under way has sent input, or was about to. */
  static restore(journal: Journal, saved: SavedItems): Items[] {
    const works = saved.works.map((work) => ({ ...work }));
    const items = saved.units.map(({ work, status, ...item }): Item[] =>
      works[work]
        ? [{ ...item, kind: 'item', work: works[work], status: status === 'started' ? 'unknown' : status }]
        : [],
    );
    const lists = saved.lists.map((places) => places.flatMap((place) => items[place] ?? []));
    return lists.map((list) => new Items(journal, list));
  }

  get begun(): Item[] {
    return [...this.all].filter(({ status }) => status !== 'pending');
  }

  /** Those that no finished subtask has dealt with. */
  get open(): Item[] {
    return this.begun.filter(({ isClosed }) => !isClosed);
  }

  mark(item: Item, status: Status): void {
    this.journal.mark(item, status);
    this.all.add(item);
    for (const name of item.data) this.byData.set(name, (this.byData.get(name) ?? new Set()).add(item));
  }

  on(data: readonly string[]): Item[] {
    const items = new Set(data.flatMap((name) => [...(this.byData.get(name) ?? [])]));
    return [...items].filter(({ status }) => status !== 'pending');
  }

  handOver(from: Work, to: Work): void {
    for (const item of this.all) if (item.work === from) item.work = to;
  }

  /** The loops that reached their end have done their work, so one that differs from them has other work to do. */
  settle(): void {
    for (const { work } of this.all) if (work.state === 'ended') work.state = 'settled';
  }

  /** The result was found wanting, so a loop that differs may be another try at the same work. */
  doubt(): void {
    for (const { work } of this.all) if (work.state === 'settled') work.state = 'ended';
  }

  close(subtaskId: number): void {
    for (const item of this.open.filter((one) => one.subtaskId === subtaskId && isDone(one))) {
      item.isClosed = true;
      if (item.work.state === 'ended') item.work.state = 'settled';
    }
  }

  summary(): string {
    const labels = (status: Status): string[] =>
      this.open.filter((item) => item.status === status).map(({ label }) => JSON.stringify(label));
    const [passed, entered] = [labels('passed'), labels('entered')];
    const [unknown, failed] = [labels('unknown'), labels('failed')];
    const needless = this.open.filter(({ status, alreadyHeld }) => status === 'passed' && alreadyHeld).length;
    return [
      passed.length > 0 && `${passed.length} item(s) passed, up to ${passed.at(-1)}.`,
      needless > 0 && `${needless} of them needed no input.`,
      entered.length > 0 && `${entered.length} item(s) were entered and not checked, up to ${entered.at(-1)}.`,
      unknown.length > 0 && `Outcome unknown, as input was sent: ${unknown.slice(0, MAX_LISTED).join(', ')}.`,
      failed.length > 0 && `Failed before any input: ${failed.slice(0, MAX_LISTED).join(', ')}.`,
    ]
      .filter(Boolean)
      .join(' ');
  }
}
