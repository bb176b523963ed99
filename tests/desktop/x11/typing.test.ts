import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import type { TreeNode } from '../../../src-main/ports/device';
import { centre } from '../../../src-shared/geometry';
import { NAMED_KEYS } from '../../../src-shared/keys';
import { openFixture, type Toolkit } from '../../support/toolkits';
import { click, failure, press, type, useDevice } from '../../support/x11';

const bench = useDevice();
afterEach(() => bench.setLayout('us'));

const LAYOUTS = [
  ['us', 0],
  ['fr', 0],
  ['de', 0],
  ['ru', 0],
  ['us,ru', 1],
  ['de,fr', 1],
] as const;
/** Each short piece goes as keys under the layouts that have them. */
const PIECES = [
  'a_b+c@x.io "<{|}>" ',
  'Größe ',
  'Привет ',
  'teh 1/2 éç€ ',
  '^`~ ',
  'a_b+c@x.io "<{|}>" Größe Привет 谢谢谢 😀\nsecond\tline',
];
const LONG = Array.from('Größe Привет 谢谢 😀 it’s "x" – y…\n'.repeat(70)).slice(0, 2000).join('');

interface Editor {
  into: 'field' | 'terminal';
  text(): unknown;
}

async function notesOf(toolkit: Toolkit): Promise<Editor> {
  const fixture = await openFixture(bench.desktop, toolkit);
  onTestFinished(() => fixture.stop());
  const find = (node?: TreeNode): TreeNode | undefined =>
    node?.name === 'Notes' && node.role === 'textbox' ? node : node?.children.map(find).find(Boolean);
  let notes: TreeNode | undefined;
  await expect
    .poll(async () => {
      const window = await bench.window(({ title, state }) => title.startsWith(fixture.title) && state === 'focused');
      return (notes = find((await bench.device.trees.read(window, [], 'showing', new AbortController().signal)).root));
    })
    .toBeDefined();
  await bench.perform(click(centre(notes!.bounds)));
  return { into: 'field', text: () => fixture.last('Notes') };
}

async function xterm(): Promise<Editor> {
  const file = path.join(bench.desktop.home, 'terminal.txt');
  bench.start('xterm', ['-e', 'stty -icanon; exec > terminal.txt; printf "\\033]0;Ready\\007" >&2; exec cat']);
  await bench.window(({ title, state }) => title === 'Ready' && state === 'focused');
  return { into: 'terminal', text: () => readFileSync(file, 'utf8') };
}

