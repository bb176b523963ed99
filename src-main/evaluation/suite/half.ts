import type { Task } from '../task';

/** Half of the suite: by group, then by id, how each task is set up. */
export type Half = Record<'easy' | 'hard', Record<string, Task['setUp']>>;

export function tasksOf(half: Half, tag: string): Task[] {
  return Object.entries(half).flatMap(([group, tasks]) =>
    Object.entries(tasks).map(([id, setUp]) => ({ id, group, tags: [tag], setUp })),
  );
}
