import type { Rect } from '../../../src-shared/geometry';
import { clock, type Timer } from '../../base/clock';
import { Progress } from '../../base/progress';
import type { AppWindow, Capture, Screen } from '../../ports/device';
import { abortable } from '../../base/signals';
import { Listeners } from '../listeners';
import { hasKeyboard, notActivated, rectToCapture, windowIn } from '../screens';
import type { Helper } from './helper';
import type { OwnHandles } from './system';

const ACTIVATION = { ms: 4000, againMs: 500, pollMs: 20 };
/** Neither system tells of redraws, so captures are compared, for at most a quarter of the time. */
const WATCH = { leastMs: 80, mostMs: 2000, restPerWork: 3 };

export class NativeScreen implements Screen {
  own: OwnHandles = [];
  readonly #listeners = new Listeners<Rect>({
    onFirst: () => void this.look(true),
    onNone: () => this.#timer?.cancel(),
  });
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
    const rect = rectToCapture(region, await this.bounds());
    const pixels = await this.helper.call('pixels', rect, this.own);
    // What came from a process is a view of its message, and the caller may hand the memory on.
    return { rect, pixels: new Uint8Array(pixels) };
  }

  async activate(windowId: string, signal: AbortSignal): Promise<void> {
    const wait = Progress.within(ACTIVATION.ms, signal);
    for (let asked = -Infinity; ; await wait.sleep(ACTIVATION.pollMs)) {
      const windows = await abortable(this.windows(), signal);
      const window = windowIn(windows, windowId);
      if (hasKeyboard(windows, windowId)) return;
      if (wait.isOver) throw notActivated(window);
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
    return this.#listeners.add(listener);
  }

  /** Looks for redraws now, and again after a rest. Never rejects: trouble is told by whatever is called next. */
  async look(isFirst = false): Promise<void> {
    if (this.#listeners.isEmpty) return;
    this.#timer?.cancel();
    const began = clock.now();
    const regions = await this.helper.call('changes', this.own, isFirst).catch(() => []);
    for (const region of regions) this.#listeners.tell(region);
    this.#timer?.cancel();
    const rest = Math.min(WATCH.mostMs, Math.max(WATCH.leastMs, (clock.now() - began) * WATCH.restPerWork));
    this.#timer = clock.after(rest, () => void this.look()).unref();
  }

  close(): void {
    this.#listeners.clear();
    this.#timer?.cancel();
  }
}