async function writer(): Promise<Editor> {
  const { home } = bench.desktop;
  const paragraphs = '<office:body><office:text/></office:body>';
  const space = 'xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"';
  const kind = 'office:mimetype="application/vnd.oasis.opendocument.text"';
  writeFileSync(
    path.join(home, 'empty.fodt'),
    `<?xml version="1.0"?><office:document ${space} ${kind}>${paragraphs}</office:document>`,
  );
  const user = path.join(home, '.config/libreoffice/4/user');
  await bench.desktop.run('mkdir', '-p', user);
  const setting = (group: string, name: string, value: string) =>
    `<item oor:path="/org.openoffice.${group}"><prop oor:name="${name}"><value>${value}</value></prop></item>`;
  writeFileSync(
    path.join(user, 'registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${[
      setting('Office.Common/Misc', 'ShowTipOfTheDay', 'false'),
      setting('Office.Common/Misc', 'FirstRun', 'false'),
      setting('Setup/Product', 'ooSetupLastVersion', '99.0'),
    ].join('')}</oor:items>`,
  );
  bench.start('soffice', ['--norestore', '--nologo', 'empty.fodt']);
  const window = await bench.window(({ title, state }) => title.startsWith('empty.fodt') && state === 'focused');
  onTestFinished(() => void process.kill(window.pid!, 'SIGKILL'));
  // Selecting all offers the text as the primary selection, which leaves the clipboard alone.
  const text = async () => {
    await bench.perform(press('ctrl+a'));
    return bench.desktop.run('xclip', '-o').catch(() => '');
  };
  return { into: 'field', text };
}

describe.each([
  ['GTK 3', () => notesOf('gtk3')],
  ['GTK 4', () => notesOf('gtk4')],
  ['Qt', () => notesOf('qt')],
  ['Chromium', () => notesOf('chromium')],
  ['Firefox', () => notesOf('firefox')],
  ['xterm', xterm],
  ['LibreOffice', writer],
])('%s', (_, open) => {
  test('gets any text exactly, under every layout, with Caps Lock on and off', async () => {
    const editor = await open();
    await bench.copy('earlier');
    let expected = '';
    const add = async (text: string) => {
      await bench.perform(type(text, editor.into));
      expected += text;
    };
    for (const [layout, group] of LAYOUTS) {
      for (const capsLock of [false, true]) {
        await bench.setLayout(layout, { group, capsLock });
        await add(`[${layout} ${capsLock}]`);
        for (const piece of PIECES) await add(piece);
        expect(await bench.locks()).toEqual({ capsLock, group });
      }
    }
    await add(LONG);
    await expect.poll(() => editor.text()).toBe(expected);
    expect(await bench.clipboard()).toBe('earlier');

    // A shortcut works although no layout has its letter.
    await bench.setLayout('ru');
    await bench.perform(press('ctrl+a'));
    await bench.perform(type('ж', editor.into));
    await expect.poll(() => editor.text()).toBe(editor.into === 'terminal' ? `${expected}\u0001ж` : 'ж');
  });
});

test.each([
  ['us', 0, 'A?', ['A', 'question']],
  ['de', 0, 'ß@z', ['ssharp', 'at', 'z']],
  ['fr', 0, 'é1#', ['eacute', '1', 'numbersign']],
  ['us,ru', 1, 'Яq', ['Cyrillic_YA', 'q']],
])('short text arrives as key presses under %s', async (layout, group, text, keys) => {
  const pad = await bench.openPad();
  await bench.setLayout(layout, { group, capsLock: true });
  await bench.perform(type(text));
  await expect.poll(() => pad.received('key').map(({ key }) => key)).toEqual(keys);
});

test.each(LAYOUTS)('ctrl+s saves in Mousepad under %s, and the layout stays', async (layout, group) => {
  const file = path.join(bench.desktop.home, `${layout}.txt`);
  writeFileSync(file, '');
  await bench.setLayout(layout, { group });
  const keymap = () => bench.desktop.run('xmodmap', '-pke');
  const before = await keymap();
  bench.start('mousepad', ['--disable-server', file], {
    XDG_CONFIG_HOME: `${file}.config`,
    XDG_DATA_HOME: `${file}.data`,
    GSETTINGS_BACKEND: 'memory',
  });
  await bench.window(({ title, state }) => title.includes(`${layout}.txt`) && state === 'focused');
  await bench.perform(type('1'));
  await bench.perform(press('ctrl+s'));
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('1');
  expect(await keymap()).toBe(before);
});

test('presses every named key, also those that the layout lacks', async () => {
  const pad = await bench.openPad();
  // The window manager takes Print Screen.
  const names = NAMED_KEYS.filter((name) => !['printscreen', 'capslock'].includes(name));
  for (const name of [...names, 'é', 'ctrl++']) await bench.perform(press(name));
  const spelt = { Return: 'enter', eacute: 'é' } as Record<string, string>;
  await expect
    .poll(() => pad.received('key').map(({ key }) => spelt[key] ?? key.toLowerCase().replace('_', '')))
    .toEqual([...names, 'é', 'plus']);
  await bench.perform(press('capslock'));
  expect(await bench.locks()).toMatchObject({ capsLock: true });
});

test('refuses text that is not text, or too long', async () => {
  for (const text of ['a\u001b[201~', 'a\0', '\ud83d']) {
    await expect(bench.perform(type(text))).rejects.toMatchObject(failure('script', 'not-text'));
  }
  await expect(bench.perform(type('a'.repeat(1_000_001)))).rejects.toMatchObject(failure('script', 'text-too-long'));
});
