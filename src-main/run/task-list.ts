import { type Failure, scriptFailure } from '../../src-shared/failure';
import type { CheckResult, PlanEdit, Subtask } from '../../src-shared/plan';
import type { Unit } from '../ports/journal';
import type { Watch } from '../script/checks/watch';
import type { SavedTasks } from './checkpoint';
import type { Journal } from './journal';
import { Items } from './journal/items';

export type Draft = Omit<Subtask, 'id' | 'status' | 'attempts'>;

/** A subtask in the journal, with what its check needs to remember. */
export interface SubtaskUnit extends Unit {
  /** Shared by all the subtasks that a failing one was patched into. */
  items: Items;
  /** Taken before the first attempt, for as long as the `before` script stays the same. `gap`: why it saw too little. */
  baseline?: { script?: string; value?: unknown; gap?: string };
  /** The check that was looked at before the work, empty for none, and what has been seen of it since. */
  watched?: string;
  watch?: Watch;
  /** That check, unless it has been seen not to hold. */
  heldBefore?: string;
  /** The texts of which the checks of its items matched only a part. */
  wholeTexts?: string[];
  inputs: number;
  /** Once it is finished: its check's result, and what had become of its items. */
  result?: CheckResult;
  itemSummary?: string;
}

/** A new version of the unfinished part of the plan, not yet in force. */
export interface Revision {
  unfinished: Subtask[];
  /** Those whose code is to run as it is. */
  ready: number[];
  /** Its new subtasks split the current one, and share its items. Otherwise they may redo any earlier work. */
  isPatch?: boolean;
  /** The finished subtasks go too. Only the ablation that re-plans the whole task does that. */
  startsOver?: boolean;
}

export function badPlan(message: string, remedy: string): Failure {
  return scriptFailure('bad-plan', message, remedy);
}

/** The plan. No revision can touch a finished subtask, because a revision holds only unfinished ones. */
export class TaskList {
  /** The planner holds the work finished, so the remaining subtasks are checked without running them. */
  isHeldFinished = false;
  private readonly finished: Subtask[] = [];
  private unfinished: Subtask[] = [];
  private lastId = 0;
  private readonly ready = new Set<number>();
  private readonly units = new Map<number, SubtaskUnit>();

  constructor(
    private readonly journal: Journal,
    private readonly onChange: (subtasks: Subtask[]) => void,
  ) {}

  get all(): Subtask[] {
    return this.preview(this.unfinished);
  }

  get current(): Subtask | undefined {
    return this.unfinished[0];
  }

  get saved(): SavedTasks {
    const lists = [...new Set([...this.units.values()].map(({ items }) => items))];
    const progress = [...this.units].map(([id, unit]) => {
      const { baseline, watched, heldBefore, wholeTexts, inputs, result, itemSummary: items } = unit;
      const journal = lists.indexOf(unit.items);
      return { id, journal, baseline, watched, heldBefore, wholeTexts, inputs, result, items };
    });
    return { subtasks: this.all, lastId: this.lastId, journals: Items.save(lists), progress };
  }

  /** Each subtask has all its attempts again, and no code is ready until the planner has seen the screen. */
  restore({ subtasks, lastId, journals, progress }: SavedTasks): void {
    const lists = Items.restore(this.journal, journals);
    for (const { id, journal, items: itemSummary, ...rest } of progress) {
      const unit = Object.assign(this.unitOf(id, lists[journal]), rest, { itemSummary, hasChanged: rest.inputs > 0 });
      this.journal.mark(unit, rest.result ? statusAfter(rest.result) : unit.hasChanged ? 'unknown' : 'pending');
    }
    this.lastId = lastId;
    this.finished.push(...subtasks.filter(({ status }) => status === 'done'));
    this.unfinished = subtasks.filter(({ status }) => status !== 'done').map((one) => ({ ...one, attempts: 0 }));
    if (subtasks.length > 0) this.onChange(this.all);
  }

  preview(unfinished: readonly Subtask[]): Subtask[] {
    return [
      ...this.finished,
      ...unfinished.map((subtask, index): Subtask => ({ ...subtask, status: index === 0 ? 'active' : 'pending' })),
    ];
  }

  isReady(subtask: Subtask): boolean {
    return this.ready.has(subtask.id);
  }

  isLast({ id }: Subtask): boolean {
    return this.unfinished.at(-1)?.id === id;
  }

  /** `items` are for a subtask that is new. */
  unitOf(id: number, items?: Items): SubtaskUnit {
    const known = this.units.get(id);
    if (known) return known;
    const unit: SubtaskUnit = {
      kind: 'subtask',
      label: String(id),
      status: 'pending',
      inputs: 0,
      items: items ?? new Items(this.journal),
    };
    this.units.set(id, unit);
    return unit;
  }

  /** In place of everything unfinished. */
  replacing(drafts: readonly Draft[]): Revision {
    const unfinished = drafts.map((draft) => this.created(draft, 0));
    return { unfinished, ready: withCode(unfinished) };
  }

  /** In place of everything. Attempts go on counting, or a failing run would never end. */
  startingOver(drafts: readonly Draft[]): Revision {
    const unfinished = drafts.map((draft) => this.created(draft, this.current?.attempts ?? 0));
    return { unfinished, ready: withCode(unfinished), startsOver: true };
  }

