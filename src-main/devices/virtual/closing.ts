import { Progress } from '../../base/progress';
import type { Screen } from '../../ports/device';
import { isRunning } from '../freedesktop/processes';
import type { Display } from '../freedesktop/session';
import { Connection } from '../x11/connection';
import { closeWindow } from '../x11/windows';

const PATIENCE_MS = 10_000;
const POLL_MS = 50;

/**
 * Closes every window as a person would, and waits for the applications to end. After a mere signal, a browser offers
 * to restore its pages and LibreOffice leaves lock files among the user's. One that asks a question is not waited for.
 */
export async function closeApplications(display: Display, screen: Screen): Promise<void> {
  const open = (await screen.windows()).filter(({ kind }) => kind === 'normal' || kind === 'dialog');
  const x = await Connection.open(display);
  try {
    for (const { id } of open) await closeWindow(x, id);
  } finally {
    x.close();
  }
  const pids = [...new Set(open.flatMap(({ pid }) => pid ?? []))];
  await Progress.within(PATIENCE_MS).until(async () => {
    const asking = (await screen.windows()).filter(({ id }) => !open.some((window) => window.id === id));
    const awaited = pids.filter((pid) => !asking.some((window) => window.pid === pid));
    return !(await Promise.all(awaited.map(isRunning))).includes(true);
  }, POLL_MS);
}
