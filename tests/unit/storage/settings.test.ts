import { lstat, mkdir, readFile, rename, symlink, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { type Settings, settingsSchema } from '../../../src-shared/settings';
import { failure, scratchStorage } from './scratch';

const defaults = settingsSchema.parse({});

async function withFile(content: string | Buffer = '{}') {
  const storage = await scratchStorage();
  const file = path.join(storage.home, 'settings.json');
  await mkdir(storage.home);
  await writeFile(file, content);
  return { ...storage, file, stored: async () => JSON.parse(await readFile(file, 'utf8')) };
}

test('only what differs from the defaults is stored', async () => {
  const { settings, stored } = await withFile();
  const changed = { ...defaults, mode: 'auto' as const, hotkeys: { ...defaults.hotkeys, stop: 'f9' } };
  expect(await settings.update(changed)).toEqual(changed);
  expect(await stored()).toEqual({ version: 1, mode: 'auto', hotkeys: { stop: 'f9' } });

  await settings.update({ overlayPlace: { x: 0.5, y: 0.1 }, mode: defaults.mode, hotkeys: defaults.hotkeys });
  expect(await stored()).toEqual({ version: 1, overlayPlace: { x: 0.5, y: 0.1 } });
  await settings.update({ overlayPlace: undefined });
  expect(await stored()).toEqual({ version: 1 });
});

test('unknown fields are kept', async () => {
  const { settings, stored } = await withFile('{"version":1,"later":[1],"hotkeys":{"dictate":"f8"}}');
  await settings.update({ hotkeys: { ...defaults.hotkeys, stop: 'f9' } });
  expect(await stored()).toEqual({ version: 1, later: [1], hotkeys: { dictate: 'f8', stop: 'f9' } });
});

test.each(['utf8', 'utf16le'] as const)('a file saved as %s with a byte order mark is read', async (encoding) => {
  const { settings } = await withFile(Buffer.from('\ufeff{"theme":"dark"}\r\n', encoding));
  expect(await settings.load()).toEqual({ settings: { ...defaults, theme: 'dark' } });
});

test('updates made at the same time all last', async () => {
  const { reopen } = await scratchStorage();
  const changes: Partial<Settings>[] = [
    { mode: 'auto' },
    { maxCost: 9 },
    { theme: 'dark' },
    { keepDays: 2 },
    { welcomed: true },
  ];
  await Promise.all(changes.map((change) => reopen().settings.update(change)));
  expect((await reopen().settings.load()).settings).toEqual(Object.assign({}, defaults, ...changes));
});

test('a lock left by a crash is taken over', async () => {
  const { settings, file } = await withFile();
  await mkdir(`${file}.lock`);
  await utimes(`${file}.lock`, 0, 0);
  expect(await settings.update({ mode: 'auto' })).toMatchObject({ mode: 'auto' });
});

test('a linked file stays linked', async () => {
  const { settings, file, stored } = await withFile();
  await rename(file, `${file}.real`);
  await symlink(`${file}.real`, file);
  await settings.update({ mode: 'auto' });
  expect((await lstat(file)).isSymbolicLink()).toBe(true);
  expect(await stored()).toMatchObject({ mode: 'auto' });
});

test.each([
  [{ maxCost: -1 }, 'maxCost'],
  [{ hotkeys: { stop: 3 } }, 'hotkeys.stop'],
  [{ colour: 'red' }, 'colour'],
])('the change %j is refused by name', async (change, field) => {
  const { settings, stored } = await withFile();
  await expect(settings.update({ mode: 'auto', ...change } as never)).rejects.toMatchObject(
    failure('invalid-setting', field),
  );
  expect(await stored()).toEqual({});
});

test.each([
  ['{"mode":', 'damaged-file', 'JSON'],
  ['[]', 'damaged-file', 'object'],
  ['{"maxSteps":"many"}', 'damaged-file', 'maxSteps'],
  ['{"version":2,"mode":"auto"}', 'newer-format', 'newer'],
])('%s gives the defaults and a problem, and is never overwritten', async (content, code, words) => {
  const { settings, file } = await withFile(content);
  expect(await settings.load()).toMatchObject({ settings: defaults, ...failure(code, words) });
  await expect(settings.update({ theme: 'dark' })).rejects.toMatchObject(failure(code));
  expect(await readFile(file, 'utf8')).toBe(content);
});

test('a file in an old code page is reported, as writing it back would spoil its words', async () => {
  const { settings, file } = await withFile('');
  const bytes = Buffer.from('{"blockedApps":["Geldbörse"]}', 'latin1');
  await writeFile(file, bytes);
  expect(await settings.load()).toMatchObject(failure('damaged-file', 'UTF-8'));
  await expect(settings.update({ theme: 'dark' })).rejects.toMatchObject(failure('damaged-file'));
  expect(await readFile(file)).toEqual(bytes);
});

test.each([
  ['{"blockedapps":["Bank"]}', '"blockedapps" is not a setting, and may be meant for "blockedApps"'],
  ['{\n"blocked_apps":["Bank"]}', 'line 2, "blocked_apps"'],
  ['{"blockedApp":["Bank"]}', 'meant for "blockedApps"'],
  ['{"blocklist":["Bank"]}', 'meant for "blockedApps"'],
  ['{"baseURL":"http://127.0.0.1:1"}', 'meant for "baseUrl"'],
  ['{"mdoe":"supervised"}', 'meant for "mode"'],
  ['{"Model":"other"}', 'meant for "model"'],
  ['{"Version":2}', 'meant for "version"'],
  ['{"hotkeys":{"Stop":"f9"}}', 'meant for "stop"'],
  ['{"savedInstructions":[{"text":"Print","hotKey":"f9"}]}', 'meant for "hotkey"'],
  ['{"safety":{"blockedApps":["Bank"]}}', 'belongs at the top'],
  ['{"blockedApps":["Bank"],"blockedApps":[]}', 'given twice'],
  ['{\r\n"mode":"auto"\r\n"theme":"dark"}', 'line 3, it is not valid JSON (comma expected)'],
])('the slip in %j is named', async (content, words) => {
  const { settings } = await withFile(content);
  expect(await settings.load()).toMatchObject(failure('damaged-file', words));
});

test('comments and trailing commas are read, and a change keeps the comments', async () => {
  const { settings, file } = await withFile(
    '// Mine\n{\n  "version": 1,\n  "blockedApps": ["Bank",], /* for now */\n  "theme": "dark",\n}\n',
  );
  expect(await settings.load()).toEqual({ settings: { ...defaults, blockedApps: ['Bank'], theme: 'dark' } });
  await settings.update({ maxCost: 9 });
  expect(await readFile(file, 'utf8')).toMatch(/Mine.*for now/s);
  await settings.update({ theme: defaults.theme, maxCost: defaults.maxCost });
  expect(await settings.load()).toEqual({ settings: { ...defaults, blockedApps: ['Bank'] } });
});
