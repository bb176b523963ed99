import { causeOf } from '../../../src-shared/events';
import type { Benchmark, Ending, Score, Trial, TrialScope } from '../task';
import { evaluatorFor } from './evaluator';
import { Machine } from './machine';
import { requirePrograms } from './programs';
import { stepsFor } from './steps';
import { readTasks, type TaskSpec } from './task-file';
import { unfit } from './unfit';

/** OSWorld's tasks in `folder`, each on a throw-away desktop instead of its virtual machine. */
export function osworldBenchmark(folder: string): Benchmark {
  return {
    tasks: async () =>
      (await readTasks(folder)).map((task) => ({
        id: task.id,
        group: task.domain,
        // Tasks are commonly known by the first part of their id.
        tags: [task.id.slice(0, 8)],
        setUp: (scope) => setUp(task, scope),
      })),
  };
}

async function setUp(task: TaskSpec, scope: TrialScope): Promise<Trial> {
  const before = stepsFor(task.config);
  const after = stepsFor(task.evaluator.postconfig);
  const evaluator = task.evaluator.func[0] === 'infeasible' ? undefined : evaluatorFor(task.evaluator);

  const machine = await Machine.on(await scope.desktop(), scope.signal);
  const programs = [...before, ...after, evaluator].flatMap((part) => part?.programs ?? []);
  await requirePrograms(machine, [...task.related_apps, ...programs]);
  for (const step of before) await step.run(machine);
  const untouched = await evaluator?.score(machine);
  if (untouched?.value) throw unfit(`On this desktop its checker passes before anything is done: ${untouched.detail}`);

  async function check(ending: Ending): Promise<Score> {
    const gaveUp = causeOf(ending) === 'infeasible';
    if (!evaluator)
      return {
        value: Number(gaveUp),
        detail: `The task cannot be done, and the agent ${gaveUp ? 'said' : 'did not say'} so.`,
      };
    if (gaveUp) return { value: 0, detail: 'The agent said that the task cannot be done, but it can.' };
    await machine.settle();
    for (const step of after) await step.run(machine);
    return evaluator.score(machine);
  }
  return { instruction: machine.localise(task.instruction), check };
}
