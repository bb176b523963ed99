import { expect, test } from 'vitest';
import { androidWorldBenchmark } from '../../../src-main/evaluation/androidworld/index';
import { type Kind, startAndroidWorld } from '../../support/benchmarks/androidworld-server';
import { workshopWith } from '../../support/benchmarks/evaluating';
import { failure } from '../storage/scratch';

const SUITE: Record<string, Kind> = {
  NotesCount: { goals: ['How many notes are there?', 'How many are red?'], score: (answer) => answer === '3' },
  SimpleSmsSendTwo: { goals: ['Send two texts.'], score: () => 0.5 },
};

async function trialOf(url: string, id: string, signal = new AbortController().signal) {
  const cleanUps: (() => unknown)[] = [];
  const task = (await androidWorldBenchmark(url, 'android:emulator-5554').tasks()).find((one) => one.id === id)!;
  const trial = await task.setUp(workshopWith({ signal, defer: (cleanUp) => void cleanUps.push(cleanUp) }));
  return { ...trial, end: () => Promise.all(cleanUps.map((cleanUp) => cleanUp())) };
}

test('every instance of every kind is a task, grouped by its application', async () => {
  const { url } = await startAndroidWorld(SUITE);
  expect(await androidWorldBenchmark(`${url}/`).tasks()).toMatchObject([
    { id: 'NotesCount-0', group: 'Notes', tags: ['NotesCount', 'instance-0'] },
    { id: 'NotesCount-1' },
    { id: 'SimpleSmsSendTwo-0', group: 'SimpleSms' },
  ]);
});

test('a question is initialised, begun at home, answered with the bare answer, and torn down after a stop too', async () => {
  const { url, calls, initialised } = await startAndroidWorld(SUITE);
  const stop = new AbortController();
  const trial = await trialOf(url, 'NotesCount-1', stop.signal);
  expect(trial).toMatchObject({
    device: 'android:emulator-5554',
    instruction: expect.stringMatching(/^How many are red/),
  });
  expect(calls.slice(-3, -1)).toEqual(['POST /task/initialize NotesCount 1', 'POST /reset true']);
  const score = async (summary: string) => (await trial.check!({ outcome: 'verified', summary })).value;
  expect([await score('Three are red.\nFINAL ANSWER: 3'), await score('FINAL ANSWER: 4')]).toEqual([1, 0]);
  stop.abort();
  await trial.end();
  expect(initialised.size).toBe(0);
});

test('a part score is kept, and a run that hit a limit scores 0', async () => {
  const trial = await trialOf((await startAndroidWorld(SUITE)).url, 'SimpleSmsSendTwo-0');
  expect((await trial.check!({ outcome: 'unverified', summary: '' })).value).toBe(0.5);
  expect((await trial.check!({ outcome: 'steps-spent', summary: '' })).value).toBe(0);
});

test('a task that a killed evaluation left initialised is set up again', async () => {
  const { url, calls } = await startAndroidWorld(SUITE);
  await trialOf(url, 'NotesCount-0');
  expect((await trialOf(url, 'NotesCount-0')).instruction).toContain('How many notes');
  expect(calls).toContain('POST /task/tear_down NotesCount 0');
});

test('a task that cannot be initialised, a lost server and a wrong address are no scores', async () => {
  const broken = { ...SUITE.NotesCount!, initialize: () => JSON.parse('') };
  const { url, stop } = await startAndroidWorld({ ...SUITE, Broken: broken });
  await expect(trialOf(url, 'Broken-0')).rejects.toMatchObject(failure('server-error', '/task/initialize'));
  await expect(androidWorldBenchmark(`${url}/other`).tasks()).rejects.toMatchObject(failure('wrong-server', '404'));
  await expect(androidWorldBenchmark('tasks.json').tasks()).rejects.toMatchObject(failure('bad-address'));
  const trial = await trialOf(url, 'NotesCount-0');
  stop();
  await expect(trial.check!({ outcome: 'verified', summary: '3' })).rejects.toMatchObject(failure('no-server', url));
});
