import { clock } from '../../base/clock';
import type { Screen } from '../../ports/device';
import type { Environment } from '../freedesktop/folders';
import { isRunning } from '../freedesktop/processes';
import { openSession } from '../x11/session';
import { closeWindow } from '../x11/windows';

const PATIENCE_MS = 10_000;
const POLL_MS = 50;

/**
 * Closes every window as a person would, and waits for the applications to end. After a mere signal, a browser offers
 * to restore its pages and LibreOffice leaves lock files among the user's. One that asks a question is not waited for.
 */
export async function closeApplications(env: Environment, screen: Screen): Promise<void> {
  const open = (await screen.windows()).filter(({ kind }) => kind === 'normal' || kind === 'dialog');
  const x = await openSession(env);
  try {
    for (const { id } of open) await closeWindow(x, id);
  } finally {
    x.close();
  }
  const pids = [...new Set(open.flatMap(({ pid }) => pid ?? []))];
  for (const deadline = clock.now() + PATIENCE_MS; clock.now() < deadline; await clock.sleep(POLL_MS)) {
    const asking = (await screen.windows()).filter(({ id }) => !open.some((window) => window.id === id));
    const awaited = pids.filter((pid) => !asking.some((window) => window.pid === pid));
    if (!(await Promise.all(awaited.map(isRunning))).includes(true)) return;
  }
}
