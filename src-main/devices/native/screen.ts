import { Failure } from '../../../src-shared/failure';
import { intersect, type Rect } from '../../../src-shared/geometry';
import { clock, type Timer } from '../../base/clock';
import { Progress } from '../../base/progress';
import type { AppWindow, Capture, Screen } from '../../ports/device';
import { abortable } from '../../base/signals';
import type { Helper } from './helper';
import type { OwnHandles } from './system';

const ACTIVATION = { ms: 4000, againMs: 500, pollMs: 20 };
/** Neither system tells of redraws, so captures are compared, for at most a quarter of the time. */
const WATCH = { leastMs: 80, mostMs: 2000, restPerWork: 3 };

export class NativeScreen implements Screen {
  own: OwnHandles = [];
  readonly #listeners = new Set<(region: Rect) => void>();
  #timer: Timer | undefined;

  constructor(
    private readonly helper: Helper,
    private readonly conceal?: (handles: OwnHandles) => void,
  ) {}

  bounds(): Promise<Rect> {
    return this.helper.call('bounds');
  }

  windows(): Promise<AppWindow[]> {
    return this.helper.call('windows', this.own);
  }

  async capture(region?: Rect): Promise<Capture> {
    const screen = await this.bounds();
    const rect = region ? intersect(roundedOut(region), screen) : screen;
    if (!rect) throw new Failure('script', 'off-screen', 'That region is not on the screen.', '');
    const pixels = await this.helper.call('pixels', rect, this.own);
    // What came from a process is a view of its message, and the caller may hand the memory on.
    return { rect, pixels: new Uint8Array(pixels) };
  }

  async activate(windowId: string, signal: AbortSignal): Promise<void> {
    const wait = Progress.within(ACTIVATION.ms, signal);
    for (let asked = -Infinity; ; await wait.sleep(ACTIVATION.pollMs)) {
      const windows = await abortable(this.windows(), signal);
      const window = windows.find(({ id }) => id === windowId);
      if (!window) throw new Failure('script', 'window-gone', 'That window has closed.', 'Look at the screen again.');
      const focused = windows.find(({ state }) => state === 'focused');
      // A window hands the keyboard on to its modal dialog.
      if (focused === window || (focused?.modal && focused.owner === windowId)) return;
      if (wait.isOver) {
        const message = `The window ${JSON.stringify(window.title)} would not take the keyboard.`;
        throw new Failure('script', 'not-activated', message, 'Close any open menu or dialog, or click the window.');
      }
      if (clock.now() - asked < ACTIVATION.againMs) continue;
      await abortable(this.helper.call('raise', window), signal);
      asked = clock.now();
    }
  }

  exclude(handles: readonly number[]): void {
    this.own = [...handles];
    this.conceal?.(this.own);
  }

  onRedraw(listener: (region: Rect) => void): () => void {
    const entry = (region: Rect): void => listener(region);
    if (this.#listeners.add(entry).size === 1) void this.look(true);
    return () => {
      this.#listeners.delete(entry);
      if (this.#listeners.size === 0) this.#timer?.cancel();
    };
  }

  /** Looks for redraws now, and again after a rest. Never rejects: trouble is told by whatever is called next. */
  async look(isFirst = false): Promise<void> {
    if (this.#listeners.size === 0) return;
    this.#timer?.cancel();
    const began = clock.now();
    const regions = await this.helper.call('changes', this.own, isFirst).catch(() => []);
    for (const region of regions) for (const listener of this.#listeners) listener(region);
    this.#timer?.cancel();
    const rest = Math.min(WATCH.mostMs, Math.max(WATCH.leastMs, (clock.now() - began) * WATCH.restPerWork));
    this.#timer = clock.after(rest, () => void this.look()).unref();
  }

  close(): void {
    this.#listeners.clear();
    this.#timer?.cancel();
  }
}

function roundedOut({ x, y, width, height }: Rect): Rect {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
}
