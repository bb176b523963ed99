import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readSession } from '../../../src-main/devices/freedesktop/session';
import { Connection } from '../../../src-main/devices/x11/connection';
import type { InputMethodCalls } from '../../../src-main/devices/x11/input-method/input-method.worker';
import { findFramework, relaysOf } from '../../../src-main/devices/x11/input-method/framework';
import { startWorker } from '../../../src-main/devices/x11/workers';
import { Failure } from '../../../src-shared/failure';
import { openForm } from '../../support/keyboard';
import { press, type, useDevice } from '../../support/x11';

const bench = useDevice({ screen: '1000x600' });
const TEXT = 'san diego 92101, CA.';
type Form = Awaited<ReturnType<typeof openForm>>;

/** What the person's own keys now make. Pinyin turns them into Chinese. */
async function byHand(form: Form): Promise<string> {
  await bench.perform(press('ctrl+a'));
  await bench.perform(press('backspace'));
  await expect.poll(() => form.held().form).toBe('');
  await bench.xdotool('key n i h a o space');
  await expect.poll(() => form.held().form).toMatch(/你好|nihao $/);
  return form.held().form;
}

/** Fcitx switches the field that it last heard of, which is the form's for certain once a key has passed through. */
async function reachField(form: Form): Promise<void> {
  await bench.perform(type('1'));
  await expect.poll(() => form.held().form).toBe('1');
  await bench.perform(press('backspace'));
  await expect.poll(() => form.held().form).toBe('');
}

/** Ends the framework with the test, in a way that lets it end its children. */
function run(command: string, args: string[]): void {
  const child = bench.desktop.spawn(command, args);
  onTestFinished(() => new Promise<void>((ended) => child.once('exit', () => ended()).kill()));
}

/** Fcitx 5.0 can leave an X event unread until the next comes. On a desktop this quiet, Tk would wait for ever. */
async function keepEventsComing(): Promise<void> {
  const x = await Connection.open(readSession(bench.desktop.env).display);
  const { _OSCAR_CLOCK, STRING } = x.atoms;
  const timer = setInterval(() => x.client.ChangeProperty(0, x.root, _OSCAR_CLOCK, STRING, 8, []), 20);
  onTestFinished(() => {
    clearInterval(timer);
    x.close();
  });
}

const FRAMEWORKS = {
  ibus: {
    start: async () => {
      run('ibus-daemon', ['--xim', '--panel=disable']);
      await expect.poll(() => bench.desktop.run('ibus', 'list-engine')).toContain('libpinyin');
    },
    // It fails after the switch, over a layout that the engine does not name.
    switchOn: () => bench.desktop.run('ibus', 'engine', 'libpinyin').catch(() => {}),
    current: async () => (await bench.desktop.run('ibus', 'engine')).trim(),
    pinyin: 'libpinyin',
    inNewWindow: 'libpinyin',
  },
  fcitx: {
    start: async () => {
      const folder = path.join(bench.desktop.home, '.config/fcitx5');
      mkdirSync(folder, { recursive: true });
      const items = ['keyboard-us', 'pinyin'].map((name, index) => `[Groups/0/Items/${index}]\nName=${name}\n`);
      const group = '[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n';
      writeFileSync(path.join(folder, 'profile'), `${group}${items.join('')}[GroupOrder]\n0=Default\n`);
      await keepEventsComing();
      run('fcitx5', ['--disable=cloudpinyin,ibusfrontend']);
      const names = [
        '--session',
        '--print-reply',
        '--dest=org.freedesktop.DBus',
        '/',
        'org.freedesktop.DBus.ListNames',
      ];
      await expect.poll(() => bench.desktop.run('dbus-send', ...names)).toContain('org.fcitx.Fcitx5');
    },
    switchOn: () => bench.desktop.run('fcitx5-remote', '-o'),
    current: async () => (await bench.desktop.run('fcitx5-remote', '-n')).trim(),
    pinyin: 'pinyin',
    inNewWindow: 'keyboard-us',
  },
};

