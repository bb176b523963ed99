import type { Benchmark, Half, Task } from '../task';
import { HELD_OUT } from './held-out/index';
import { TUNE } from './tune/index';

/** Everyday jobs on real applications. The agent is tuned on the half tagged `tune`, and scored on `test`. */
export function ownSuite(): Benchmark {
  return { tasks: () => Promise.resolve([...tasksOf(TUNE, 'tune'), ...tasksOf(HELD_OUT, 'test')]) };
}

function tasksOf(half: Half, tag: string): Task[] {
  return Object.entries(half).flatMap(([group, tasks]) =>
    Object.entries(tasks).map(([id, setUp]) => ({ id, group, tags: [tag], setUp })),
  );
}
