import { createHash } from 'node:crypto';
import { version } from '../../package.json';
import { setupFailure } from '../../src-shared/failure';
import type { Settings } from '../../src-shared/settings';
import type { EvaluationFlags, ExitName } from '../ports/evaluation';
import type { Model } from '../ports/model';
import type { Terminal } from '../ports/terminal';
import { benchmarkOf, BENCHMARKS } from './benchmarks';
import { closingLines, taskLine } from './lines';
import type { Switches, TaskResult } from './results';
import { ResultsFolder } from './results-folder';
import { type EvaluationEvent, runEvaluation } from './runner';
import { pick, shardOf } from './selection';
import { summarise } from './summary';
import type { TrialParts } from './trial';

const STYLES = { passed: 'green', failed: 'red', unknown: 'yellow', neutral: 'dim' } as const;

/** The user's model and settings, and the means to try tasks with them. */
type Prepare = (folder: ResultsFolder) => Promise<{ model: Model; settings: Settings; parts: TrialParts }>;

export async function runCommand(flags: EvaluationFlags, terminal: Terminal, prepare: Prepare): Promise<ExitName> {
  if (flags.list) return list(flags, terminal);
  const folder = new ResultsFolder(flags.out ?? defaultFolder(flags));
  const compared = flags.compare === undefined ? undefined : new ResultsFolder(flags.compare);
  const conclude = async (): Promise<void> => {
    const results = await folder.read();
    const files = { results: folder.resultsFile, report: folder.reportFile };
    if (flags.json) terminal.printJson({ type: 'evaluation.ended', ...files, summary: summarise(results.tasks) });
    else for (const line of [...closingLines(results, await compared?.read()), files.report]) terminal.print(line);
  };

  if (flags.report || flags.merge) {
    await compared?.read();
    const twice = await folder.absorb((flags.merge ?? []).map((other) => new ResultsFolder(other)));
    await folder.publish(BENCHMARKS.get((await folder.read()).switches.benchmark)?.open('') ?? {}, compared);
    for (const id of twice) terminal.say(`${id} was run more than once. Its first result here stands.`, 'yellow');
    await conclude();
    return 'success';
  }

  const stopping = new AbortController();
  const stopListening = terminal.onStop(() => stopping.abort());
  try {
    const tell = (event: EvaluationEvent): void => show(event, flags, folder, terminal);
    const results = await runTasks(flags, folder, compared, prepare, stopping.signal, tell);
    await conclude();
    return stopping.signal.aborted ? 'stopped' : exitOf(results);
  } finally {
    stopListening();
  }
}

async function list(flags: EvaluationFlags, terminal: Terminal): Promise<ExitName> {
  const tasks = shardOf(pick(await benchmarkOf(flags).tasks(), flags), flags.shard);
  const width = Math.max(...tasks.map(({ id }) => id.length));
  for (const { id, group, tags } of tasks) {
    if (flags.json) terminal.printJson({ type: 'task', id, group, tags });
    else terminal.print([id.padEnd(width), group, tags.join(',')].join('  '));
  }
  return 'success';
}

/** Runs what has no result yet. Gives the results of the shard's tasks. */
async function runTasks(
  flags: EvaluationFlags,
  folder: ResultsFolder,
  compared: ResultsFolder | undefined,
  prepare: Prepare,
  signal: AbortSignal,
  tell: (event: EvaluationEvent) => void,
): Promise<TaskResult[]> {
  const { agent, without, protocol, maxSteps, source, shard } = flags;
  if (agent === 'baseline' && without.length > 0)
    throw setupFailure('bad-order', 'The baseline has no marks, labels or patches.', 'Leave --without out.');
  const benchmark = benchmarkOf(flags);
  const all = await benchmark.tasks();
  const tasks = pick(all, flags);
  await compared?.read();

  const { model, settings, parts } = await prepare(folder);
  const { maxAttempts, pictures } = settings;
  if (model.textOnly && (agent === 'baseline' || without.includes('labels'))) {
    const message = 'With text only, the baseline and --without labels would see nothing.';
    throw setupFailure('bad-order', message, 'Use a model that sees, with OSCAR_PICTURES=all.');
  }

  const ids = JSON.stringify(all.map(({ id }) => id).sort());
  const switches: Switches = {
    benchmark: flags.benchmark,
    data: source && createHash('sha256').update(ids).digest('hex').slice(0, 12),
    agent,
    without,
    protocol,
    model: model.id,
    pictures: pictures === 'all' ? undefined : pictures,
    maxSteps,
    settings: { maxSteps: settings.maxSteps, maxCost: flags.maxCost ?? settings.maxCost, maxAttempts },
    oscar: version,
  };
  const store = { change: folder.change.bind(folder), publish: () => folder.publish(benchmark, compared) };
  return runEvaluation({ switches, tasks, shard }, parts, store, signal, tell);
}

/** Evaluations with other switches go to other folders. */
function defaultFolder({ benchmark, agent, without, protocol }: EvaluationFlags): string {
  const variants = [agent, ...without.map((part) => `no-${part}`), protocol];
  return ['oscar-eval', benchmark, ...variants.filter((one) => one !== 'oscar' && one !== 'single')].join('-');
}

/** A task that was not solved is a measurement, and no failure of the command. */
function exitOf(results: readonly TaskResult[]): ExitName {
  if (results.some(({ status }) => status === 'error')) return 'broken';
  return results.length > 0 && results.every(({ status }) => status === 'not-set-up') ? 'usage' : 'success';
}

function show(
  told: EvaluationEvent,
  { json, verbose }: EvaluationFlags,
  folder: ResultsFolder,
  terminal: Terminal,
): void {
  if (json) return verbose || told.type !== 'task.event' ? terminal.printJson(told) : undefined;
  switch (told.type) {
    case 'evaluation.started': {
      const state = `${told.tasks - told.alreadyFinished} of ${told.tasks} to run, with the results in ${folder.path}.`;
      return terminal.say(`${state} Ctrl+C stops, and the same command goes on.`, 'dim');
    }
    case 'task.started':
      return terminal.say(`[${told.number}/${told.of}] ${told.id}`, 'bold');
    case 'task.event': {
      const { event } = told;
      // The task's own line tells the ending, with the checker's word on it.
      if (verbose && event.type !== 'run.ended') terminal.showRun(event);
      else if (event.type === 'model.retrying') terminal.say(`  ${event.reason}`, 'yellow');
      return;
    }
    case 'task.ended': {
      const { tone, text } = taskLine(told.result);
      return terminal.say(`  ${text}`, STYLES[tone]);
    }
    case 'warning':
      return terminal.say(`  ${told.text}`, 'yellow');
  }
}
