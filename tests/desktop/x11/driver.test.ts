import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { x11Driver } from '../../../src-main/devices/x11/index';
import { startInputProcess } from '../../../src-main/devices/x11/injector';
import { toggle } from '../../../src-main/devices/x11/steps';
import type { Gesture } from '../../../src-main/ports/device';
import { root, startDesktop } from '../../support/desktop';
import { click, failure, press, processesOn, type, useDevice } from '../../support/x11';

const SHIFT = 50;
const bench = useDevice();
const signal = new AbortController().signal;
const statuses = async (env: Record<string, string>) =>
  Object.fromEntries((await x11Driver(env).diagnose()).map(({ name, status }) => [name, status]));

async function bareServer(...flags: string[]) {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', ...flags], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void server.kill());
  const [number] = await once(server.stdout, 'data');
  return { DISPLAY: `:${String(number).trim()}`, HOME: bench.desktop.home };
}

test('finds every ability on a whole desktop, and leaves no process', async () => {
  const found = await statuses(bench.desktop.env);
  expect(Object.keys(found)).toEqual(
    expect.arrayContaining(['Display', 'Window manager', 'Capture', 'Input', 'Stop key']),
  );
  expect(new Set(Object.values(found))).toEqual(new Set(['ok']));
  expect(bench.workers('input')).toEqual([]);
});

test.each([
  ['no-display', { DISPLAY: '' }, 'desktop session'],
  ['display-unreachable', { DISPLAY: 'nonsense' }, 'DISPLAY'],
  ['display-unreachable', { XAUTHORITY: '/nonexistent' }, 'XAUTHORITY'],
])('says %s for %o', async (code, change, remedy) => {
  const env = { ...bench.desktop.env, ...change };
  await expect(x11Driver(env).connect()).rejects.toMatchObject({
    problem: { kind: 'setup', code, remedy: expect.stringContaining(remedy) },
  });
  expect(await statuses(env)).toMatchObject({ Display: 'failed', Input: 'failed' });
});

test('names what a bare server lacks', async () => {
  const env = await bareServer('-extension', 'XTEST', '-extension', 'Composite');
  await expect(x11Driver(env).connect()).rejects.toMatchObject(failure('setup', 'no-xtest'));
  expect(await statuses(env)).toMatchObject({
    Display: 'ok',
    'Window manager': 'warning',
    Capture: 'warning',
    Input: 'failed',
  });
});

test('lists, activates and types into a window that no window manager frames', async () => {
  const { DISPLAY } = await bareServer();
  const device = await x11Driver({ ...bench.desktop.env, DISPLAY }).connect();
  onTestFinished(() => device.close());
  bench.start('xterm', ['-T', 'Bare', '-geometry', '20x5+0+0', '-e', 'exec cat > bare.txt'], { DISPLAY });
  await expect.poll(() => device.screen.windows()).toMatchObject([{ title: 'Bare', kind: 'normal', state: 'shown' }]);
  await device.screen.activate((await device.screen.windows())[0]!.id, signal);
  for (const gesture of [type('Hi', 'terminal'), press('enter')]) await device.input.perform(gesture, signal);
  await expect.poll(() => readFileSync(path.join(bench.desktop.home, 'bare.txt'), 'utf8')).toBe('Hi\n');
});

test('every call fails as a lost device once the X server has died', async () => {
  const desktop = await startDesktop({ screen: '800x600' });
  onTestFinished(() => desktop.stop());
  const device = await x11Driver(desktop.env).connect();
  const { screen, input } = device;
  input.onPerson(() => {});
  screen.onRedraw(() => {});
  await input.perform(press('a'), signal);
  const holding = input.perform({ kind: 'hold', point: { x: 5, y: 5 }, ms: 60_000 }, signal);
  await expect.poll(() => desktop.run('xdotool', 'getmouselocation')).toContain('x:5 y:5');
  process.kill(processesOn(desktop, 'Xvfb')[0]!, 'SIGTERM');

  const lost = failure('device', 'display-lost');
  await expect(holding).rejects.toMatchObject(lost);
  const calls = [
    screen.bounds(),
    screen.windows(),
    screen.capture(),
    screen.activate('1', signal),
    input.perform(type('谢'), signal),
  ];
  await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject(lost)));
  screen.exclude([1]);
  await input.release();
  await device.close();
  expect(processesOn(desktop, '.worker.js')).toEqual([]);
});

