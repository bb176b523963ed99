import { Processes } from '../freedesktop/processes';
import { abortable } from '../waiting';
import type { Connection } from './connection';
import { caughtUp } from './ping';
import { processOf } from './queries';

const PATIENCE = { cpuMs: 200, ms: 3000 };

/**
 * Waits for an application to take up an input. A ping proves that it has read the input, but a browser only passes
 * that on to a page, and a new window still has to get past the window manager. So all of them must also fall idle.
 */
export class Uptake {
  readonly #x: Connection;
  readonly #processes = new Processes();

  constructor(x: Connection) {
    this.#x = x;
  }

  /** `windows` get the input: a line of windows inside one another, innermost first, with the manager's frame last. */
  async after(windows: number[], send: () => Promise<void>, signal: AbortSignal): Promise<void> {
    // Asked first, as the input may close the window.
    const owners = (await Promise.all(windows.map((id) => processOf(this.#x, id)))).filter((pid) => pid !== undefined);
    await send();
    await abortable(caughtUp(this.#x, windows, 0), signal);
    const [application, ...others] = owners;
    if (application === undefined || application === process.pid) return;
    const pids = [...new Set([...this.#processes.familyOf(application), ...others])];
    // The work may be passing through the X server.
    const between = (): Promise<boolean> => this.#x.sync().then(() => signal.aborted);
    await abortable(this.#processes.idle(pids, PATIENCE, between), signal);
  }
}
