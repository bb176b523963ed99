import { setupFailure } from '../../src-shared/failure';
import type { EvaluationFlags } from '../ports/evaluation';
import type { Task } from './task';

const MAX_NAMED = 30;

/** A task must match every list that is given, by any of its entries. */
type Picks = Pick<EvaluationFlags, 'task' | 'group' | 'tag'>;
export type Shard = NonNullable<EvaluationFlags['shard']>;

const NAMES: Record<keyof Picks, (task: Task) => readonly string[]> = {
  task: ({ id }) => [id],
  group: ({ group }) => [group],
  tag: ({ tags }) => tags,
};

export function pick(tasks: readonly Task[], picks: Picks): Task[] {
  const ids = new Set<string>();
  const twin = tasks.find(({ id }) => ids.size === ids.add(id).size);
  if (twin)
    throw setupFailure('twin-tasks', `Two tasks have the id ${JSON.stringify(twin.id)}.`, 'Remove one of them.');
  let picked = [...tasks];
  for (const kind of ['task', 'group', 'tag'] as const) {
    const wanted = picks[kind];
    if (!wanted) continue;
    const known = [...new Set(tasks.flatMap(NAMES[kind]))];
    const unknown = wanted.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      const choices =
        known.length > 0 && known.length <= MAX_NAMED ? `Give one of ${known.join(', ')}.` : 'See --list.';
      throw setupFailure('unknown-pick', `There is no ${kind} ${JSON.stringify(unknown)}.`, choices);
    }
    picked = picked.filter((task) => NAMES[kind](task).some((name) => wanted.includes(name)));
  }
  if (picked.length === 0) throw setupFailure('no-tasks', 'No task fits what was picked.', 'See --list.');
  return picked;
}

/** By the order of ids, which is the same on every machine. */
export function shardOf(tasks: readonly Task[], { index, of }: Shard = { index: 1, of: 1 }): Task[] {
  const ids = tasks.map(({ id }) => id).sort();
  return tasks.filter(({ id }) => ids.indexOf(id) % of === index - 1);
}
