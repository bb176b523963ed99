import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { version } from '../../package.json';
import { Failure } from '../../src-shared/failure';
import { readEnvironment, type Variables } from '../base/environment';
import { startPrivateDesktop } from '../devices/virtual/private-desktop';
import { androidWorldBenchmark } from './androidworld';
import { createBaseline } from './baseline';
import { gaiaBenchmark } from './gaia';
import { osworldBenchmark } from './osworld';
import type { Switches, TaskResult } from './results';
import { type Progress, runEvaluation } from './runner';
import { pick, type Picks, type Shard, shardOf } from './selection';
import { ownSuite } from './suite';
import type { Benchmark, Task } from './task';
import type { Facilities } from './trial';
import { workbenchOn } from './workbench';
import { createPainter } from '../screen/painter';
import { createAssistant } from '../index';
import { ModelChoice } from '../models/choice';
import type { Assistant } from '../ports/assistant';
import { ResultsFolder } from './results-folder';

export { closingLines, taskLine } from './lines';
export type { Results, TaskResult } from './results';
export type { Progress } from './runner';
export { summarise } from './summary';
export { ResultsFolder };

const SCREEN = { width: 1920, height: 1080 };

interface Source {
  /** What its source is, where it needs one. */
  needs?: string;
  open(source: string, device?: string): Benchmark;
}

const BENCHMARKS = new Map<string, Source>([
  ['suite', { open: ownSuite }],
  ['osworld', { needs: "the folder of OSWorld's task files", open: osworldBenchmark }],
  ['androidworld', { needs: "the address of AndroidWorld's server", open: androidWorldBenchmark }],
  ['gaia', { needs: "GAIA's metadata.jsonl, or its folder", open: gaiaBenchmark }],
]);

export interface EvaluationOrder extends Picks, Pick<Switches, 'benchmark' | 'agent' | 'without' | 'protocol'> {
  source?: string;
  /** The benchmark's own phone. */
  device?: string;
  shard?: Shard;
  maxSteps?: number;
  maxCost?: number;
}

/** Where the results go, and those to show beside them. */
export interface Destination {
  folder: ResultsFolder;
  compared?: ResultsFolder;
}

function benchmarkOf({ benchmark: name, source, device }: EvaluationOrder): Benchmark {
  const refusal = (message: string, remedy: string): Failure => new Failure('setup', 'bad-benchmark', message, remedy);
  const known = BENCHMARKS.get(name);
  if (!known)
    throw refusal(
      `There is no benchmark ${JSON.stringify(name)}.`,
      `Give one of ${[...BENCHMARKS.keys()].join(', ')}.`,
    );
  if (known.needs && !source) throw refusal(`${name} needs a source.`, `After its name, give ${known.needs}.`);
  if (!known.needs && source) throw refusal(`${name} takes no source.`, 'Pick tasks with --task, --group or --tag.');
  if (device !== undefined && !(name === 'androidworld' && /^android(:|$)/.test(device)))
    throw refusal(
      `${name} cannot be run on ${JSON.stringify(device)}, as an evaluation approves every step.`,
      'Leave --device out. It only picks the emulator of androidworld.',
    );
  return known.open(source ?? '', device);
}

export async function listTasks(order: EvaluationOrder): Promise<Task[]> {
  return shardOf(pick(await benchmarkOf(order).tasks(), order), order.shard);
}

/** Runs what has no result yet, with the user's model settings and key. Gives the results of the shard's tasks. */
export async function evaluate(
  user: Assistant,
  env: Variables,
  order: EvaluationOrder,
  { folder, compared }: Destination,
  signal: AbortSignal,
  tell: (progress: Progress) => void,
): Promise<TaskResult[]> {
  const { agent, protocol, maxSteps, source, shard } = order;
  const without = [...new Set(order.without)].sort();
  if (agent === 'baseline' && without.length > 0)
    throw new Failure('setup', 'bad-order', 'The baseline has no marks, labels or patches.', 'Leave --without out.');
  const benchmark = benchmarkOf(order);
  const all = await benchmark.tasks();
  const tasks = pick(all, order);
  await compared?.read();

  const choice = new ModelChoice(readEnvironment(env), user);
  const settings = await choice.settings();
  const { maxAttempts, blockedApps, pictures } = settings;
  const { model, overrides, fetch } = await choice.pinned();
  if (model.textOnly && (agent === 'baseline' || without.includes('labels'))) {
    const message = 'With text only, the baseline and --without labels would see nothing.';
    throw new Failure('setup', 'bad-order', message, 'Use a model that sees, with OSCAR_PICTURES=all.');
  }

  const ids = JSON.stringify(all.map(({ id }) => id).sort());
  const switches: Switches = {
    benchmark: order.benchmark,
    data: source && createHash('sha256').update(ids).digest('hex').slice(0, 12),
    agent,
    without,
    protocol,
    model: model.id,
    pictures: pictures === 'all' ? undefined : pictures,
    maxSteps,
    settings: { maxSteps: settings.maxSteps, maxCost: order.maxCost ?? settings.maxCost, maxAttempts },
    oscar: version,
  };
  const facilities: Facilities = {
    desktop: () => throwAwayDesktop(env),
    report: ({ id }, events) => folder.reportRun(id, events),
    async contender({ id }, workbench) {
      // Its home is new, so it has none of the user's secrets, routines or history.
      const own = workbench?.env ?? env;
      const environment = { ...readEnvironment(own), overrides, dataFolder: folder.homeOf(id) };
      const assistant = createAssistant(own, 'person', fetch, environment);
      await assistant.settings.update({ maxAttempts, blockedApps });
      if (agent === 'oscar') return assistant;
      return createBaseline(assistant, model, createPainter());
    },
  };
  const ledger = { change: folder.change.bind(folder), publish: () => folder.publish(benchmark, compared) };
  return runEvaluation({ switches, tasks, shard }, facilities, ledger, signal, tell);
}

/** Runs nothing: takes in the results of `others`, and writes the report anew. Gives the tasks that were finished twice. */
export async function gather({ folder, compared }: Destination, others: readonly ResultsFolder[]): Promise<string[]> {
  await compared?.read();
  const twice = await folder.absorb(others);
  const { switches } = await folder.read();
  await folder.publish(BENCHMARKS.get(switches.benchmark)?.open('') ?? {}, compared);
  return twice;
}

/** Of the user's environment it gets only the PATH. */
async function throwAwayDesktop({ PATH }: Variables): ReturnType<Facilities['desktop']> {
  const home = await realpath(await mkdtemp(path.join(tmpdir(), 'oscar-')));
  const remove = (): Promise<void> => rm(home, { recursive: true, force: true, maxRetries: 5 });
  try {
    const TMPDIR = path.join(home, '.tmp');
    await mkdir(TMPDIR);
    const desktop = await startPrivateDesktop({ home, env: { PATH, TMPDIR, LANG: 'C.UTF-8' }, screen: SCREEN });
    return { ...workbenchOn(desktop.env, home), stop: () => desktop.stop().then(remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}
