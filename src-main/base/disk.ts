import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import stubbornFs from 'stubborn-fs';
import { Failure, messageOf, setupFailure } from '../../src-shared/failure';
import { clock } from './clock';

export const OWNER_ONLY = 0o600;
const OWNER_ONLY_FOLDER = 0o700;

/** A lock is held for one read and one write, so one this old was left by a crash. */
const STALE_LOCK_MS = 10_000;
const LOCK_POLL_MS = 15;
/** Windows refuses a rename for as long as anyone, such as a virus scanner, has either file open. */
const RENAME_RETRIES = { timeout: process.platform === 'win32' ? 1500 : 0, interval: 30 };

type Verb = 'read' | 'write' | 'delete';

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

export function isFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
}

export function diskFailure(verb: Verb, file: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (isFull(error)) {
    return setupFailure('disk-full', `There is no room to write ${file}.`, 'Free some space on that disk.');
  }
  return setupFailure(
    'storage-failed',
    `Could not ${verb} ${file} (${messageOf(error)}).`,
    'Check that it is yours to read and write, or set OSCAR_HOME to another folder.',
  );
}

export function writing<T>(file: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    throw diskFailure('write', file, error);
  });
}

/** For a `catch`: lets a missing file pass, and makes a Failure of any other trouble. */
export function unlessMissing(verb: Verb, file: string): (error: unknown) => undefined {
  return (error) => {
    if (!isMissing(error)) throw diskFailure(verb, file, error);
  };
}

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
}

/** A missing folder has none. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(unlessMissing('read', folder))) ?? [];
}

/**
 * A reader, or a crash, finds the old content or the new and never a part. A link stays a link. write-file-atomic and
 * atomically take a short write to a full disk for a whole one.
 */
export async function replaceFile(file: string, content: string | Uint8Array, { flush = false } = {}): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, content, { flag: 'wx', mode: OWNER_ONLY, flush });
    await stubbornFs.retry.rename(RENAME_RETRIES)(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Runs `work` while no other process does so for this file. Unlike `tryLock`, it holds across containers and users. */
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
