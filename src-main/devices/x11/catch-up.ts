import { AFTER_INPUT, BETWEEN_KEYS, Processes } from '../freedesktop/processes';
import { abortable } from '../../base/signals';
import type { Connection } from './connection';
import { caughtUp, managerCaughtUp, ping, pingable } from './ping';
import { processOf } from './queries';

const FROZEN_MS = 10_000;

/**
 * Waits for an application to catch up with an input. A ping proves that it has read the input, but a browser only passes
 * that on to a page, and a new window still has to get past the window manager. So all of them must also fall idle.
 */
export class CatchUp {
  readonly #processes = new Processes();

  constructor(private readonly x: Connection) {}

  /** `windows` get the input: a line of windows inside one another, innermost first, with the manager's frame last. */
  async after(windows: number[], send: () => Promise<void>, signal: AbortSignal): Promise<void> {
    // Asked first, as the input may close the window.
    const owners = (await Promise.all(windows.map((id) => processOf(this.x, id)))).filter((pid) => pid !== undefined);
    await send();
    await abortable(caughtUp(this.x, windows, 0), signal);
    const [application, ...others] = owners;
    if (application === undefined || application === process.pid) return;
    const pids = [...new Set([...this.#processes.familyOf(application), ...others])];
    await this.#processes.idle(pids, AFTER_INPUT, () => this.x.sync(), signal);
  }

  /**
   * Gives the way to wait between two keys, until the first has had any effect that it has on the focus. That gives false
   * when the application has stopped answering. Drawing is not waited for, which keeps typing fast. But a key that goes
   * by way of the processes of `inputMethod` can be overtaken by a ping.
   */
  async betweenKeys(focus: number[], inputMethod: number[], signal: AbortSignal): Promise<() => Promise<boolean>> {
    const x = this.x;
    const [window, pid] = await Promise.all([pingable(x, focus), processOf(x, focus[0] ?? x.root)]);
    const answers = async (): Promise<boolean> => !window || ping(x, window, focus, FROZEN_MS);
    const relays = inputMethod.flatMap((one) => this.#processes.familyOf(one));
    const isWatched = pid !== undefined && pid !== process.pid && (!window || relays.length > 0);
    const busy = isWatched ? [pid, ...relays] : relays;
    let hasManager = true;
    const wait = async (): Promise<boolean> => {
      if (!(await answers())) return false;
      if (busy.length > 0) await this.#processes.idle(busy, BETWEEN_KEYS, () => x.sync(), signal);
      // Qt answers a ping before it handles the key that it read along with it.
      if (!(await answers())) return false;
      hasManager &&= await managerCaughtUp(x);
      return true;
    };
    return () => abortable(wait(), signal);
  }
}
