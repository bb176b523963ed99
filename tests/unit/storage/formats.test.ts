import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { API_KEY } from '../../../src-main/ports/storage';
import { openSample } from './sample';

test('a run of version 1 opens without losing an event', async () => {
  const { home, run, events, frames } = await openSample();
  const lines = (await readFile(path.join(home, 'runs', run.id, 'events.jsonl'), 'utf8')).trim().split('\n');
  expect(events).toMatchObject(lines.slice(1).map((line) => JSON.parse(line)));
  expect(run).toMatchObject({ outcome: 'verified', calls: 3, summary: 'Example Ltd of Zürich is now in the portal.' });
  expect([...frames.values()].map((jpeg) => Buffer.from(jpeg).toString('hex', 0, 2))).toEqual(Array(5).fill('ffd8'));
});

test('settings of version 1 open', async () => {
  const { settings } = await (await openSample()).settings.load();
  expect(settings).toMatchObject({
    mode: 'supervised',
    maxCost: 5,
    hotkeys: { open: 'ctrl+alt+o' },
    savedInstructions: [{ text: 'Print this to PDF', hotkey: 'ctrl+alt+1' }],
  });
});

test('secrets of version 1 open', async () => {
  const { vault } = await openSample();
  expect(await vault.list()).toEqual([
    { name: API_KEY, place: 'system' },
    { name: 'shop', place: 'file' },
  ]);
  expect(await vault.get('shop')).toBe('made-up password');
});
