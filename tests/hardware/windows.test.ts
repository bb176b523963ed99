import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { windowsDriver } from '../../src-main/devices/windows';
import { deviceContract } from '../support/contract';
import { PAD, padWindows } from '../support/windows/pad';

test('the doctor finds nothing to mend, and UI Automation answers', async () => {
  expect((await windowsDriver(process.env).diagnose()).filter(({ status }) => status !== 'ok')).toEqual([]);
});

deviceContract('Windows', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'oscar-contract-'));
  const device = await windowsDriver(process.env).connect();
  const before = new Set((await device.screen.windows()).map(({ id }) => id));
  const opened: ChildProcess[] = [];
  const { stage } = padWindows(folder, (...args) => opened.push(spawn(process.execPath, [PAD, ...args])));
  return {
    ...stage,
    device,
    // Every edition has it. Unlike Notepad, it brings back none of the user's documents.
    app: { name: 'charmap', isWindow: ({ id, app }) => app === 'charmap' && !before.has(id) },
    async stop() {
      for (const child of opened) child.kill();
      await device.close();
      rmSync(folder, { recursive: true, maxRetries: 5 });
    },
  };
});
