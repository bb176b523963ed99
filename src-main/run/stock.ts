import { mayLeaveChange } from '../../src-shared/action';
import { type EventOf, isSuccess, type Outcome } from '../../src-shared/events';
import type { EntryOf } from '../../src-shared/ledger';
import type { RunContext } from './context';
import { abridged } from './history';
import { GiveUp } from './interruptions';
import type { Ending } from './program';

type Lists = Pick<EventOf<'run.ended'>, 'done' | 'uncertain' | 'remaining'>;

/** How far a run has come. `showsWork`: something that is done is more than getting to where the work is. */
export interface Stock extends Lists {
  showsWork: boolean;
}

/** The person's choice or a breakage says more than how far the run had come. */
const TELLING = new Set<Outcome>(['stopped', 'declined', 'error']);

/** A judgement of the whole outweighs the checks of the subtasks that it was about, which may have been loose. */
export function stockOf({ tasks, history: { ledger } }: RunContext, cause: unknown): Stock {
  const succeeded = cause === undefined;
  const rejection = succeeded ? undefined : ledger.of('rejection').at(-1);
  const isRejected = (id: number): boolean => rejection?.subtaskIds.includes(id) === true;
  const worked = new Set(ledger.of('input').flatMap((input) => (isWork(input) ? input.subtaskId : [])));
  const { done = [], notDone = [] } = rejection ?? {};
  const isRepaired = [...worked].some((id) => !isRejected(id));
  const stock: Stock = {
    done: [...done],
    uncertain: isRepaired ? [...notDone] : [],
    remaining: isRepaired ? [] : [...notDone],
    showsWork: done.length > 0,
  };
  const rest = tasks.all.filter(({ id }) => !isRejected(id));
  if (done.length === 0)
    stock.uncertain.unshift(...tasks.all.filter(({ id }) => isRejected(id)).map(({ goal }) => goal));
  for (const { id, goal, status } of rest) {
    const { status: outcome, inputs, items } = tasks.unitOf(id);
    if (status === 'done' && (succeeded || outcome === 'passed')) {
      stock.done.push(goal);
      stock.showsWork ||= worked.has(id);
    } else if (status === 'done') stock.uncertain.push(goal);
    else if (inputs > 0 || items.summary() !== '') {
      // Subtasks share items, and each is told once.
      const own = items.open.filter(({ subtaskId }) => subtaskId === id || !rest.some((one) => one.id === subtaskId));
      const passed = id === tasks.current?.id ? own.filter((item) => item.status === 'passed') : [];
      const labels = passed.map(({ label }) => label);
      if (passed.length > 0) stock.done.push(`${goal}: ${abridged(labels, 9).join(', ')}`);
      stock.showsWork ||= passed.length > 0;
      stock.uncertain.push([goal, items.summary()].filter(Boolean).join(': '));
    } else if (notDone.length === 0 || id !== rest[0]?.id) stock.remaining.push(goal);
  }
  if (cause instanceof GiveUp && cause.onlyPrepared) stock.showsWork = false;
  return stock;
}

/** Calls the run partly done, where that is the honest word for one that ended so. */
export function withPartlyDone(ending: Ending, stock: Stock): Ending {
  const { outcome } = ending;
  if (isSuccess(outcome) || TELLING.has(outcome) || !stock.showsWork) return ending;
  // One that ran to its end, and of which nobody could tell, may be wholly done.
  const isShort = stock.remaining.length + (outcome === 'unverified' ? 0 : stock.uncertain.length) > 0;
  return isShort ? { ...ending, outcome: 'partly-done' } : ending;
}

function isWork({ deed: { verb } }: EntryOf<'input'>): boolean {
  return mayLeaveChange({ verb }) && verb !== 'open';
}
