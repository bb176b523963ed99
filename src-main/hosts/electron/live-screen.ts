import { BACKGROUND, type Handiwork, isPhone, type LivePicture } from '../../../src-shared/devices';
import { clock, type Timer } from '../../base/clock';
import type { Assistant } from '../../ports/assistant';
import type { Device } from '../../ports/device';

/** How long a picture waits for a redraw. A phone tells of none, and each look at it is a whole screenshot. */
const LOOK_MS = { desktop: 1000, phone: 300 };
export const IDLE_MS = 10 * 60_000;

interface Surroundings {
  /** Whether a run is using this device. */
  isDriven(id: string): boolean;
  /** Resolves once no run can send input to this device. */
  takeOver(id: string): Promise<void>;
  onBackground(isOpen: boolean): void;
}

interface Watched {
  id: string;
  device: Device;
  isRedrawn: boolean;
  last?: Uint8Array;
  wake?: () => void;
  stopListening(): void;
}

/** The same as doing both, where there is such a thing. */
function joined(first: Handiwork, next: Handiwork): Handiwork | undefined {
  if (first.kind === 'move') return next.kind === 'move' ? next : undefined;
  if (first.kind === 'type' && next.kind === 'type') return { ...first, text: first.text + next.text };
  if (first.kind !== 'scroll' || next.kind !== 'scroll' || first.direction !== next.direction) return undefined;
  return { ...next, amount: Math.min(first.amount + next.amount, 100) };
}

/**
 * Shows the person a device that is not their own screen, and passes their input to it. Neither goes through a run, so
 * neither is recorded.
 */
export class LiveScreen {
  isBackgroundOpen = false;
  readonly #waiting: { id: string; work: Handiwork }[] = [];
  #watched: Watched | undefined;
  #sending: Promise<void> | undefined;
  #idle: Timer | undefined;

  constructor(
    private readonly assistant: Pick<Assistant, 'device' | 'disconnect'>,
    private readonly surroundings: Surroundings,
  ) {}

  /** Undefined when it looks as it did. The `first` of a view comes at once, and whatever it looks like. */
  async next(id: string, first: boolean): Promise<LivePicture | undefined> {
    const watched = await this.#watch(id, first);
    if (!first && !watched.isRedrawn) {
      await new Promise<void>((resolve) => {
        watched.wake = resolve;
        clock.after(isPhone(id) ? LOOK_MS.phone : LOOK_MS.desktop, resolve);
      });
    }
    if (watched !== this.#watched) return undefined;
    watched.isRedrawn = false;
    const picture = await watched.device.screen.capture();
    const isSame = !first && watched.last !== undefined && Buffer.compare(watched.last, picture.pixels) === 0;
    watched.last = picture.pixels;
    return isSame ? undefined : picture;
  }

  /** In order. After a failure the rest is dropped, so that Enter never follows a password that was refused. */
  async send(id: string, work: Handiwork): Promise<void> {
    const last = this.#waiting.at(-1);
    const both = last?.id === id ? joined(last.work, work) : undefined;
    if (last && both) last.work = both;
    else this.#waiting.push({ id, work });
    this.#sending ??= this.#sendAll();
    await this.#sending;
  }

  /** Resolves once all that the person did has arrived. */
  async settled(): Promise<void> {
    await this.#sending?.catch(() => {});
  }

  async launch(id: string, appId: string): Promise<void> {
    const { apps } = await this.device(id);
    const app = (await apps.list()).find((one) => one.id === appId) ?? (await apps.find(appId));
    await this.surroundings.takeOver(id);
    await apps.launch(app);
  }

  async device(id: string): Promise<Device> {
    const device = await this.assistant.device(id);
    this.noteUse(id);
    return device;
  }

  /** The background desktop outlasts a run, for a follow-up or a look at the result, but not for long. */
  noteUse(id: string): void {
    if (id !== BACKGROUND) return;
    this.#idle?.cancel();
    const expire = (): void => (this.surroundings.isDriven(id) ? this.noteUse(id) : void this.closeBackground());
    this.#idle = clock.after(IDLE_MS, expire).unref();
    this.#setOpen(true);
  }

  /** Never rejects: a desktop that is lost is closed as well. */
  async closeBackground(): Promise<void> {
    this.#idle?.cancel();
    if (this.#watched?.id === BACKGROUND) this.#forget();
    this.#setOpen(false);
    await this.assistant.disconnect(BACKGROUND).catch(() => {});
  }

  #setOpen(isOpen: boolean): void {
    if (isOpen === this.isBackgroundOpen) return;
    this.isBackgroundOpen = isOpen;
    this.surroundings.onBackground(isOpen);
  }

  async #sendAll(): Promise<void> {
    try {
      for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
        await this.surroundings.takeOver(next.id);
        const { device } = await this.#watch(next.id, false);
        await device.input.perform(next.work, new AbortController().signal);
      }
    } finally {
      this.#waiting.length = 0;
      this.#sending = undefined;
    }
  }

  /** Asking for a device tests its connection, which is too slow to do for every picture. */
  async #watch(id: string, afresh: boolean): Promise<Watched> {
    if (!afresh && this.#watched?.id === id) {
      this.noteUse(id);
      return this.#watched;
    }
    const device = await this.device(id);
    this.#forget();
    const stopListening = device.screen.onRedraw(() => {
      watched.isRedrawn = true;
      watched.wake?.();
    });
    const watched: Watched = { id, device, isRedrawn: false, stopListening };
    return (this.#watched = watched);
  }

  #forget(): void {
    this.#watched?.stopListening();
    this.#watched = undefined;
  }
}
