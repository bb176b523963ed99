import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { EventOf, Outcome } from '../../../src-shared/events';
import type { Problem } from '../../../src-shared/failure';
import type { Switches } from '../../../src-main/evaluation/results';
import { type EvaluationEvent, runEvaluation } from '../../../src-main/evaluation/runner';
import { pick, type Shard } from '../../../src-main/evaluation/selection';
import type { Benchmark, Task, Trial } from '../../../src-main/evaluation/task';
import type { TrialParts } from '../../../src-main/evaluation/trial';
import { trialDesktopOn } from '../../../src-main/evaluation/trial-desktop';
import type { RunOrder } from '../../../src-main/ports/assistant';
import type { ResultsFolder } from '../../../src-main/evaluation/results-folder';
import { emptyFolder, SWITCHES } from '../../support/evaluation';

const DETAIL = 'The answer is 42.';
const scoring = (value: number) => ({ check: async () => ({ value, detail: DETAIL }) });
const task = (id: string, trial: Partial<Trial> = scoring(1), more: Partial<Task> = {}): Task => ({
  id,
  group: 'easy',
  tags: [],
  setUp: async () => ({ instruction: id, ...trial }),
  ...more,
});

interface Options extends Pick<Benchmark, 'files'> {
  switches?: Partial<Switches>;
  shard?: Shard;
  outcomeOf?: (order: RunOrder, stop: () => void) => Outcome;
  problem?: Problem;
  log?: string[];
}

async function evaluate(folder: ResultsFolder, tasks: Task[], options: Options = {}) {
  const { shard, outcomeOf, problem, log = [], files } = options;
  const orders: RunOrder[] = [];
  const told: EvaluationEvent[] = [];
  const stopping = new AbortController();
  const parts: TrialParts = {
    desktop: async () => ({ ...trialDesktopOn({}, '/'), stop: async () => void log.push('desktop') }),
    report: ({ id }, events) => folder.reportRun(id, events, { frame: async () => undefined }),
    agent: async (_task, desktop) => ({
      close: async () => void log.push(desktop ? 'agent on a desktop' : 'agent elsewhere'),
      async start(order, onEvent) {
        orders.push(order);
        const stamp = { runId: crypto.randomUUID(), at: 0 };
        const outcome = outcomeOf?.(order, () => stopping.abort()) ?? 'verified';
        const stock = { done: [], uncertain: [], remaining: [], problem };
        const ended: EventOf<'run.ended'> = { type: 'run.ended', ...stamp, outcome, summary: 'Said.', ...stock };
        onEvent({ type: 'run.started', ...stamp, instruction: '', mode: 'auto', conversationId: '', attachments: [] });
        onEvent(ended);
        return { id: stamp.runId, send() {}, ended: Promise.resolve(ended) };
      },
    }),
  };
  const ledger = { change: folder.change.bind(folder), publish: () => folder.publish({ files }) };
  const agenda = { switches: { ...SWITCHES, ...options.switches }, tasks, shard };
  const results = await runEvaluation(agenda, parts, ledger, stopping.signal, (progress) => told.push(progress));
  return { results, orders, told, asked: orders.map(({ instruction }) => instruction) };
}

const statusesIn = async (folder: ResultsFolder) => (await folder.read()).tasks.map(({ status }) => status);

test('only a checked run is scored, and only the others run again', async () => {
  const folder = await emptyFolder();
  const tasks = [
    task('solved'),
    task('lost'),
    task('unsolved', scoring(0.5)),
    task('unready', {}, { setUp: () => Promise.reject(new Error('No GIMP.')) }),
    task('unchecked', { check: () => Promise.reject(new Error('No file.')) }),
    task('hidden', {}),
    task('absurd', scoring(NaN)),
  ];
  await evaluate(folder, tasks, { outcomeOf: ({ instruction }) => (instruction === 'lost' ? 'error' : 'verified') });
  expect(await statusesIn(folder)).toEqual(['scored', 'error', 'scored', 'not-set-up', 'error', 'answered', 'error']);
  const { summary } = JSON.parse(await readFile(folder.resultsFile, 'utf8'));
  expect(summary).toMatchObject({ scored: 2, solved: 1, meanScore: 0.75, errors: 3, notSetUp: 1, answered: 1 });

  const files: Benchmark['files'] = (endings) => ({ 'answers.txt': endings.map(({ taskId }) => taskId).join() });
  expect((await evaluate(folder, tasks, { files })).asked).toEqual(['lost', 'unchecked', 'absurd']);
  expect(await readFile(path.join(folder.path, 'answers.txt'), 'utf8')).toBe('solved,lost,unsolved,hidden');
});

test('a run in which the agent itself breaks is scored as a failure, and gets no second try', async () => {
  const folder = await emptyFolder();
  const tasks = [task('a', scoring(0))];
  const problem = { kind: 'device', code: 'bug', message: 'OSCAR itself broke.', remedy: '' } as const;
  await evaluate(folder, tasks, { outcomeOf: () => 'error', problem });
  const { summary } = JSON.parse(await readFile(folder.resultsFile, 'utf8'));
  expect(summary).toMatchObject({ scored: 1, solved: 0, errors: 0 });
  expect(summary.failures).toContainEqual(expect.objectContaining({ class: 'other', tasks: 1 }));
  expect((await evaluate(folder, tasks)).asked).toEqual([]);
});

