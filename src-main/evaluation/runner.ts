import type { RunEvent } from '../../src-shared/events';
import { Failure } from '../../src-shared/failure';
import { isFinished, joined, type Results, type Switches, type TaskResult } from './results';
import { type Shard, shardOf } from './selection';
import type { Task } from './task';
import { type TrialParts, tryTask } from './trial';

/** After this many runs in a row were lost, the rest would be too. */
const MAX_LOST = 3;

/** The results of one folder, which other processes may be adding to. */
interface ResultsStore {
  /** One step, under a lock. Refuses results that have other switches. */
  change(switches: Switches, edit: (tasks: TaskResult[]) => TaskResult[]): Promise<Results>;
  /** Writes the report, and the benchmark's own files, from the results as they are now. */
  publish(): Promise<void>;
}

export type EvaluationEvent =
  | { type: 'evaluation.started'; tasks: number; alreadyFinished: number }
  | { type: 'task.started'; id: string; number: number; of: number }
  | { type: 'task.event'; id: string; event: RunEvent }
  | { type: 'task.ended'; result: TaskResult }
  | { type: 'warning'; text: string };

interface Agenda {
  switches: Switches;
  /** Of all shards, so that a result shows which are still missing. */
  tasks: readonly Task[];
  shard?: Shard;
}

/** Tries each task of the shard that has no score yet. Gives the results of the shard's tasks. */
export async function runEvaluation(
  { switches, tasks, shard }: Agenda,
  parts: TrialParts,
  store: ResultsStore,
  signal: AbortSignal,
  tell: (event: EvaluationEvent) => void,
): Promise<TaskResult[]> {
  const mine = shardOf(tasks, shard);
  const blank = ({ id, group }: Task): TaskResult => ({ id, group, status: 'pending', starts: 0, reports: [] });
  let results = await store.change(switches, (known) => joined(known, tasks.map(blank)));
  const resultOf = (task: Task): TaskResult => results.tasks.find(({ id }) => id === task.id) ?? blank(task);
  // Those that were lost before come last, so that a few which always are cannot keep the others from running.
  const open = mine
    .filter((task) => !isFinished(resultOf(task)))
    .sort((a, b) => resultOf(a).starts - resultOf(b).starts);
  tell({ type: 'evaluation.started', tasks: mine.length, alreadyFinished: mine.length - open.length });
  await store.publish();

  let lost = 0;
  for (const [index, task] of open.entries()) {
    if (signal.aborted) break;
    const { id, group } = task;
    results = await store.change(switches, (known) =>
      known.map((one) => (one.id === id && !isFinished(one) ? { ...blank(task), starts: one.starts + 1 } : one)),
    );
    if (isFinished(resultOf(task))) continue;
    tell({ type: 'task.started', id, number: index + 1, of: open.length });
    const { verdict, reports, problem } = await tryTask(task, parts, {
      switches,
      signal,
      onEvent: (event) => tell({ type: 'task.event', id, event }),
      warn: (text) => tell({ type: 'warning', text }),
    });
    const result: TaskResult = { id, group, starts: resultOf(task).starts, reports, ...verdict };
    results = await store.change(switches, (known) => joined(known, [result]));
    await store.publish();
    tell({ type: 'task.ended', result });
    if (isFinished(result)) lost = 0;
    if (result.status === 'error' && ++lost === MAX_LOST && index < open.length - 1) {
      throw new Failure(
        problem?.kind ?? 'device',
        'runs-lost',
        `${MAX_LOST} runs in a row were lost, the last because: ${result.reason}`,
        'Mend that, and give the same command to go on.',
      );
    }
  }
  return mine.map(resultOf);
}
