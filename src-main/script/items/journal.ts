import type { SavedJournals, Unit } from './saved-journals';
import type { Work } from './work';

export type { Unit };

const MAX_LISTED = 20;

export function isDone({ status }: Unit): boolean {
  return status === 'passed' || status === 'entered';
}

/**
 * What has become of each unit of work, through all the attempts and patches of a subtask. A unit is known by its work
 * and its data together.
 */
export class Journal {
  private readonly units = new Set<Unit>();
  private readonly byData = new Map<string, Unit[]>();

  constructor(units: Iterable<Unit> = []) {
    for (const unit of units) this.add(unit);
  }

  /** One that knows all that these know. */
  static joined(journals: readonly Journal[]): Journal {
    return new Journal(journals.flatMap(({ units }) => [...units]));
  }

  /** Journals share units, and units their work, so each is saved once and named by its place. */
  static save(journals: readonly Journal[]): SavedJournals {
    const [units, works] = [new Map<Unit, number>(), new Map<Work, number>()];
    const placeOf = <T>(places: Map<T, number>, one: T): number =>
      places.get(one) ?? places.set(one, places.size).size - 1;
    const lists = journals.map(({ begun }) => begun.map((unit) => placeOf(units, unit)));
    return {
      version: 2,
      units: [...units.keys()].map(({ brokeOn: _screen, work, ...unit }) => ({ ...unit, work: placeOf(works, work) })),
      works: [...works.keys()],
      lists,
    };
  }

  /** A unit that was under way has sent input, or was about to. */
  static restore(saved: SavedJournals): Journal[] {
    const works = saved.works.map((work) => ({ ...work }));
    const units = saved.units.map(({ work, status, ...unit }): Unit[] =>
      works[work] ? [{ ...unit, work: works[work], status: status === 'started' ? 'unknown' : status }] : [],
    );
    return saved.lists.map((places) => new Journal(places.flatMap((place) => units[place] ?? [])));
  }

  get isEmpty(): boolean {
    return this.begun.length === 0;
  }

  /** Those that no finished subtask has dealt with. */
  get items(): Unit[] {
    return this.begun.filter(({ isClosed }) => !isClosed);
  }

  /** Also for a unit that is there, once it has more names. */
  add(unit: Unit): void {
    this.units.add(unit);
    for (const name of unit.data) {
      const others = this.byData.get(name) ?? [];
      if (!others.includes(unit)) this.byData.set(name, [...others, unit]);
    }
  }

  /** The units that have been begun on this data, whatever their work, oldest first. */
  on(data: readonly string[]): Unit[] {
    const units = new Set(data.flatMap((name) => this.byData.get(name) ?? []));
    return [...units].filter(({ status }) => status !== 'pending');
  }

  /** For a loop that was rewritten. */
  handOver(from: Work, to: Work): void {
    for (const unit of this.units) if (unit.work === from) unit.work = to;
  }

  /** The loops that reached their end have done their work, so one that differs from them has other work to do. */
  settle(): void {
    for (const { work } of this.units) if (work.state === 'ended') work.state = 'settled';
  }

  /** The result was found wanting, so a loop that differs may be another try at the same work. */
  doubt(): void {
    for (const { work } of this.units) if (work.state === 'settled') work.state = 'ended';
  }

  close(subtaskId: number): void {
    for (const unit of this.items.filter((one) => one.subtaskId === subtaskId && isDone(one))) {
      unit.isClosed = true;
      if (unit.work.state === 'ended') unit.work.state = 'settled';
    }
  }

  summary(): string {
    const labels = (status: Unit['status']): string[] =>
      this.items.filter((unit) => unit.status === status).map(({ label }) => JSON.stringify(label));
    const [passed, entered] = [labels('passed'), labels('entered')];
    const [unknown, failed] = [labels('unknown'), labels('failed')];
    const needless = this.items.filter(({ status, alreadyHeld }) => status === 'passed' && alreadyHeld).length;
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

  private get begun(): Unit[] {
    return [...this.units].filter(({ status }) => status !== 'pending');
  }
}