test('three lost runs in a row end it, and do not keep the rest from running next time', async () => {
  const folder = await emptyFolder();
  const tasks = ['a', 'b', 'c', 'd'].map((id) => task(id));
  const outcomeOf: Options['outcomeOf'] = ({ instruction }) => (instruction === 'd' ? 'verified' : 'error');
  await expect(evaluate(folder, tasks, { outcomeOf })).rejects.toThrow('3 runs in a row were lost');
  expect(await statusesIn(folder)).toEqual(['error', 'error', 'error', 'pending']);
  expect((await evaluate(folder, tasks, { outcomeOf })).asked).toEqual(['d', 'a', 'b', 'c']);
});

test('a stop scores nothing, and all is cleaned up last first, past a clean-up that fails', async () => {
  const folder = await emptyFolder();
  const log: string[] = [];
  const setUp: Task['setUp'] = async (scope) => {
    scope.defer(() => log.push('server'));
    await scope.desktop();
    scope.defer(() => Promise.reject(new Error('Gone.')));
    return { instruction: 'a', ...scoring(1) };
  };
  const { told } = await evaluate(folder, [task('a', {}, { setUp }), task('b')], {
    log,
    outcomeOf: (_order, stop) => (stop(), 'stopped'),
  });
  expect(await statusesIn(folder)).toEqual(['pending', 'pending']);
  expect(log).toEqual(['agent on a desktop', 'desktop', 'server']);
  expect(told).toContainEqual({ type: 'warning', text: 'A clean-up failed: Gone.' });
});

test.each([
  ['desktop', ['agent on a desktop', 'desktop']],
  ['android:emulator-5554', ['agent elsewhere']],
])('a trial on %s never gets the user’s own desktop', async (device, expected) => {
  const log: string[] = [];
  await evaluate(await emptyFolder(), [task('a', { device, ...scoring(1) })], { log });
  expect(log).toEqual(expected);
});

test('the checker’s verdict reaches the agent only under the four-attempt protocol, and its words never', async () => {
  const single = await evaluate(await emptyFolder(), [task('a', scoring(0))]);
  expect(single.asked).toEqual(['a']);
  let checks = 0;
  const second = task('b', { check: async () => ({ value: checks++, detail: DETAIL }) });
  const four = await evaluate(await emptyFolder(), [task('a', scoring(0)), second], {
    switches: { protocol: 'four-attempts' },
  });
  expect(four.results.map(({ reports }) => reports.length)).toEqual([4, 2]);
  expect(four.asked[1]).toContain('found it not done');
  expect(JSON.stringify(four.orders)).not.toContain(DETAIL);
});

test('switches reach the run, and --max-steps beats the task’s own limit', async () => {
  const tasks = [task('a', { maxSteps: 20, ...scoring(1) })];
  const own = await evaluate(await emptyFolder(), tasks, { switches: { without: ['labels'] } });
  expect(own.orders).toMatchObject([{ without: ['labels'], maxSteps: 20, maxCost: 2, approver: 'yes' }]);
  expect((await evaluate(await emptyFolder(), tasks, { switches: { maxSteps: 5 } })).orders[0].maxSteps).toBe(5);
});

test('shards at the same time in one folder run each task once', async () => {
  const folder = await emptyFolder();
  const tasks = Array.from({ length: 10 }, (_, index) => task(`t${index}`));
  const shards = await Promise.all([1, 2, 3].map((index) => evaluate(folder, tasks, { shard: { index, of: 3 } })));
  expect(shards.map(({ asked }) => asked.length)).toEqual([4, 3, 3]);
  expect(await statusesIn(folder)).toEqual(Array(10).fill('scored'));
  expect(await readFile(folder.reportFile, 'utf8')).toContain('10 tasks scored');
});

test('shards in folders of their own merge with their reports; other switches and second scores stay out', async () => {
  const [all, first, second, rerun, other] = await Promise.all(Array.from({ length: 5 }, emptyFolder));
  const tasks = [task('../A b', scoring(0)), task('../a b')];
  await evaluate(first, tasks, { shard: { index: 1, of: 2 } });
  await evaluate(second, tasks, { shard: { index: 2, of: 2 } });
  await evaluate(rerun, [task('../A b')]);
  await evaluate(other, tasks, { switches: { model: 'another' } });

  await expect(all.absorb([first, other])).rejects.toThrow('model is "another" there and "scripted" here');
  expect(await readdir(all.path)).toEqual([]);
  expect(await all.absorb([first, second, first])).toEqual([]);
  expect(await all.absorb([rerun])).toEqual(['../A b']);
  await expect(all.absorb([other])).rejects.toThrow('other switches');
  const merged = (await all.read()).tasks;
  expect(merged).toMatchObject([{ score: { value: 0 } }, { score: { value: 1 } }]);
  for (const { reports } of merged) expect((await stat(path.join(all.path, reports[0]))).mode & 0o077).toBe(0);
  expect(await readdir(path.join(all.path, 'tasks'))).toHaveLength(2);
});

test('picks narrow each other, and one that fits nothing is refused', () => {
  const tasks = [task('a', {}, { tags: ['tune'] }), task('b', {}, { group: 'hard', tags: ['tune'] }), task('c')];
  expect(pick(tasks, { group: ['easy'], tag: ['tune'] }).map(({ id }) => id)).toEqual(['a']);
  expect(() => pick(tasks, { task: ['a', 'z'] })).toThrow('There is no task "z". Give one of a, b, c.');
  expect(() => pick(tasks, { task: ['c'], tag: ['tune'] })).toThrow('No task fits');
  expect(() => pick([task('a'), task('a')], {})).toThrow('Two tasks');
});
