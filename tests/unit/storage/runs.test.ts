import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rename, rm, stat, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { RunStore } from '../../../src-main/ports/storage';
import { readEnvironment } from '../../../src-main/base/environment';
import type { EventBody, RunEvent } from '../../../src-shared/events';
import { failure, scratchStorage } from './scratch';

const usage = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 };
const started = (instruction: string): EventBody => ({
  type: 'run.started',
  instruction,
  mode: 'auto',
  conversationId: 'c',
  attachments: [],
});
const call = (cost: number | null): EventBody => ({ type: 'model.finished', usage, cost });
const ended = (summary: string): EventBody => ({
  type: 'run.ended',
  outcome: 'verified',
  summary,
  done: [],
  uncertain: [],
  remaining: [],
});
const stamped = (runId: string, bodies: EventBody[]) =>
  bodies.map((body, index): RunEvent => ({ ...body, runId, at: 1000 * (index + 1) }));

function begin(runs: RunStore, ...bodies: EventBody[]) {
  const { runId, recorder } = runs.create();
  const events = stamped(runId, bodies);
  for (const event of events) recorder.append(event);
  return { runId, recorder, events };
}

async function record(runs: RunStore, ...bodies: EventBody[]) {
  const run = begin(runs, ...bodies);
  await run.recorder.close();
  return run;
}

/** What a process leaves that died while it wrote. */
async function leaveCrashed(home: string, runId: string, version = 1) {
  const header = { format: 'oscar-run', version, pid: spawnSync(process.execPath, ['-v']).pid };
  const lines = [header, ...stamped(runId, [started('Cut off'), call(0.5)])].map((line) => JSON.stringify(line));
  await mkdir(path.join(home, 'runs', runId), { recursive: true });
  await writeFile(path.join(home, 'runs', runId, 'events.jsonl'), `${lines.join('\n')}\n{"type":"sta`);
}

test.each([
  ['linux', { HOME: '/home/a' }, '/home/a/.local/share/oscar'],
  ['linux', { HOME: '/home/a', XDG_DATA_HOME: '/data' }, '/data/oscar'],
  ['linux', { HOME: '/home/a', XDG_DATA_HOME: 'relative', OSCAR_HOME: '' }, '/home/a/.local/share/oscar'],
  ['linux', { HOME: '/home/a', OSCAR_HOME: '~/o/' }, '/home/a/o'],
  ['darwin', { HOME: '/Users/a' }, '/Users/a/Library/Application Support/OSCAR'],
  ['win32', { LOCALAPPDATA: 'C:\\Local' }, 'C:\\Local\\OSCAR'],
] as const)('the home on %s with %j', (platform, env, home) => {
  expect(readEnvironment(env, platform).dataFolder).toBe(home);
});

test('reading creates nothing', async () => {
  const { home, runs, settings, vault } = await scratchStorage();
  await Promise.all([
    runs.list(),
    runs.prune({ keepDays: 1, keepRuns: 1 }),
    settings.load(),
    vault.list(),
    vault.delete('a'),
  ]);
  expect(existsSync(home)).toBe(false);
});

test('a run and its frames can be read at once, and by another process once flushed', async () => {
  const { runs, reopen } = await scratchStorage();
  const { runId, recorder, events } = begin(runs, started(`two\nlines \u2028 ${'é漢'.repeat(50_000)}`), call(0.25));
  recorder.saveFrame('f1', Buffer.from('jpeg'));
  expect(await runs.frame(runId, 'f1')).toEqual(Buffer.from('jpeg'));
  expect(await runs.read(runId)).toEqual(events);

  await recorder.flush();
  expect(await reopen().runs.read(runId)).toEqual(events);
  expect(await reopen().runs.frame(runId, 'f1')).toEqual(Buffer.from('jpeg'));
  expect(await runs.frame(runId, 'f2')).toBeUndefined();
});

test('only the owner can read what is stored, whatever the umask', async () => {
  const { home, runs, settings, vault, routines } = await scratchStorage();
  const umask = process.umask(0);
  onTestFinished(() => void process.umask(umask));
  const { runId, recorder } = begin(runs, started('Private'));
  recorder.saveFrame('f1', Buffer.from('jpeg'));
  await recorder.saveCheckpoint({});
  await Promise.all([recorder.close(), settings.update({ mode: 'auto' }), vault.set('a', 'b', 'file')]);
  await runs.createSequel(runId);
  const routine = await routines.create('Add', '');
  await routines.changeFacts(routine, () => ({ hotkey: 'f2' }));
  const job = await routines.openJob(routine, path.join(home, 'rows.csv'));
  await Promise.all([job.mark('a', { status: 'passed' }), job.report([['Row']])]);
  const names = ['', ...(await readdir(home, { recursive: true }))];
  const modes = await Promise.all(names.map(async (name) => (await stat(path.join(home, name))).mode & 0o077));
  expect(modes).toEqual(Array(17).fill(0));
});

test('the list is newest first, sums each run up, and is searched word by word', async () => {
  const { runs } = await scratchStorage();
  const first = await record(runs, started('Print the Übersicht'), call(0.25), call(0.5), ended('Saved as PDF'));
  const second = await record(runs, started('发送邮件'), call(null), call(1), ended('Sent'));
  expect(await runs.list()).toMatchObject([
    { id: second.runId, cost: null },
    { id: first.runId, outcome: 'verified', calls: 2, cost: 0.75, startedAt: 1000, durationMs: 3000 },
  ]);
  expect(await runs.list(' pdf  ÜBERSICHT')).toMatchObject([{ id: first.runId }]);
  expect(await runs.list('邮件')).toMatchObject([{ id: second.runId }]);
  expect(await runs.list('pdf sent')).toEqual([]);
});

