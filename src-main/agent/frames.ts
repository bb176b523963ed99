import { pause } from '../grounding/activity';
import type { Observer, Snapshot } from '../grounding/observer';
import type { Sight } from '../grounding/sight';
import type { Recorder } from '../ports/storage';
import type { Emit } from './supervision';

const LIVE_EVERY_MS = 700;

/** Publishes pictures of the screen to the record and the event stream. */
export class Frames {
  private count = 0;
  private lastTaken = 0;

  constructor(
    private readonly sight: Sight,
    private readonly observer: Observer,
    private readonly recorder: Recorder,
    private readonly emit: Emit,
  ) {}

  publish({ plain, screen, image, marks, timings }: Snapshot, taken = performance.now()): void {
    if (taken < this.lastTaken) return;
    const id = String(++this.count);
    this.lastTaken = taken;
    this.recorder.saveFrame(id, plain);
    this.emit({ type: 'frame', frame: { id, screen, image, marks }, timings });
  }

  async take(signal: AbortSignal): Promise<void> {
    const taken = performance.now();
    this.publish(await this.observer.snapshot(signal), taken);
  }

  async takeIfChanged(signal: AbortSignal): Promise<void> {
    if (await this.sight.activity.changeSince(this.lastTaken, 0, signal)) await this.take(signal);
  }

  /** Keeps frames coming while `work` goes on and the screen changes. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const over = new AbortController();
    const following = (async () => {
      for (;;) {
        await pause(LIVE_EVERY_MS, over.signal);
        if (performance.now() - this.lastTaken >= LIVE_EVERY_MS) await this.takeIfChanged(over.signal);
      }
      // If the device is lost, the work finds that out by itself.
    })().catch(() => {});
    try {
      return await work();
    } finally {
      over.abort();
      await following;
    }
  }
}