  /** In place of the current subtask only. The parts inherit its attempts, and one of them is still it. */
  patching(drafts: readonly Draft[], drop: readonly number[]): Revision {
    const [current, ...later] = this.unfinished;
    if (!current) throw badPlan('There is no current subtask to patch.', 'Call plan, or finish.');
    for (const id of drop) this.unfinishedById(id);
    const same = drafts.length === 1 ? 0 : drafts.findIndex(({ goal }) => goal === current.goal);
    const parts = drafts.map((draft, index) =>
      index === same
        ? { ...draft, id: current.id, status: current.status, attempts: current.attempts }
        : this.created(draft, current.attempts),
    );
    const kept = later.filter(({ id }) => !drop.includes(id));
    return {
      // The planner may raise a subtask's risk, never lower it.
      unfinished: [
        ...parts.map((part) => ({
          ...part,
          risk: part.risk ?? (part.id === current.id || same < 0 ? current.risk : undefined),
        })),
        ...kept,
      ],
      ready: [...withCode(parts), ...kept.filter((subtask) => this.isReady(subtask)).map(({ id }) => id)],
      isPatch: true,
    };
  }

  /** The same subtasks, some with new code. Naming one without code confirms the code that it has. */
  coding(changes: readonly (Partial<Draft> & { id: number })[]): Revision {
    for (const { id } of changes) this.unfinishedById(id);
    const unfinished = this.unfinished.map((subtask): Subtask => {
      const change = changes.find(({ id }) => id === subtask.id);
      if (!change) return subtask;
      const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
      return { ...subtask, ...(change.code === undefined ? {} : { lookAgain: undefined }), ...given };
    });
    const named = withCode(unfinished.filter(({ id }) => changes.some((change) => change.id === id)));
    return { unfinished, ready: [...this.ready, ...named] };
  }

  /** As the user wants it. A changed goal loses its code and done-when, and all other code awaits confirmation. */
  editing(edit: PlanEdit): Revision {
    const unfinished = edit
      .filter(
        ({ id }, index) =>
          id === undefined ||
          (edit.findIndex((other) => other.id === id) === index && !this.finished.some((done) => done.id === id)),
      )
      .map(({ id, goal }): Subtask => {
        const old = this.unfinished.find((subtask) => subtask.id === id);
        if (old?.goal === goal) return old;
        return old
          ? { id: old.id, goal, doneWhen: '', status: 'pending', attempts: 0 }
          : this.created({ goal, doneWhen: '' }, 0);
      });
    return { unfinished, ready: [] };
  }

  apply({ unfinished, ready, isPatch, startsOver }: Revision): void {
    if (startsOver) this.finished.length = 0;
    const earlier = [...this.units.values()].flatMap(({ items }) => items.begun);
    const redone = earlier.length > 0 ? new Items(this.journal, earlier) : undefined;
    const items = isPatch && this.current ? this.unitOf(this.current.id).items : redone;
    for (const { id } of unfinished) this.unitOf(id, items);
    this.unfinished = unfinished;
    this.ready.clear();
    for (const id of ready) this.ready.add(id);
    this.onChange(this.all);
  }

  /** For the next row of a job, whose subtasks get the same ids, so that what was approved for one still holds. */
  clear(): void {
    this.finished.length = this.lastId = 0;
    this.unfinished = [];
    this.ready.clear();
    this.units.clear();
  }

  /** Code runs once. To run again it has to be written, or confirmed, again. */
  start({ id }: Subtask): SubtaskUnit {
    const unit = this.unitOf(id);
    this.ready.delete(id);
    this.journal.mark(unit, 'started');
    return unit;
  }

  unconfirmAll(): void {
    this.ready.clear();
  }

  setAttempts(attempts: number): void {
    this.unfinished = this.unfinished.map((subtask, index) => (index === 0 ? { ...subtask, attempts } : subtask));
    this.onChange(this.all);
  }

  finishCurrent(result: CheckResult): void {
    const [current, ...later] = this.unfinished;
    if (!current) return;
    const unit = this.unitOf(current.id);
    // Passing the same check again, or one that always held, is no progress for the parts that remain.
    const isProgress =
      result.status === 'passed' &&
      unit.heldBefore === undefined &&
      !this.finished.some(({ check }) => check === current.check);
    unit.result = result;
    unit.itemSummary = unit.items.summary();
    unit.items.close(current.id);
    this.journal.mark(unit, statusAfter(result));
    this.finished.push({ ...current, status: 'done' });
    this.unfinished = isProgress ? later.map((subtask) => ({ ...subtask, attempts: 0 })) : later;
    this.onChange(this.all);
  }

  /** For a repair, after the whole was found not to be done. */
  append(draft: Draft): Subtask {
    const subtask = this.created(draft, 0);
    for (const { items } of this.units.values()) items.doubt();
    this.apply({ unfinished: [...this.unfinished, subtask], ready: [...this.ready] });
    return subtask;
  }

  private created(draft: Draft, attempts: number): Subtask {
    return { ...draft, id: ++this.lastId, status: 'pending', attempts };
  }

  private unfinishedById(id: number): void {
    if (this.unfinished.some((subtask) => subtask.id === id)) return;
    const open = this.unfinished.map((subtask) => subtask.id).join(', ');
    const what = this.finished.some((subtask) => subtask.id === id)
      ? `Subtask ${id} is finished and cannot be changed.`
      : `There is no subtask ${id}.`;
    throw badPlan(what, open ? `The unfinished ones are ${open}.` : 'Call plan.');
  }
}

function statusAfter({ status }: CheckResult): 'passed' | 'entered' {
  return status === 'passed' ? status : 'entered';
}

function withCode(subtasks: readonly Subtask[]): number[] {
  return subtasks.filter(({ code }) => code !== undefined).map(({ id }) => id);
}
