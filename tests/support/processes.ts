import { readdir, readFile } from 'node:fs/promises';

const about = (pid: number, what: string) => readFile(`/proc/${pid}/${what}`, 'utf8').catch(() => '');

export async function isRunning(pid: number) {
  return /^State:\s+[^ZX]/m.test(await about(pid, 'status'));
}

/** The processes that were started with this `NAME=value`. */
export async function processesWith(variable: string) {
  const pids = (await readdir('/proc')).map(Number).filter((pid) => pid > 0);
  const environments = await Promise.all(pids.map((pid) => about(pid, 'environ')));
  return pids.filter((_, index) => environments[index].split('\0').includes(variable));
}
