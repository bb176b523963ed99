import { causeOf, isSuccess } from '../../../src-shared/events';
import { hasCode } from '../../../src-shared/failure';
import { ANSWER_LINE, finalAnswer } from '../final-answer';
import type { Benchmark, Ending, Score, Trial, TrialScope } from '../task';
import { type Instance, TaskServer } from './server';

/** No route tells a question from a job, so every goal gets this. */
const FORMAT = `If this asks for information, ${ANSWER_LINE} that holds only the answer, in the form asked for.`;

/** `url` is AndroidWorld's server, and `device` the emulator that it controls, as `--device` takes it. */
export function androidWorldBenchmark(url: string, device = 'android'): Benchmark {
  return {
    tasks: async () =>
      (await new TaskServer(url).instances()).map((instance) => ({
        id: `${instance.task_type}-${instance.task_idx}`,
        group: applicationOf(instance.task_type),
        tags: [instance.task_type, `instance-${instance.task_idx}`],
        setUp: async (scope) => ({ device, ...(await setUp(url, instance, scope)) }),
      })),
  };
}

/** A task's name mostly begins with its application's: MarkorCreateNote, SimpleSmsSend. */
function applicationOf(type: string): string {
  return /^(Simple|Osm|Audio|Sports)?[A-Z][a-z]+/.exec(type)?.[0] ?? type;
}

async function setUp(url: string, instance: Instance, scope: TrialScope): Promise<Trial> {
  const server = new TaskServer(url, scope.signal);
  // It has no signal, so that a stopped trial is torn down too.
  const tidier = new TaskServer(url);
  scope.defer(() => tidier.tearDown(instance));
  await server.initialize(instance).catch(async (error: unknown) => {
    if (!hasCode(error, 'server-error')) throw error;
    // The server refuses a task that an interrupted evaluation left initialised.
    await server.tearDown(instance);
    await server.initialize(instance);
  });
  // A MiniWoB task begins on the page that it has just opened.
  await server.reset(!/^miniwob/i.test(instance.task_type));
  return {
    // Only now: initialising rewrites the dates in some goals.
    instruction: `${await server.goal(instance)}\n\n${FORMAT}`,
    check: (ending) => score(server, instance, ending),
  };
}

async function score(server: TaskServer, instance: Instance, ending: Ending): Promise<Score> {
  const outcome = causeOf(ending);
  if (!isSuccess(outcome) && !['partly-done', 'unverified', 'infeasible'].includes(outcome))
    return { value: 0, detail: 'The run was cut short, which AndroidWorld scores 0 whatever the phone shows.' };
  await server.answer(finalAnswer(ending));
  const value = await server.score(instance);
  return { value, detail: `AndroidWorld's checker gave ${value}.` };
}