test('the list does not read a finished record again, unless its length has changed', async () => {
  const { home, runs } = await scratchStorage();
  const { runId } = await record(runs, started('Before'), ended('Done'));
  const file = path.join(home, 'runs', runId, 'events.jsonl');
  await writeFile(file, (await readFile(file, 'utf8')).replace('Before', 'Behind'));
  expect(await runs.list()).toMatchObject([{ instruction: 'Before' }]);
  await appendFile(file, '\n');
  expect(await runs.list()).toMatchObject([{ instruction: 'Behind' }]);
});

test('bad lines and unknown events are passed over', async () => {
  const { home, runs } = await scratchStorage();
  const { runId, events } = await record(runs, started('Go'), call(1), ended('Done'));
  const file = path.join(home, 'runs', runId, 'events.jsonl');
  const noise = ['\0\0\0', 'null', '{"type":"from.the.future","runId":"r","at":1}', '{"type":"state"}', '{"ty'];
  await writeFile(file, (await readFile(file, 'utf8')).replaceAll('\n', `\r\n${noise.join('\n')}\n`));
  expect(await runs.read(runId)).toEqual(events);
});

test('a run that was cut off is listed, and a newer one is refused without hiding the rest', async () => {
  const { home, runs } = await scratchStorage();
  await leaveCrashed(home, '20260101-000000-000-0001');
  await leaveCrashed(home, '20260101-000000-000-0002', 2);
  await writeFile(path.join(home, 'runs', '.DS_Store'), '');
  const list = await runs.list();
  expect(list).toMatchObject([{ instruction: 'Cut off', calls: 1 }]);
  expect(list[0]?.outcome).toBeUndefined();
  await expect(runs.read('20260101-000000-000-0002')).rejects.toMatchObject(failure('newer-format'));
});

test.each(['', '.', '..', '../runs', '/', '20260101-000000-000-0001', '20260101-000000-000-0001/..'])(
  'the id %j names no run',
  async (id) => {
    const { runs } = await scratchStorage();
    await record(runs, started('Stay'));
    await expect(runs.read(id)).rejects.toMatchObject(failure('unknown-run'));
    await expect(runs.delete(id)).rejects.toMatchObject(failure('unknown-run'));
    expect(await runs.frame(id, 'f1')).toBeUndefined();
    expect(await runs.list()).toHaveLength(1);
  },
);

test('a frame id stays inside its run', async () => {
  const { home, runs } = await scratchStorage();
  const { runId, recorder } = begin(runs, started('Go'));
  recorder.saveFrame('../../../out', Buffer.from('in'));
  await recorder.close();
  expect(await readdir(home)).toEqual(['runs']);
  await writeFile(path.join(home, 'out.jpg'), 'out');
  expect(await runs.frame(runId, '../../../out')).toEqual(Buffer.from('in'));
});

test('a run that is deleted while it is written does not come back', async () => {
  const { runs } = await scratchStorage();
  const { runId, recorder, events } = begin(runs, started('Go'));
  await runs.delete(runId);
  recorder.append(events[0]!);
  await expect(recorder.close()).rejects.toMatchObject(failure('storage-failed'));
  expect(await runs.list()).toEqual([]);
});

test('pruning takes old and surplus runs, but not one that another process is writing', async () => {
  const { home, runs, reopen } = await scratchStorage();
  await leaveCrashed(home, '20010101-000000-000-0001');
  await begin(runs, started('Going on')).recorder.flush();
  await record(runs, started('Surplus'), ended(''));
  await record(runs, started('Newest'), ended(''));
  const kept = async () => (await runs.list()).map(({ instruction }) => instruction);

  await reopen().runs.prune({ keepDays: 30, keepRuns: 100 });
  expect(await kept()).toEqual(['Newest', 'Surplus', 'Going on']);
  await Promise.all([runs, reopen().runs].map((store) => store.prune({ keepDays: 30, keepRuns: 1 })));
  expect(await kept()).toEqual(['Newest', 'Going on']);
});

test.runIf(existsSync('/dev/full'))(
  'a full disk is reported by flush, and costs no event once there is room',
  async () => {
    const { home, runs } = await scratchStorage();
    const { runId, recorder } = runs.create();
    const events = stamped(runId, [started('Go'), call(1), ended('Done')]);
    const file = path.join(home, 'runs', runId, 'events.jsonl');
    recorder.append(events[0]!);
    await recorder.flush();

    await rename(file, `${file}.aside`);
    await symlink('/dev/full', file);
    recorder.append(events[1]!);
    await expect(recorder.flush()).rejects.toMatchObject(failure('disk-full'));

    await rm(file);
    await rename(`${file}.aside`, file);
    recorder.append(events[2]!);
    await recorder.close();
    expect(await runs.read(runId)).toEqual(events);
  },
);

test('where nothing can be written, the latest frames are still served', async () => {
  const { home, runs } = await scratchStorage();
  await writeFile(home, 'a file in the way');
  const { runId, recorder } = begin(runs, started('Go'));
  for (let index = 0; index < 100; index++) recorder.saveFrame(`f${index}`, Buffer.from([index]));
  await expect(recorder.flush()).rejects.toMatchObject(failure('storage-failed', home));
  expect(await runs.frame(runId, 'f99')).toEqual(Buffer.from([99]));
  expect(await runs.frame(runId, 'f0')).toBeUndefined();
});