test('an input process that is orphaned between a key and a button leaves neither down', async () => {
  const child = startInputProcess(bench.desktop.env);
  await child.started;
  const [pid] = bench.workers('input');
  // It is to find the request and the end of its parent waiting together.
  process.kill(pid!, 'SIGSTOP');
  const steps = [...toggle('key', [SHIFT], true), ...toggle('button', [1], true)];
  child.call('send', steps, []).catch(() => {});
  await new Promise(setImmediate);
  child.abandon();
  await new Promise(setImmediate);
  process.kill(pid!, 'SIGCONT');
  await child.exited;
  expect(await bench.held()).toEqual({ keys: 0, buttons: 0 });
});

describe('in a program of its own', () => {
  const outDir = path.join(root, 'out/x11-test');
  beforeAll(async () => {
    const ssr = path.join(root, 'tests/fixtures/x11/host.ts');
    await build({ configFile: false, logLevel: 'error', root, build: { ssr, outDir, target: 'node20' } });
  });

  function host(gestures: Gesture[], command = [process.execPath]) {
    const child = spawn(command[0]!, [...command.slice(1), path.join(outDir, 'host.js')], {
      env: { ...bench.desktop.env, OSCAR_GESTURES: JSON.stringify(gestures) },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    return { child, output: text(child.stdout), exited: once(child, 'exit') };
  }

  const electron = () => {
    const folder =
      process.env.ELECTRON_OVERRIDE_DIST_PATH ??
      execFileSync(path.join(root, 'scripts/offline-electron'), { encoding: 'utf8' }).trim();
    return [path.join(folder, 'electron'), '--no-sandbox', '--disable-gpu'];
  };

  test.each([
    ['Node', () => [process.execPath]],
    ['Electron', electron],
  ])('%s ends, and only a keeper stays until the next copy', async (name, command) => {
    bench.start('xterm', ['-T', name, '-geometry', '+0+0', '-e', `exec cat > ${name}.txt`]);
    await bench.window(({ title, state }) => title === name && state === 'focused');
    await bench.copy('earlier');
    const { output, exited } = host(
      [click({ x: 99, y: 99 }), type('Hi ', 'terminal'), type('谢', 'terminal'), press('enter')],
      command(),
    );
    expect(await exited).toEqual([0, null]);
    expect(JSON.parse(await output)).toEqual({ bytes: 1920 * 1080 * 4 });
    await expect.poll(() => readFileSync(path.join(bench.desktop.home, `${name}.txt`), 'utf8')).toBe('Hi 谢\n');
    expect([bench.workers('input'), await bench.clipboard()]).toEqual([[], 'earlier']);
    await bench.copy('later');
    await expect.poll(() => bench.workers('clipboard')).toEqual([]);
  });

  test('a kill in mid-gesture leaves no button down and no process', async () => {
    const pad = await bench.openPad();
    const { child } = host([{ kind: 'hold', point: { x: 200, y: 200 }, ms: 60_000 }]);
    await expect.poll(() => pad.received('down')).toHaveLength(1);
    child.kill('SIGKILL');
    await expect.poll(() => pad.received('up')).toHaveLength(1);
    await expect.poll(() => bench.workers('input')).toEqual([]);
  });

  test('a kill in mid-drag drops nothing on the way', async () => {
    const onTheWay = await bench.openPad({ x: 300, width: 1200, carries: true });
    const source = await bench.openPad({ width: 150, carries: true });
    const { child } = host([{ kind: 'drag', from: { x: 150, y: 150 }, to: { x: 1400, y: 150 }, holding: [] }]);
    const isUnderWay = ({ point, buttons }) => buttons > 0 && point.x > 900;
    await expect.poll(async () => isUnderWay(await bench.pointer()), { interval: 1 }).toBe(true);
    child.kill('SIGKILL');
    await expect.poll(() => source.received('lift', 'end')).toHaveLength(2);
    expect(onTheWay.received('drop')).toEqual([]);
    await expect.poll(() => bench.workers('input')).toEqual([]);
  });

  test('a kill in mid-paste leaves the clipboard as it was', async () => {
    const pad = await bench.openPad();
    await bench.copy('earlier');
    const { child } = host([type('谢')]);
    await expect.poll(() => pad.received('key')).toHaveLength(1);
    child.kill('SIGKILL');
    await expect.poll(bench.clipboard).toBe('earlier');
  });
});
