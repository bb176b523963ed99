import { randomUUID } from 'node:crypto';
import { mkdir, open, realpath, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { Failure, messageOf } from '../../src-shared/failure';
import { clock } from './clock';

export const OWNER_ONLY = 0o600;
const OWNER_ONLY_FOLDER = 0o700;

/** A lock is held for one read and one write, so one this old was left by a crash. */
const STALE_LOCK_MS = 10_000;
const LOCK_POLL_MS = 15;
const BUSY_TRIES = 100;

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

export function isFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
}

export function diskFailure(verb: 'read' | 'write' | 'delete', file: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (isFull(error)) {
    return new Failure('setup', 'disk-full', `There is no room to write ${file}.`, 'Free some space on that disk.');
  }
  return new Failure(
    'setup',
    'storage-failed',
    `Could not ${verb} ${file} (${messageOf(error)}).`,
    'Check that it is yours to read and write, or set OSCAR_HOME to another folder.',
  );
}

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
}

/** A reader, or a crash, finds the old content or the new and never a part. A link stays a link. */
export async function replaceFile(file: string, content: string | Uint8Array, { flush = false } = {}): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    const handle = await open(draft, 'wx', OWNER_ONLY);
    try {
      await handle.writeFile(content);
      if (flush) await handle.sync();
    } finally {
      await handle.close();
    }
    await renameOver(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Windows refuses for as long as anyone, such as a virus scanner, has either file open. */
async function renameOver(draft: string, target: string): Promise<void> {
  for (let left = process.platform === 'win32' ? BUSY_TRIES : 0; ; left--) {
    try {
      return await rename(draft, target);
    } catch (error) {
      if (left === 0 || !['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
      await clock.sleep(LOCK_POLL_MS);
    }
  }
}

/** Runs `work` while no other process does so for this file. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const lock = `${file}.lock`;
  await makeFolder(path.dirname(file));
  while (!(await takeLock(lock))) await clock.sleep(LOCK_POLL_MS);
  try {
    return await work();
  } finally {
    await rm(lock, { recursive: true, force: true });
  }
}

async function takeLock(lock: string): Promise<boolean> {
  try {
    await mkdir(lock, OWNER_ONLY_FOLDER);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  const held = await stat(lock).catch(() => undefined);
  // A lock from the future means that the clock was set back.
  if (held && Math.abs(clock.date() - held.mtimeMs) > STALE_LOCK_MS) await rm(lock, { recursive: true, force: true });
  return false;
}

/** Gives a function that runs jobs one at a time, in the order in which they came. */
export function createQueue(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => undefined);
    return result;
  };
}
