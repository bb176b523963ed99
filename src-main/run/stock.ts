import { type EventOf, isSuccess, type Outcome } from '../../src-shared/events';
import type { EntryOf } from '../../src-shared/ledger';
import type { RunContext } from './context';
import { HARMLESS } from './gate';
import { abridged } from './history';

type Lists = Pick<EventOf<'run.ended'>, 'done' | 'uncertain' | 'remaining'>;

/** How far a run has come. `showsWork`: something that is done is more than getting to where the work is. */
export interface Stock extends Lists {
  showsWork: boolean;
}

/** The person's choice or a breakage says more than how far the run had come. */
const TELLING = new Set<Outcome>(['stopped', 'declined', 'error']);

/** A judgement of the whole outweighs the checks of the subtasks that it was about, which may have been loose. */
export function stockOf({ tasks, history: { ledger } }: RunContext, succeeded: boolean): Stock {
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
    const { result, inputs, journal } = tasks.progressOf(id);
    if (status === 'done' && (succeeded || result?.status === 'passed')) {
      stock.done.push(goal);
      stock.showsWork ||= worked.has(id);
    } else if (status === 'done') stock.uncertain.push(goal);
    else if (inputs > 0 || journal.summary() !== '') {
      // Subtasks share a journal, and each item is told once.
      const own = journal.items.filter(
        ({ subtaskId }) => subtaskId === id || !rest.some((one) => one.id === subtaskId),
      );
      const passed = id === tasks.current?.id ? own.filter((item) => item.status === 'passed') : [];
      if (passed.length > 0)
        stock.done.push(
          `${goal}: ${abridged(
            passed.map(({ label }) => label),
            9,
          ).join(', ')}`,
        );
      stock.showsWork ||= passed.length > 0;
      stock.uncertain.push([goal, journal.summary()].filter(Boolean).join(': '));
    } else if (notDone.length === 0 || id !== rest[0]?.id) stock.remaining.push(goal);
  }
  return stock;
}

/** Whether "partly done" is the honest word for a run that ended so. */
export function isPartlyDone({ order, situation }: RunContext, outcome: Outcome, stock: Stock): boolean {
  // Of a lone script nobody knows what it would still have done.
  if (isSuccess(outcome) || TELLING.has(outcome) || !stock.showsWork || order.script || situation.onlyPrepared)
    return false;
  // One that ran to its end, and of which nobody could tell, may be wholly done.
  return stock.remaining.length + (outcome === 'unverified' ? 0 : stock.uncertain.length) > 0;
}

function isWork({ deed: { verb } }: EntryOf<'input'>): boolean {
  return !HARMLESS.has(verb) && verb !== 'open';
}
