import { deviceFailure, scriptFailure } from '../../../src-shared/failure';
import type { Rect, Size } from '../../../src-shared/geometry';
import { Progress } from '../../base/progress';
import type { AppWindow, Apps, Capture, Screen } from '../../ports/device';
import { Listeners } from '../listeners';
import { rectToCapture, windowIn } from '../screens';
import { CAPTURE_SCRIPT, cutOut, decodePicture, differ, type Picture } from './capture';
import { KEYBOARD, type Layout } from './layout';
import type { Phone } from './phone';

const ACTIVATE_MS = 10_000;
const POLL_MS = 150;

function isWide({ width, height }: Size): boolean {
  return width > height;
}

export class AndroidScreen implements Screen {
  private last?: Picture;
  private readonly listeners = new Listeners<Rect>();

  constructor(
    private readonly phone: Phone,
    private readonly apps: Apps,
  ) {}

  async bounds(): Promise<Rect> {
    return (await this.phone.layout()).screen;
  }

  async windows(): Promise<AppWindow[]> {
    const { windows, barrier, screen } = await this.phone.layout();
    if (!barrier) return windows;
    const title = barrier === 'asleep' ? 'Screen off' : 'Lock screen';
    const place = { bounds: screen, frame: screen };
    return [{ id: barrier, title, app: 'System', kind: 'normal', ...place, state: 'focused', modal: false }];
  }

  async capture(region?: Rect, isRepeat = false): Promise<Capture> {
    const picture = await decodePicture(await this.phone.shell.bytes(CAPTURE_SCRIPT));
    // Whoever asks for the windows next, to paint over a blocked one, must learn of all that are in the picture.
    const layout = await this.phone.layoutNow();
    const { screen } = layout;
    const rect = rectToCapture(region, screen);
    if (!picture) return this.blackOrFailure(layout, rect);
    // The phone was turned since the picture was taken.
    if (isWide(picture) !== isWide(screen) && !isRepeat) return this.capture(region, true);
    const hasChanged = this.last !== undefined && differ(this.last, picture);
    this.last = picture;
    if (hasChanged) this.listeners.tell(screen);
    return cutOut(picture, screen, rect);
  }

  /** For the window in front, it puts away the on-screen keyboard, which is all that can cover it. */
  async activate(windowId: string, signal: AbortSignal): Promise<void> {
    await this.phone.layoutNow();
    const { windows } = await this.phone.unlocked();
    const window = windowIn(windows, windowId);
    signal.throwIfAborted();
    if (window.state === 'focused') {
      if (windows.some(({ id }) => id === KEYBOARD)) await this.phone.change('input keyevent KEYCODE_BACK');
      return;
    }
    // A dialog keeps the keyboard for the application beneath it.
    const isFront = async (): Promise<boolean> => (await this.phone.layout()).active?.package === window.package;
    if (await isFront()) return;
    await this.apps.launch({ id: window.package, name: window.title, aliases: [], isTerminal: false });
    if (await Progress.within(ACTIVATE_MS, signal).until(isFront, POLL_MS)) return;
    throw scriptFailure('no-effect', `${window.title} did not come to the front.`, 'Look again.');
  }

  exclude(): void {}

  /** A phone tells of no redraw, so one is reported when a capture differs from the one before. */
  onRedraw(listener: (region: Rect) => void): () => void {
    return this.listeners.add(listener);
  }

  /** Older versions give no picture at all of a protected window, where newer ones black it out. */
  private blackOrFailure({ windows, barrier }: Layout, rect: Rect): Capture {
    if (barrier || windows.some(({ isSecure, state }) => isSecure && state !== 'hidden'))
      return { rect, pixels: new Uint8Array(rect.width * rect.height * 4) };
    const remedy = 'See whether adb exec-out screencap -p gives a picture, and restart the phone if not.';
    throw deviceFailure('capture-failed', 'The phone sent no usable screenshot.', remedy);
  }
}
