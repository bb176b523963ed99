import { type Command, InvalidArgumentError, Option } from 'commander';
import { fold, type RunView, startView } from '../../../src-shared/view';
import type { Destination, EvaluationOrder, Progress, TaskResult } from '../../evaluation';
import type { Ablation, Assistant } from '../../ports/assistant';
import { action, count, positive } from './commands';
import { EXIT } from './exit';
import { print, printJson, say } from './output';
import { showProgress } from './progress';

type Evaluation = typeof import('../../evaluation');

interface Flags extends Omit<EvaluationOrder, 'benchmark' | 'source' | 'without'> {
  without?: Ablation[];
  json?: boolean;
  verbose?: boolean;
  list?: boolean;
  out?: string;
  report?: boolean;
  merge?: string[];
  compare?: string;
}

const ABLATIONS: readonly string[] = ['marks', 'labels', 'patches'] satisfies Ablation[];
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const STYLES = { passed: 'green', failed: 'red', unknown: 'yellow', neutral: 'dim' } as const;

export function addEval(program: Command): void {
  action<Flags>(
    program
      .command('eval [benchmark] [source]')
      .description('measure OSCAR on its own suite, or on osworld, androidworld or gaia')
      .option('--task <ids>', 'only these tasks; like --group and --tag, a list with commas', names)
      .option('--group <groups>', 'only tasks of these groups', names)
      .option('--tag <tags>', 'only tasks with one of these tags', names)
      .option('--shard <i/n>', 'only the i-th of n equal parts', shard)
      .option('--list', 'list the tasks, and run nothing')
      .option('-o, --out <folder>', 'where the results go; an evaluation that is there goes on')
      .addOption(new Option('--agent <agent>', 'who does the tasks').choices(['oscar', 'baseline']).default('oscar'))
      .option('--without <parts>', `do without ${ABLATIONS.join(', ')}`, ablations)
      .addOption(
        new Option('--protocol <name>', 'four-attempts tells the agent when the checker rejects its work')
          .choices(['single', 'four-attempts'])
          .default('single'),
      )
      .option('--max-steps <n>', 'the most inputs to send in a run', count)
      .option('--max-cost <dollars>', 'the most to spend on a run', positive)
      .option('--compare <folder>', 'show those results beside these')
      .option('--report', 'write the report anew, and run nothing')
      .option('--merge <folders...>', 'add those results to these, and run nothing')
      .option('--verbose', 'show the progress of each run'),
    evalCommand,
  );
}

function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

function ablations(text: string, earlier?: string[]): string[] {
  const parts = names(text, earlier);
  if (parts.every((part) => ABLATIONS.includes(part))) return parts;
  throw new InvalidArgumentError(`Give any of ${ABLATIONS.join(', ')}.`);
}

function shard(text: string): EvaluationOrder['shard'] {
  const [index = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > of) throw new InvalidArgumentError('Give i/n, with i from 1 to n, such as 2/4.');
  return { index, of };
}

async function evalCommand(
  assistant: Assistant,
  flags: Flags,
  [benchmark = 'suite', source]: string[],
): Promise<number> {
  const evaluation = await import('../../evaluation');
  const order = { ...flags, benchmark, source, without: flags.without ?? [] };
  if (flags.list) {
    const tasks = await evaluation.listTasks(order);
    const width = Math.max(...tasks.map(({ id }) => id.length));
    for (const { id, group, tags } of tasks) {
      if (flags.json) printJson({ type: 'task', id, group, tags });
      else print([id.padEnd(width), group, tags.join(',')].join('  '));
    }
    return EXIT.success;
  }

  const at = (folder: string): Destination['folder'] => new evaluation.ResultsFolder(folder);
  const destination = {
    folder: at(flags.out ?? defaultFolder(order)),
    compared: flags.compare === undefined ? undefined : at(flags.compare),
  };
  if (flags.report || flags.merge) {
    for (const id of await evaluation.gather(destination, (flags.merge ?? []).map(at)))
      say(`${id} was run more than once. Its first result here stands.`, 'yellow');
    await conclude(evaluation, destination, flags);
    return EXIT.success;
  }

  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    const tell = flags.json ? jsonProgress(flags) : terminalProgress(evaluation, destination, flags);
    const results = await evaluation.evaluate(assistant, process.env, order, destination, stopping.signal, tell);
    await conclude(evaluation, destination, flags);
    return stopping.signal.aborted ? EXIT.stopped : exitOf(results);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** Evaluations with other switches go to other folders. */
function defaultFolder({ benchmark, agent, without, protocol }: EvaluationOrder): string {
  const variants = [agent, ...[...new Set(without)].sort().map((part) => `no-${part}`), protocol];
  return ['oscar-eval', benchmark, ...variants.filter((one) => one !== 'oscar' && one !== 'single')].join('-');
}

/** A task that was not solved is a measurement, and no failure of the command. */
function exitOf(results: readonly TaskResult[]): number {
  if (results.some(({ status }) => status === 'error')) return EXIT.broken;
  return results.length > 0 && results.every(({ status }) => status === 'not-set-up') ? EXIT.usage : EXIT.success;
}

async function conclude(evaluation: Evaluation, { folder, compared }: Destination, { json }: Flags): Promise<void> {
  const results = await folder.read();
  const files = { results: folder.resultsFile, report: folder.reportFile };
  if (json) return printJson({ type: 'evaluation.ended', ...files, summary: evaluation.summarise(results.tasks) });
  for (const line of [...evaluation.closingLines(results, await compared?.read()), files.report]) print(line);
}

function jsonProgress({ verbose }: Flags): (progress: Progress) => void {
  return (progress) => {
    if (verbose || progress.type !== 'task.event') printJson(progress);
  };
}

function terminalProgress(
  evaluation: Evaluation,
  { folder }: Destination,
  { verbose }: Flags,
): (progress: Progress) => void {
  let view: RunView | undefined;
  return (progress) => {
    switch (progress.type) {
      case 'evaluation.started': {
        const { tasks, alreadyFinished } = progress;
        const state = `${tasks - alreadyFinished} of ${tasks} to run, with the results in ${folder.path}.`;
        return say(`${state} Ctrl+C stops, and the same command goes on.`, 'dim');
      }
      case 'task.started':
        return say(`[${progress.number}/${progress.of}] ${progress.id}`, 'bold');
      case 'task.event': {
        const { event } = progress;
        if (!verbose) return event.type === 'model.retrying' ? say(`  ${event.reason}`, 'yellow') : undefined;
        const before = event.type === 'run.started' ? startView(event) : view;
        view = before && fold(before, event);
        // The task's own line tells the ending, with the checker's word on it.
        if (view && before && event.type !== 'run.ended') showProgress(event, view, before);
        return;
      }
      case 'task.ended': {
        const { tone, text } = evaluation.taskLine(progress.result);
        return say(`  ${text}`, STYLES[tone]);
      }
      case 'warning':
        return say(`  ${progress.text}`, 'yellow');
    }
  };
}
