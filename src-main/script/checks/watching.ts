import { clock } from '../../base/clock';
import type { Progress } from '../../base/progress';
import type { Activity } from '../../screen/activity';
import { BREATH_MS, POLL_MS } from '../locator';
import type { Aim } from '../step';
import type { Check } from './check';
import type { Watch } from './watch';

/** After this many looks the work is a long one, of whose time looking may take a fifth. */
const FREE_LOOKS = 30;
const REST_PER_LOOK = 4;

export interface Watched {
  check: Check;
  watch: Watch;
}

/** Looks at the checks that held before the work, while it goes on, until each has been seen to stop holding. */
export class Watching {
  private readonly all = new Map<Watched, { looks: number; nextAt: number; hasMoved: boolean }>();

  constructor(
    private readonly activity: Activity,
    private readonly progress: Progress,
  ) {}

  /** Returns the way to stop. */
  add(watched: Watched): () => void {
    this.all.set(watched, { looks: 0, nextAt: 0, hasMoved: false });
    return () => this.all.delete(watched);
  }

  aimed(aim: Aim): void {
    for (const { watch } of this.all.keys()) watch.aimed(aim);
  }

  async aroundInput<T>(entersData: boolean, input: () => Promise<T>): Promise<T> {
    for (const [{ check, watch }, state] of this.all) {
      if (entersData && state.hasMoved && watch.startsAnew) watch.begin(await check.baseline());
      state.hasMoved = true;
    }
    const value = await input();
    await this.look(entersData);
    return value;
  }

  /** For a call that waits. */
  async during<T>(waiting: Promise<T>): Promise<T> {
    if (this.open.length === 0) return waiting;
    const over = new AbortController();
    const end = (): void => over.abort();
    waiting.then(end, end);
    const signal = AbortSignal.any([over.signal, this.progress.signal]);
    for (let since = clock.now(); this.open.length > 0;) {
      await clock
        .sleep(BREATH_MS, signal)
        .then(() => this.activity.changeSince(since, POLL_MS, signal))
        .catch(() => {});
      if (signal.aborted) break;
      since = clock.now();
      await this.look(false);
    }
    const value = await waiting;
    await this.look(false);
    return value;
  }

  private get open(): Watched[] {
    return [...this.all.keys()].filter(({ watch }) => !watch.hasStopped);
  }

  private async look(isAfterData: boolean): Promise<void> {
    for (const [{ check, watch }, state] of this.all) {
      const began = clock.now();
      if (watch.hasStopped || (state.looks++ >= FREE_LOOKS && began < state.nextAt)) continue;
      watch.see(await check.look(), isAfterData);
      state.nextAt = clock.now() + REST_PER_LOOK * (clock.now() - began);
    }
  }
}
