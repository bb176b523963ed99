import { area } from '../../src-shared/geometry';
import { clock } from '../base/clock';
import { Progress } from '../base/progress';
import { withAny } from '../base/signals';
import type { Device } from '../ports/device';

/** A redraw smaller than this is a blinking caret. */
const CARET_AREA = 200;

/** Knows when the screen or a tree last changed, so that nothing has to sleep for a fixed time. */
export class Activity {
  private lastChange = clock.now();
  private readonly sleepers = new Set<AbortController>();
  private readonly stops: (() => void)[];

  constructor({ screen, trees }: Device) {
    const changed = (): void => {
      this.lastChange = clock.now();
      for (const sleeper of this.sleepers) sleeper.abort();
    };
    this.stops = [trees.onChange(changed), screen.onRedraw((region) => area(region) >= CARET_AREA && changed())];
  }

  hasChangedSince(since: number): boolean {
    return this.lastChange > since;
  }

  /** Resolves true once something has changed after `since`, and false when `ms` pass first. */
  async changeSince(since: number, ms: number, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    if (this.lastChange > since) return true;
    const woken = new AbortController();
    this.sleepers.add(woken);
    await withAny([signal, woken.signal], (either) => clock.sleep(ms, either)).catch(() => {});
    this.sleepers.delete(woken);
    signal.throwIfAborted();
    return this.lastChange > since;
  }

  /** Waits until nothing has changed for `quietMs`. An animation never rests, so it gives up after `limitMs`. */
  async settle(quietMs: number, limitMs: number, signal: AbortSignal): Promise<void> {
    const wait = Progress.within(limitMs, signal);
    const left = (): number => Math.min(this.lastChange + quietMs - clock.now(), wait.remaining);
    while (left() > 0) await wait.sleep(left());
  }

  close(): void {
    for (const stop of this.stops) stop();
  }
}
