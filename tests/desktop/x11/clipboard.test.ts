import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { failure, press, type, useDevice } from '../../support/x11';

const bench = useDevice();
const shell = (command: string) => bench.desktop.run('sh', '-c', command);
const targets = async () => (await shell('xclip -o -selection clipboard -t TARGETS')).trim().split('\n');

async function openEditor() {
  const name = `${crypto.randomUUID()}.txt`;
  const file = path.join(bench.desktop.home, name);
  writeFileSync(file, '');
  const child = bench.start('mousepad', ['--disable-server', file], {
    XDG_DATA_HOME: `${file}.data`,
    GSETTINGS_BACKEND: 'memory',
  });
  await bench.window(({ title, state }) => title.includes(name) && state === 'focused');
  const saved = async () => {
    await bench.perform(press('ctrl+s'));
    return readFileSync(file, 'utf8');
  };
  return { child, saved };
}

test('an empty clipboard stays empty', async () => {
  const editor = await openEditor();
  await bench.perform(type('谢'));
  await expect(bench.clipboard()).rejects.toThrow('not available');
  await expect.poll(editor.saved).toBe('谢');
});

test('the stamp changes with each copy, and neither with a paste nor with copying nothing', async () => {
  const stamp = () => bench.device.input.clipboardStamp!();
  const editor = await openEditor();
  const stamps = [await stamp()];
  for (const text of ['谢', 'ü\n']) {
    await bench.perform(type(text));
    await bench.perform(press('ctrl+c'));
    expect(await stamp()).toBe(stamps.at(-1));
    // The second copy is of the same text, by the program that owns the clipboard already.
    for (const chord of ['ctrl+a ctrl+c', 'ctrl+c']) {
      for (const one of chord.split(' ')) await bench.perform(press(one));
      stamps.push(await stamp());
    }
    await bench.perform(press('ctrl+end'));
  }
  expect(new Set(stamps).size).toBe(5);
  await expect.poll(editor.saved).toBe('谢ü\n');
});

test('a large picture survives a large paste', async () => {
  const editor = await openEditor();
  writeFileSync(path.join(bench.desktop.home, 'picture'), randomBytes(3_000_000));
  bench.start('xclip', ['-quiet', '-selection', 'clipboard', '-t', 'image/png', 'picture']);
  await expect.poll(targets).toContain('image/png');
  const text = 'Привет, 谢谢 and a good deal more besides\n'.repeat(6000);
  await bench.perform(type(text));
  expect(await targets()).toEqual(['TARGETS', 'TIMESTAMP', 'image/png']);
  expect(await shell('xclip -o -selection clipboard -t image/png | cmp - picture && echo same')).toBe('same\n');
  await expect.poll(async () => (await editor.saved()) === text).toBe(true);
});

test('what an application copied keeps all its formats, and pastes straight after typing', async () => {
  const editor = await openEditor();
  await bench.perform(type('copied'));
  for (const chord of ['ctrl+a', 'ctrl+c']) await bench.perform(press(chord));
  await expect.poll(bench.clipboard).toBe('copied');
  const formats = async () => (await targets()).filter((name) => !/TARGETS|TIMESTAMP|MULTIPLE/.test(name)).sort();
  const before = await formats();
  await bench.perform(type('谢'));
  expect(await formats()).toEqual(before);
  await bench.perform(press('ctrl+v'));
  await expect.poll(editor.saved).toBe('谢copied');
});

test('other programs cannot read the text, and an abort puts the clipboard back', async () => {
  const pad = await bench.openPad();
  await bench.copy('earlier');
  const stop = new AbortController();
  const typing = bench.perform(type('secret 谢'), stop.signal);
  await expect.poll(() => pad.received('key')).toHaveLength(1);
  expect(await targets()).toContain('x-kde-passwordManagerHint');
  await expect(bench.clipboard()).rejects.toThrow('not available');
  stop.abort(new Error('stopped'));
  await expect(typing).rejects.toThrow('stopped');
  await expect.poll(bench.clipboard).toBe('earlier');
});

test("an application that wakes up after the paste has failed does not get the person's clipboard", async () => {
  const editor = await openEditor();
  await bench.copy('private');
  editor.child.kill('SIGSTOP');
  await expect(bench.perform(type('谢'))).rejects.toMatchObject(failure('script', 'paste-refused'));
  editor.child.kill('SIGCONT');
  await bench.perform(type('end'));
  await expect.poll(editor.saved).toContain('end');
  expect([await editor.saved(), await bench.clipboard()]).toEqual(['end', 'private']);
});

test('does not paste over a clipboard that it cannot save', async () => {
  await bench.openPad();
  const owner = await bench.copy('precious');
  owner.kill('SIGSTOP');
  await expect(bench.perform(type('谢'))).rejects.toMatchObject(failure('script', 'clipboard-busy'));
  owner.kill('SIGCONT');
  expect(await bench.clipboard()).toBe('precious');
});
