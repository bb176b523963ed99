import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { z } from 'zod';
import { clock } from '../../base/clock';

/** Setting the clock moves the reckoned time of the boot. */
const BOOT_SLACK_MS = 60_000;

/** The process that writes a record. `birth` tells it from a later one that got the same id. */
export const writerSchema = z.object({ pid: z.number(), birth: z.string().optional() });
export type Writer = z.infer<typeof writerSchema>;

/** On Linux, the tick at which a process started. An empty string for one that has died and not been waited for. */
function birthOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? '' : fields[19];
  } catch {
    return undefined;
  }
}

export function thisWriter(): Writer {
  return { pid: process.pid, birth: birthOf(process.pid) };
}

/** Whether it still runs, given when it last wrote. */
export function lives({ pid, birth }: Writer, wroteAt: number): boolean {
  if (pid <= 0) return false;
  const now = birth === undefined ? undefined : birthOf(pid);
  if (now !== undefined) return now === birth;
  try {
    return wroteAt > clock.date() - uptime() * 1000 - BOOT_SLACK_MS && process.kill(pid, 0);
  } catch {
    return false;
  }
}
