import { deviceFailure, type Failure, hasCode } from '../../../src-shared/failure';
import { area, type Rect } from '../../../src-shared/geometry';
import { clock, type Timer } from '../../base/clock';
import { createQueue } from '../../base/disk';
import type { Variables } from '../../base/environment';
import { Progress } from '../../base/progress';
import type { Capture } from '../../ports/device';
import { abortable } from '../../base/signals';
import { deviceClosed } from '../failures';
import { Listeners } from '../listeners';
import { paint } from '../screens';
import { Frames } from './frames';
import { isPortalWindow, PortalSession } from './portal';
import { keepToken } from './restore-token';
import type { Shell } from './shell';

const IDLE_MS = 5000;
const FRAME = { ms: 6000, tries: 4, againMs: 500 };

/**
 * The shared screen. It is shared only when needed: an overlay that waits for its hotkey asks for no consent and
 * reads no pictures.
 */
export class Sharing {
  readonly #listeners = new Listeners<Rect>({ onNone: () => this.#restLater() });
  #session: { portal: PortalSession; started: Promise<void> } | undefined;
  #casts: Frames[] | undefined;
  #onFrame = (): void => {};
  readonly #inTurn = createQueue();
  #nextFrame: Promise<Frames[]> | undefined;
  #users = 0;
  #idle: Timer | undefined;
  #closed: Failure | undefined;

  constructor(
    private readonly shell: Shell,
    private readonly env: Variables,
    private readonly home: string,
  ) {}

  get isInUse(): boolean {
    return this.#idle !== undefined || this.#users > 0 || !this.#listeners.isEmpty;
  }

  /** Whoever watches the screen is in the middle of a job, and is not asked again after a refusal. */
  async use<T>(work: (portal: PortalSession) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.#closed) throw this.#closed;
    if (this.#session?.portal.ended.aborted && this.#listeners.isEmpty) this.#session = undefined;
    const { portal, started } = (this.#session ??= this.#start());
    this.#users++;
    try {
      await (signal ? abortable(started, signal) : started);
      portal.ended.throwIfAborted();
      return await work(portal);
    } finally {
      this.#users--;
      this.#restLater();
    }
  }

  async capture(rect: Rect): Promise<Capture> {
    const picture = { rect, pixels: new Uint8Array(area(rect) * 4) };
    for (const cast of await this.#fresh()) if (cast.latest) paint({ rect: cast.rect, pixels: cast.latest }, picture);
    return picture;
  }

  listen(listener: (region: Rect) => void): () => void {
    // A failure is told by whatever is called next.
    if (this.#listeners.isEmpty) this.#fresh().catch(() => {});
    return this.#listeners.add(listener);
  }

  /** Resolves once all that has been drawn so far has been told to those who listen. */
  async catchUp(): Promise<void> {
    if (!this.#listeners.isEmpty) await this.#fresh();
  }

  close(): void {
    this.#closed = deviceClosed();
    this.#idle?.cancel();
    this.#session?.portal.close(this.#closed);
  }

  #start(): { portal: PortalSession; started: Promise<void> } {
    const portal = new PortalSession(this.shell.bus);
    portal.ended.addEventListener('abort', () => {
      this.#stopCasts();
      if (!hasCode(portal.ended.reason, 'consent-revoked')) return;
      // Locking the screen ends a session too, and takes no consent back. The extension is silent then.
      this.shell
        .scene()
        .then(() => keepToken(this.home, undefined))
        .catch(() => {});
    });
    const started = portal.start(this.home);
    const over = new AbortController();
    void started.catch(() => {}).then(() => over.abort());
    this.#raiseQuestion(over.signal).catch(() => {});
    return { portal, started };
  }

  /** The portal's dialog has no parent, so GNOME may open it beneath the window in use. */
  async #raiseQuestion(signal: AbortSignal): Promise<void> {
    const earlier = (await this.shell.scene()).windows.map(({ id }) => id);
    for (;;) {
      await clock.sleep(FRAME.againMs, signal);
      const { windows } = await this.shell.scene();
      const dialog = windows.find((window) => isPortalWindow(window) && !earlier.includes(window.id));
      if (dialog) return this.shell.call('Activate', 'u', dialog.id);
    }
  }

  /** Frames painted after this call. Callers who come while one wait is going on share the next. */
  #fresh(): Promise<Frames[]> {
    return this.use((portal) => {
      this.#nextFrame ??= this.#inTurn(() => {
        this.#nextFrame = undefined;
        return this.#awaitMark(portal);
      });
      return this.#nextFrame;
    });
  }

  async #awaitMark(portal: PortalSession, tries = FRAME.tries): Promise<Frames[]> {
    const { streams, ended } = portal;
    // With six colours, the frame that is already there may have the right one by chance.
    const counts = new Map(this.#casts?.map((cast) => [cast, cast.count]));
    // The first mark also hides OSCAR's windows, so it comes before the first frame.
    const marks = [await this.shell.call<number>('Mark')];
    ended.throwIfAborted();
    if (this.#casts?.some(({ failure }) => failure)) for (const cast of this.#casts.splice(0)) cast.stop();
    if (!this.#casts?.length)
      this.#casts = streams.map((stream) => new Frames(this.env, stream, (all) => this.#tell(all)));
    const casts = this.#casts;
    const waiting = new Set(casts);
    const progress = Progress.within(FRAME.ms);
    for (let again = Progress.within(FRAME.againMs, ended); ;) {
      for (const cast of waiting)
        if (cast.count > (counts.get(cast) ?? 0) && marks.includes(cast.mark)) waiting.delete(cast);
      if (waiting.size === 0) return casts;
      if (progress.isOver) {
        if (tries === 1) throw noFrame();
        // On a busy machine a PipeWire stream can stall for good.
        for (const cast of casts.splice(0)) cast.stop();
        return this.#awaitMark(portal, tries - 1);
      }
      const failure = casts.find((cast) => cast.failure)?.failure;
      if (failure) {
        // The cast is the first to notice that the session has ended, and knows least about why.
        await clock.sleep(FRAME.againMs, ended);
        throw failure;
      }
      const frame = new Promise<void>((resolve) => (this.#onFrame = resolve));
      await again.race(frame, () => {});
      if (!again.isOver) continue;
      // A cast that is still being set up misses a frame, and another OSCAR may have moved the mark on.
      marks.push(await this.shell.call<number>('Mark'));
      again = Progress.within(FRAME.againMs, ended);
    }
  }

  #tell(regions: Rect[]): void {
    this.#onFrame();
    for (const region of regions) this.#listeners.tell(region);
  }

  #restLater(): void {
    this.#idle?.cancel();
    if (this.#closed) return;
    this.#idle = clock.after(IDLE_MS, () => this.#rest()).unref();
  }

  #rest(): void {
    this.#idle = undefined;
    if (this.isInUse) return;
    this.#stopCasts();
    // Without a token, ending the session would mean asking the person again.
    const portal = this.#session?.portal;
    if (portal?.isRemembered) portal.close(deviceFailure('idle', 'Sharing has ended.', 'Try again.'));
  }

  #stopCasts(): void {
    for (const cast of this.#casts ?? []) cast.stop();
    this.#casts = undefined;
    this.shell.call('Unmark').catch(() => {});
  }
}

function noFrame(): Failure {
  const message = `GNOME sent no picture of the screen within ${(FRAME.ms * FRAME.tries) / 1000} seconds.`;
  const remedy = 'Check that PipeWire and WirePlumber are running, and try again.';
  return deviceFailure('no-capture', message, remedy);
}
