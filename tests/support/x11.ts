import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from 'vitest';
import { readSession } from '../../src-main/devices/freedesktop/session';
import { Connection } from '../../src-main/devices/x11/connection';
import { x11Driver } from '../../src-main/devices/x11/index';
import { pointer } from '../../src-main/devices/x11/queries';
import type { AppWindow, Device, Gesture, PersonInput } from '../../src-main/ports/device';
import type { Point } from '../../src-shared/geometry';
import { parseChord } from '../../src-shared/keys';
import { type Desktop, root, startDesktop } from './desktop';

export const click = (point: Point, more = {}): Gesture => ({
  kind: 'click',
  point,
  button: 'left',
  count: 1,
  holding: [],
  ...more,
});
export const press = (chord: string): Gesture => ({ kind: 'press', chord: parseChord(chord) });
export const type = (text: string, into: 'field' | 'terminal' = 'field'): Gesture => ({ kind: 'type', text, into });
export const failure = (kind: string, code: string) => ({ problem: { kind, code } });

let opened = 0;

/** A desktop and a device on it, for the tests of one file. */
export function useDevice(options?: Parameters<typeof startDesktop>[0]) {
  let observer: Connection;
  const bench = {
    desktop: undefined as unknown as Desktop,
    device: undefined as unknown as Device,

    perform: (gesture: Gesture, signal = new AbortController().signal) => bench.device.input.perform(gesture, signal),
    xdotool: (command: string) => bench.desktop.run('xdotool', ...command.split(' ')),

    async window(matches: (window: AppWindow) => boolean): Promise<AppWindow> {
      let found: AppWindow | undefined;
      const find = async () => (found = (await bench.device.screen.windows()).find(matches));
      await expect.poll(find, { timeout: 90_000 }).toBeDefined();
      return found!;
    },

    /** Starts a program that ends with the test. */
    start(command: string, args: string[], env?: Record<string, string>) {
      const child = bench.desktop.spawn(command, args, env);
      const exited = once(child, 'exit');
      onTestFinished(async () => {
        child.kill('SIGKILL');
        await exited;
      });
      return child;
    },

    /** The options are those of tests/fixtures/x11/pad.py. */
    async openPad(more = {}) {
      const title = `Pad ${++opened} ü谢`;
      const file = path.join(bench.desktop.home, `.pad-${opened}.jsonl`);
      writeFileSync(file, '');
      const settings = { title, colour: '#0000ff', x: 100, y: 100, width: 400, height: 300, ...more };
      const script = path.join(root, 'tests/fixtures/x11/pad.py');
      const child = bench.start('/usr/bin/python3', [script, file, JSON.stringify(settings)]);
      const window = await bench.window((one) => one.title === title && one.state === 'focused');
      const received = (...kinds: string[]) =>
        readFileSync(file, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
          .filter(({ kind }) => kinds.includes(kind));
      return { ...window, child, received };
    },

    /** What the person is heard to do, until the test ends. */
    listen(): PersonInput[] {
      const heard: PersonInput[] = [];
      onTestFinished(bench.device.input.onPerson((input) => heard.push(input)));
      return heard;
    },

    clipboard: () => bench.desktop.run('xclip', '-o', '-selection', 'clipboard'),

    /** Gives the process that owns the clipboard. */
    async copy(text: string) {
      const file = path.join(bench.desktop.home, '.copied');
      writeFileSync(file, text);
      const owner = bench.start('xclip', ['-quiet', '-selection', 'clipboard', file]);
      // xclip offers no TIMESTAMP, which tells it from a keeper that holds the same text.
      const targets = () => bench.desktop.run('xclip', '-o', '-selection', 'clipboard', '-t', 'TARGETS');
      await expect.poll(targets).toBe('TARGETS\nUTF8_STRING\n');
      return owner;
    },

    pointer: () => pointer(observer),

    /** What the server holds to be down. */
    async held() {
      const keys = await observer.demand('QueryKeymap');
      return { keys: keys.filter(Boolean).length, buttons: (await pointer(observer)).buttons };
    },

    locks: () =>
      observer
        .demand('xkb.GetState', 0x100)
        .then(({ lockedMods, lockedGroup }) => ({ capsLock: Boolean(lockedMods & 2), group: lockedGroup })),

    async setLayout(layout: string, { capsLock = false, group = 0 } = {}) {
      await bench.desktop.run('setxkbmap', layout);
      observer.extensions.xkb!.LatchLockState(0x100, 2, capsLock ? 2 : 0, true, group, 0, 0, false, 0);
      await observer.sync();
    },

    /** The ids of the worker processes on this desktop. */
    workers: (name: 'input' | 'clipboard') => processesOn(bench.desktop, `${name}.worker.js`),
  };
  beforeAll(async () => {
    bench.desktop = await startDesktop(options);
    bench.device = await x11Driver(bench.desktop.env).connect();
    observer = await Connection.open(readSession(bench.desktop.env).display);
  });
  afterEach(async () => {
    bench.device.screen.exclude([]);
    expect(await bench.held()).toEqual({ keys: 0, buttons: 0 });
  });
  afterAll(async () => {
    observer.close();
    await bench.device.close();
    await bench.desktop.stop();
  });
  return bench;
}

export function processesOn(desktop: Desktop, command: string): number[] {
  const has = (pid: string, file: string, text: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8').includes(text);
    } catch {
      return false;
    }
  };
  const mark = `XDG_RUNTIME_DIR=${desktop.env.XDG_RUNTIME_DIR}\0`;
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && has(pid, 'cmdline', command) && has(pid, 'environ', mark))
    .map(Number);
}
