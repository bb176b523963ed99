import { readdir, readFile } from 'node:fs/promises';
import type { TrialDesktop } from '../task';

interface Process {
  pid: number;
  parent: number;
  name: string;
  /** Running, or waiting for the disk. */
  isBusy: boolean;
}

/** The live processes of this desktop and of no other: those that have its runtime folder, and their descendants. */
export async function processesOf({ env }: TrialDesktop): Promise<Process[]> {
  const mark = `XDG_RUNTIME_DIR=${env.XDG_RUNTIME_DIR}`;
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(Number);
  const live = (await Promise.all(pids.map(describe))).filter((one) => one !== undefined);
  const marks = await Promise.all(live.map(async ({ pid }) => (await read(pid, 'environ')).split('\0').includes(mark)));
  const own = new Set(live.filter((_, index) => marks[index]));
  // Chromium overwrites its environment.
  for (const { pid } of own) for (const child of live) if (child.parent === pid) own.add(child);
  return [...own].filter(({ pid }) => pid !== process.pid);
}

export async function describe(pid: number): Promise<Process | undefined> {
  const [, name = '', state = 'X', parent] = /\((.*)\) (\w) (\d+)/s.exec(await read(pid, 'stat')) ?? [];
  return 'ZX'.includes(state) ? undefined : { pid, parent: Number(parent), name, isBusy: 'RD'.includes(state) };
}

function read(pid: number, file: string): Promise<string> {
  return readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
}
