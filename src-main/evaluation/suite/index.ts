import type { Benchmark } from '../task';
import { tasksOf } from './half';
import { HELD_OUT } from './held-out/index';
import { TUNE } from './tune/index';

/** Everyday jobs on real applications. The agent is tuned on the half tagged `tune`, and scored on `test`. */
export function ownSuite(): Benchmark {
  return { tasks: () => Promise.resolve([...tasksOf(TUNE, 'tune'), ...tasksOf(HELD_OUT, 'test')]) };
}
