import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changesBetween } from '../../src-main/devices/differences';
import { keepToken, readToken } from '../../src-main/devices/wayland/restore-token';

const sample = path.resolve(import.meta.dirname, '../fixtures/stored/v1');
const TOKEN = '5f1c8a52-3b7e-4d09-9a64-2e8d7c0b1f33';

test('a restore token of version 1 opens, is kept for its owner only, and counts as none when damaged', async () => {
  expect(await readToken(sample)).toBe(TOKEN);
  const home = mkdtempSync(path.join(tmpdir(), 'oscar-token-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const file = path.join(home, 'wayland.json');
  await keepToken(home, TOKEN);
  expect(readFileSync(file, 'utf8')).toBe(readFileSync(path.join(sample, 'wayland.json'), 'utf8'));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  for (const text of ['', '{', '{"version":1,"restoreToken":"x"}', `{"version":2,"restoreToken":"${TOKEN}"}`]) {
    writeFileSync(file, text);
    expect(await readToken(home)).toBeUndefined();
  }
});

test('a redraw is told as tightly as a caret needs, in the coordinates of the whole screen', () => {
  const monitor = { x: 100, y: 50, width: 20, height: 10 };
  const [before, after] = [Buffer.alloc(800), Buffer.alloc(800)];
  for (const [x, y] of [
    [7, 1],
    [5, 2],
    [6, 3],
    [19, 9],
  ])
    after[(y * 20 + x) * 4 + 1] = 1;
  expect(changesBetween(before, after, monitor)).toEqual([
    { x: 105, y: 51, width: 3, height: 3 },
    { x: 119, y: 59, width: 1, height: 1 },
  ]);
});
