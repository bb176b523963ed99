import { causeOf, isSuccess, type Outcome, stateSchema } from '../../src-shared/events';
import { spentOn, together } from './measures';
import { isScored, isSolved, type Measures, type Scored, type Spending, type TaskResult } from './results';

const FAILURE_CLASSES = ['FC', 'RSL', 'IA', 'other'] as const;
export type FailureClass = (typeof FAILURE_CLASSES)[number];

const CLASS_OF: Partial<Record<Outcome, FailureClass>> = {
  'steps-spent': 'RSL',
  'attempts-spent': 'RSL',
  'budget-spent': 'RSL',
  looping: 'RSL',
  'bad-model-output': 'IA',
  'script-failed': 'IA',
};

/** Figures over scored tasks. One with nothing to divide by is null. */
export interface Figures extends Spending {
  scored: number;
  solved: number;
  solvedShare: number | null;
  meanScore: number | null;
  medianCalls: number | null;
  steps: number;
  replans: number;
  repeats: number;
  blockedRepeats: number;
  redundancy: number | null;
  replansPerSuccess: number | null;
  stepsPerReplan: number | null;
}

export interface Summary extends Figures {
  answered: number;
  notSetUp: number;
  errors: number;
  pending: number;
  byGroup: (Figures & { group: string })[];
  failures: (Pick<Figures, 'replans' | 'repeats' | 'redundancy'> & { class: FailureClass; tasks: number })[];
  byState: Measures['byState'];
  permit: Spending;
}

export function failureClassOf(task: Scored): FailureClass | undefined {
  if (isSolved(task)) return undefined;
  return isSuccess(task.ending.outcome) ? 'FC' : (CLASS_OF[causeOf(task.ending)] ?? 'other');
}

export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return ratio(sum(middle), middle.length);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function figuresOf(tasks: readonly Scored[]): Figures {
  const total = (name: Exclude<keyof Measures, 'byState' | 'permit'>, of = tasks): number =>
    sum(of.map(({ measures }) => measures[name]));
  const solved = tasks.filter(isSolved);
  const spendings = tasks.map(({ measures }) => spentOn(measures));
  return {
    scored: tasks.length,
    solved: solved.length,
    solvedShare: ratio(solved.length, tasks.length),
    meanScore: ratio(sum(tasks.map(({ score }) => score.value)), tasks.length),
    ...together(spendings),
    medianCalls: median(spendings.map(({ calls }) => calls)),
    steps: total('steps'),
    replans: total('replans'),
    repeats: total('repeats'),
    blockedRepeats: total('blockedRepeats'),
    redundancy: ratio(total('repeats'), total('replans')),
    replansPerSuccess: ratio(total('replans', solved), solved.length),
    stepsPerReplan: ratio(total('stepsAfterReplans'), total('replans') - total('blockedRepeats')),
  };
}

export function summarise(all: readonly TaskResult[]): Summary {
  const tasks = all.filter(isScored);
  const having = (wanted: TaskResult['status']): number => all.filter(({ status }) => status === wanted).length;
  const groups = [...new Set(tasks.map(({ group }) => group))].sort();
  return {
    ...figuresOf(tasks),
    answered: having('answered'),
    notSetUp: having('not-set-up'),
    errors: having('error'),
    pending: having('pending'),
    byGroup: groups.map((group) => ({ group, ...figuresOf(tasks.filter((task) => task.group === group)) })),
    failures: FAILURE_CLASSES.map((name) => {
      const { scored, replans, repeats, redundancy } = figuresOf(tasks.filter((task) => failureClassOf(task) === name));
      return { class: name, tasks: scored, replans, repeats, redundancy };
    }),
    byState: Object.fromEntries(
      stateSchema.options.map((state) => [state, together(tasks.map(({ measures }) => measures.byState[state] ?? {}))]),
    ),
    permit: together(tasks.map(({ measures }) => measures.permit ?? {})),
  };
}

/** Two results over the tasks that both have scored, as nothing else can be compared. */
export function common(ours: readonly TaskResult[], theirs: readonly TaskResult[]): [Scored, Scored][] {
  const others = new Map(theirs.filter(isScored).map((task) => [task.id, task]));
  return ours.filter(isScored).flatMap((task): [Scored, Scored][] => {
    const other = others.get(task.id);
    return other ? [[task, other]] : [];
  });
}
