import type { Benchmark } from '../task';
import { tasksOf } from './half';
import { TUNE } from './tune/index';

/** Everyday jobs on real applications. The agent is tuned on the half tagged `tune`, and scored on `test`. */
export function ownSuite(): Benchmark {
  return { tasks: () => Promise.resolve(tasksOf(TUNE, 'tune')) };
}
