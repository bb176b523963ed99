import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { clock } from '../../base/clock';

const MS_PER_TICK = 10;
const POLL_MS = 4;

/** `/proc` is in memory, and a process or thread may end at any moment. */
function orNothing<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function statOf(folder: string): {
  isRunnable: boolean;
  hasEnded: boolean;
  parent: number;
  group: number;
  cpuMs: number;
} {
  const fields = orNothing(() => {
    const line = readFileSync(`${folder}/stat`, 'latin1');
    return line.slice(line.lastIndexOf(')') + 2).split(' ');
  });
  const [state, parent = 0, group = 0] = fields;
  const ticks = Number(fields[11] ?? 0) + Number(fields[12] ?? 0);
  return {
    isRunnable: state === 'R' || state === 'D',
    hasEnded: state === 'Z' || state === 'X',
    parent: Number(parent),
    group: Number(group),
    cpuMs: ticks * MS_PER_TICK,
  };
}

function allProcesses(): number[] {
  return orNothing(() => readdirSync('/proc'))
    .map(Number)
    .filter((each) => each > 0);
}

export function processesInGroup(leader: number | undefined): number[] {
  return allProcesses().filter((pid) => {
    const { group, hasEnded } = statOf(`/proc/${pid}`);
    return group === leader && !hasEnded;
  });
}

/** One that has ended but has not been reaped yet is not. */
export async function isRunning(pid: number | undefined): Promise<boolean> {
  return /^State:\s+[^ZX]/m.test(await readFile(`/proc/${pid}/status`, 'utf8').catch(() => ''));
}

interface Patience {
  cpuMs: number;
  ms: number;
}

/** Tells whether programs on this machine still have work to do. */
export class Processes {
  #parents = new Map<number, number>();
  /** The thread that was last found at work most likely still is. */
  #lastBusy = '';

  /** The process and all that it started, such as a browser's pages, but never OSCAR itself. */
  familyOf(pid: number): number[] {
    const running = allProcesses();
    const known = this.#parents;
    this.#parents = new Map(running.map((each) => [each, known.get(each) ?? statOf(`/proc/${each}`).parent]));
    const from = (one: number): number[] =>
      one === process.pid ? [] : [one, ...running.filter((each) => this.#parents.get(each) === one).flatMap(from)];
    return from(pid);
  }

  /**
   * Waits until none of them has work to do. One that never rests, as with a video, is waited for only until it has
   * used `cpuMs`, which takes as much longer as the machine is busy. `between` runs between two looks, and ends the
   * wait by giving true.
   */
  async idle(pids: readonly number[], { cpuMs, ms }: Patience, between: () => Promise<boolean>): Promise<void> {
    const [enough, deadline] = [this.#cpuMsOf(pids) + cpuMs, clock.now() + ms];
    // Work that is passing from one thread to another can slip by a single look.
    for (let calm = 0; ;) {
      calm = this.#areAtWork(pids) ? 0 : calm + 1;
      if (calm === 2 || (await between()) || clock.now() > deadline) return;
      if (calm > 0) continue;
      if (this.#cpuMsOf(pids) >= enough) return;
      await clock.sleep(POLL_MS);
    }
  }

  /** True also while a thread only waits for its turn on a busy machine. */
  #areAtWork(pids: readonly number[]): boolean {
    if (this.#lastBusy && statOf(this.#lastBusy).isRunnable) return true;
    const threads = pids.flatMap((pid) =>
      orNothing(() => readdirSync(`/proc/${pid}/task`)).map((thread) => `/proc/${pid}/task/${thread}`),
    );
    this.#lastBusy = threads.find((thread) => statOf(thread).isRunnable) ?? '';
    return this.#lastBusy !== '';
  }

  #cpuMsOf(pids: readonly number[]): number {
    return pids.reduce((sum, pid) => sum + statOf(`/proc/${pid}`).cpuMs, 0);
  }
}
