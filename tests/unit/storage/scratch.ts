import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readEnvironment } from '../../../src-main/base/environment';
import { openStorage } from '../../../src-main/storage';

/** A folder that is removed when the test ends. */
export async function scratchFolder() {
  const folder = await mkdtemp(path.join(tmpdir(), 'oscar-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A store whose home does not exist yet. `reopen` stands for another process on the same home. */
export async function scratchStorage() {
  const env = { OSCAR_HOME: path.join(await scratchFolder(), 'home') };
  return { ...openStorage(readEnvironment(env)), reopen: () => openStorage(readEnvironment(env)) };
}

export function failure(code: string, message = '') {
  return { problem: { code, message: expect.stringContaining(message) } };
}