describe.each(['ibus', 'fcitx'] as const)('with Pinyin on in %s', (name) => {
  const { start, switchOn, current, pinyin, inNewWindow } = FRAMEWORKS[name];
  const env = { GTK_IM_MODULE: name, XMODIFIERS: `@im=${name}`, LANG: 'C.UTF-8' };
  async function open(kind: string): Promise<Form> {
    const form = await openForm(bench, kind, env);
    await reachField(form);
    await expect.poll(() => switchOn().then(current)).toBe(pinyin);
    return form;
  }

  test('text arrives as written, and it is on again afterwards, also after a stop or a crash', async () => {
    await start();
    const form = await open('gtk-honest');
    expect(await byHand(form)).toBe('你好');
    await bench.perform(type(TEXT));
    await bench.perform(type(' Größe'));
    await expect.poll(() => form.held().form).toBe(`你好${TEXT} Größe`);
    expect(await byHand(form)).toBe('你好');

    const stop = new AbortController();
    const typing = bench.perform(type('a'.repeat(64)), stop.signal).catch(() => {});
    await expect.poll(() => form.held().form, { interval: 1 }).toContain('a');
    stop.abort();
    await typing;
    await bench.device.input.release();
    expect(form.held().form).toMatch(/^你好a+$/);
    expect(await byHand(form)).toBe('你好');

    // To its keeper, a crash of OSCAR is the end of their channel.
    const keeper = startWorker<InputMethodCalls>('input-method', bench.desktop.env, new Failure('script', 'x', '', ''));
    const [frame] = /(?<=Parent window id: )\w+/.exec(
      await bench.desktop.run('xwininfo', '-children', '-id', form.id),
    )!;
    await keeper.call('setAside', readSession(bench.desktop.env), [Number(form.id), Number(frame)]);
    expect(await current()).not.toBe(pinyin);
    keeper.abandon();
    await keeper.exited;
    expect(await byHand(form)).toBe('你好');
  });

  test('a thief gets none of the text, and the form has its input method back', async () => {
    await start();
    const form = await open('tk');
    await expect(bench.perform(type(TEXT))).rejects.toThrow('only 3 of');
    expect(form.held()).toEqual({ form: 'san', thief: '' });
    await form.activate();
    await expect.poll(current).toBe(pinyin);
  });

  test('text arrives as written in a form that is slow to take the keyboard', async () => {
    await start();
    const form = await open('gtk-slow');
    await openForm(bench, 'gtk-honest', env);
    await expect.poll(current).toBe(inNewWindow);
    await form.activate();
    await bench.perform(type(TEXT));
    await expect.poll(() => form.held().form).toBe(TEXT);
    expect(await byHand(form)).toBe('你好');
  });

  test('the rest of the text arrives as written when typing goes on straight after a theft', async () => {
    await start();
    const form = await open('gtk');
    await expect(bench.perform(type(TEXT))).rejects.toThrow('only 3 of');
    await form.activate();
    await bench.perform(press('end'));
    await bench.perform(type(TEXT.slice(3)));
    await expect.poll(form.held).toEqual({ form: TEXT, thief: '' });
    expect(await byHand(form)).toBe('你好');
  });
});

test('an engine of IBus keeps the mode that the person gave it', async () => {
  const { start, switchOn, current } = FRAMEWORKS.ibus;
  await start();
  const form = await openForm(bench, 'gtk-honest', { GTK_IM_MODULE: 'ibus' });
  await expect.poll(() => switchOn().then(current)).toBe('libpinyin');
  expect(await byHand(form)).toBe('你好');
  await bench.xdotool('key Shift_L');
  expect(await byHand(form)).toBe('nihao ');
  await bench.perform(type('more'));
  expect([await current(), await byHand(form)]).toEqual(['libpinyin', 'nihao ']);
});

test.each([
  ['ibus', 'ibus-x11'],
  ['fcitx', 'dbus-daemon'],
] as const)('keys are waited for while %s has them in %s, which is not its child', async (name, program) => {
  await FRAMEWORKS[name].start();
  const [x, framework] = [
    await Connection.open(readSession(bench.desktop.env).display),
    (await findFramework(readSession(bench.desktop.env)))!,
  ];
  onTestFinished(() => [x, framework].forEach((one) => one.close()));
  const relays = async () => (await relaysOf(x, framework)).map((pid) => readFileSync(`/proc/${pid}/comm`, 'utf8'));
  await expect.poll(relays).toContain(`${program}\n`);
});
