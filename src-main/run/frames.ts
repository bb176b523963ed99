import { clock } from '../base/clock';
import type { Observer, Snapshot } from '../screen/observer';
import type { Sight } from '../screen/sight';
import type { Recorder } from '../ports/storage';
import type { Emit } from './supervision';

const LIVE_EVERY_MS = 700;

/** Publishes pictures of the screen to the record and the event stream. */
export class Frames {
  private count = 0;
  private lastTaken = 0;
  private lastPicture: Uint8Array = new Uint8Array();
  /** Of a job: how many rows have begun, the count when the latest did, and the frames of the latest that passed. */
  private rows = { begun: 0, since: 0, spare: [] as string[] };

  constructor(
    private readonly sight: Sight,
    private readonly observer: Observer,
    private readonly recorder: Recorder,
    private readonly emit: Emit,
    private readonly isHeld: () => boolean = () => false,
  ) {}

  /** A job's first row shows what all of them look like. */
  get showsEachStep(): boolean {
    return this.rows.begun <= 1;
  }

  get latest(): { frameId: string; jpeg: Uint8Array } {
    return { frameId: String(this.count), jpeg: this.lastPicture };
  }

  newRow(): void {
    this.rows = { ...this.rows, begun: this.rows.begun + 1, since: this.count };
  }

  /** Of the rows that pass, only the first and the latest keep their pictures. */
  rowPassed(): void {
    const { begun, since, spare } = this.rows;
    // The latest frame is still being shown.
    const shown = spare.filter((id) => id === String(this.count));
    for (const id of spare) if (!shown.includes(id)) this.recorder.dropFrame(id);
    const taken = Array.from({ length: begun > 1 ? this.count - since : 0 }, (_, at) => String(since + at + 1));
    this.rows.spare = [...shown, ...taken];
  }

  /** Gives the id of the latest frame. */
  publish({ plain, screen, image, marks, timings }: Snapshot, taken = clock.now()): string {
    if (taken < this.lastTaken) return String(this.count);
    const id = String(++this.count);
    this.lastTaken = taken;
    this.lastPicture = plain;
    this.recorder.saveFrame(id, plain);
    this.emit({ type: 'frame', frame: { id, screen, image, marks }, timings });
    return id;
  }

  async take(signal: AbortSignal): Promise<void> {
    const taken = clock.now();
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
        await clock.sleep(LIVE_EVERY_MS, over.signal);
        // A pause or a request can last for hours, and what a person does meanwhile, such as logging in, is private.
        if (!this.isHeld() && clock.now() - this.lastTaken >= LIVE_EVERY_MS) await this.takeLive(over.signal);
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

  /** The overlay's own clock is a redraw too, though it is in no picture. */
  private async takeLive(signal: AbortSignal): Promise<void> {
    if (!(await this.sight.activity.changeSince(this.lastTaken, 0, signal))) return;
    const taken = clock.now();
    const snapshot = await this.observer.snapshot(signal);
    if (Buffer.compare(snapshot.plain, this.lastPicture) !== 0) this.publish(snapshot, taken);
  }
}
