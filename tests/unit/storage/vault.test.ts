import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { API_KEY } from '../../../src-main/ports/storage';
import { readEnvironment } from '../../../src-main/base/environment';
import { openStorage } from '../../../src-main/storage';
import { failure, scratchFolder, scratchStorage } from './scratch';

test('a secret in a file lasts, and one in memory does not', async () => {
  const { vault, reopen } = await scratchStorage();
  await Promise.all([vault.set(API_KEY, 'key', 'file'), reopen().vault.set('__proto__', 'pä\n密', 'file')]);
  await vault.set('pin', '0042', 'memory');
  expect(await vault.list()).toContainEqual({ name: 'pin', place: 'memory' });
  expect(await vault.get('pin')).toBe('0042');
  const later = reopen().vault;
  expect(await Promise.all([API_KEY, '__proto__', 'pin'].map((name) => later.get(name)))).toEqual([
    'key',
    'pä\n密',
    undefined,
  ]);
});

test('a secret that is moved or deleted leaves no copy', async () => {
  const { home, vault } = await scratchStorage();
  await vault.set('a', 'first', 'file');
  await vault.set('b', 'second', 'file');
  await vault.set('a', 'third', 'memory');
  await vault.delete('b');
  expect(await vault.list()).toEqual([{ name: 'a', place: 'memory' }]);
  expect(await readFile(path.join(home, 'secrets.json'), 'utf8')).not.toMatch(/first|second|third/);
});

test.runIf(process.platform === 'linux').each(['no bus', 'a bus that is gone'])(
  'with %s there is no system store, and no falling back',
  async (which) => {
    const folder = await scratchFolder();
    const { vault } = openStorage(
      readEnvironment({ OSCAR_HOME: folder, XDG_RUNTIME_DIR: which === 'no bus' ? undefined : folder }),
    );
    await vault.set('a', 'old', 'file');
    expect(await vault.hasSystemStore()).toBe(false);
    await expect(vault.set('a', 'new', 'system')).rejects.toMatchObject(failure('no-secret-store'));
    expect(await vault.get('a')).toBe('old');
    expect(await vault.get('never')).toBeUndefined();
  },
);

test.each([
  ['two words', 'x'],
  ['', 'x'],
  ['a', ''],
])('the name %j with the value %j is refused', async (name, value) => {
  const { vault } = await scratchStorage();
  await expect(vault.set(name, value, 'file')).rejects.toMatchObject(failure('invalid-secret'));
});

test('a damaged file is kept, and not quoted', async () => {
  const { home, vault } = await scratchStorage();
  const file = path.join(home, 'secrets.json');
  await mkdir(home);
  await writeFile(file, '{"value": hunter2}');
  const error = await vault.set('a', 'b', 'file').catch((thrown) => thrown);
  expect(error).toMatchObject(failure('damaged-file', file));
  expect(error.message).not.toContain('hunter2');
  expect(await readFile(file, 'utf8')).toContain('hunter2');
});
