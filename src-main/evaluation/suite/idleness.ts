import { readdir, readFile } from 'node:fs/promises';
import { Progress } from '../../base/progress';

const QUIET_LOOKS = 6;
const POLL_MS = 50;
/** A program that animates never rests. */
const PATIENCE_MS = 20_000;

async function isBusy(pid: string): Promise<boolean> {
  for (const thread of await readdir(`/proc/${pid}/task`).catch(() => [])) {
    const read = (name: string): Promise<string> =>
      readFile(`/proc/${pid}/task/${thread}/${name}`, 'utf8').catch(() => '');
    if (/\) [RD] /.test(await read('stat'))) return true;
    for (const child of (await read('children')).match(/\d+/g) ?? []) if (await isBusy(child)) return true;
  }
  return false;
}

/**
 * A window has its title before it is drawn. Unlike a still screen, a program with no thread that wants to run has
 * finished drawing on a loaded machine too.
 */
export async function untilIdle(pid: number | undefined, signal: AbortSignal): Promise<void> {
  const progress = Progress.within(PATIENCE_MS, signal);
  for (let quiet = 0; quiet < QUIET_LOOKS && !progress.isOver;) {
    await progress.sleep(POLL_MS);
    quiet = (await isBusy(String(pid))) ? 0 : quiet + 1;
  }
}
