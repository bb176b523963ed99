import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { moving, type ProcessOptions, WorkerProcess, WorkerThread } from '../../src-main/base/worker-calls';
import { Failure, messageOf } from '../../src-shared/failure';
import type { Echo } from '../support/echo-worker';

const outDir = mkdtempSync(path.join(tmpdir(), 'oscar-echo-'));
const file = path.join(outDir, 'echo.mjs');
const broken = (cause: unknown) => new Error(`Broken: ${messageOf(cause)}`);
const death = new Error('It ended.');

beforeAll(async () => {
  const output = { entryFileNames: 'echo.mjs' };
  const options = { ssr: 'tests/support/echo-worker.ts', outDir, rollupOptions: { output } };
  await build({ configFile: false, logLevel: 'silent', ssr: { noExternal: true }, build: options });
});
afterAll(() => rmSync(outDir, { recursive: true }));

function thread() {
  const worker = new WorkerThread<Echo>(file, { broken, served: { count: (bytes: Uint8Array) => bytes.length } });
  onTestFinished(() => worker.close());
  return worker;
}

function child(options?: Partial<ProcessOptions>) {
  const worker = new WorkerProcess<Echo>(file, {
    env: {},
    cwd: '/',
    answerMs: () => 30_000,
    death,
    broken,
    ...options,
  });
  onTestFinished(() => worker.kill());
  return worker;
}

describe.each([thread, child])('a $name', (start) => {
  test('answers, with bytes as bytes', async () => {
    const value = { bytes: new Uint8Array([1, 2]), none: undefined };
    expect(await start().call('echo', value)).toStrictEqual(value);
  });

  test("can be sent this process's variables", async () => {
    expect(await start().call('echo', process.env)).toHaveProperty('PATH', process.env.PATH);
  });

  test("gives a failure's code, and any other error's message", async () => {
    const worker = start();
    const failure = await worker.call('fail').catch((error: unknown) => error);
    expect(failure).toBeInstanceOf(Failure);
    expect(failure).toMatchObject({ problem: { kind: 'script', code: 'not-found', remedy: 'Look again.' } });
    await expect(worker.call('break')).rejects.toThrow('Broken: Oops.');
  });

  test('hears of an abort, which ends the call with its reason', async () => {
    const worker = start();
    const stop = new AbortController();
    const waiting = worker.call('wait', stop.signal);
    expect(await worker.call('aborts')).toBe(0);
    stop.abort(death);
    await expect(waiting).rejects.toBe(death);
    expect(await worker.call('aborts')).toBe(1);
  });

  test('that crashes fails the calls that wait and those that follow', async () => {
    const worker = start();
    const outcomes = await Promise.allSettled([worker.call('hang'), worker.call('crash')]);
    const reason: unknown = worker.died.reason;
    expect(messageOf(reason)).toBe(start === child ? 'It ended.' : 'Broken: Oops.');
    expect(outcomes).toEqual([0, 1].map(() => ({ status: 'rejected', reason })));
    await expect(worker.call('echo', 1)).rejects.toBe(reason);
  });
});

test('a thread takes memory over, and can call back', async () => {
  const bytes = new Uint8Array(5);
  const answer = thread().call('askBack', moving(bytes, bytes.buffer));
  expect(bytes.length).toBe(0);
  expect(await answer).toBe(5);
});

test('a process gets only the variables it is given', async () => {
  const variables = await child({ env: { GIVEN: 'yes' } }).call('variables');
  expect(variables).toHaveProperty('GIVEN', 'yes');
  expect(variables).not.toHaveProperty('HOME');
});

test('a process that cannot start says why, and is ended', async () => {
  const worker = child({ env: { REFUSE: '1' } });
  await expect(worker.call('echo', 1)).rejects.toMatchObject({ problem: { code: 'not-found' } });
  await worker.exited;
});

test('a process that stays silent is killed', async () => {
  await expect(child({ answerMs: (name) => (name ? 1 : 30_000) }).call('hang')).rejects.toBe(death);
});

test('a process that is abandoned tidies up, also while it is starting', async () => {
  const [ready, starting] = [child(), child()];
  starting.abandon();
  await ready.started;
  ready.abandon();
  await Promise.all([ready.exited, starting.exited]);
});
