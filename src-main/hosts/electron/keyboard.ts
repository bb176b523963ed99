import { clock } from '../../base/clock';
import type { AppWindow } from '../../ports/device';
import type { DeviceLink } from './device-link';
import type { OverlayWindow } from './overlay-window';

/** How long the caret may wait for the name of the window that it takes the keyboard from. */
const SUBJECT_WAIT_MS = 20;

/** Moves the keyboard between the overlay and the window that the person was in. */
export class Keyboard {
  /** What "this" means: the window that was in front when the person last called OSCAR. */
  subject: Promise<AppWindow | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly window: OverlayWindow,
    private readonly link: DeviceLink,
  ) {
    window.onFocusWanted = () => void link.focusOwn(window.native);
  }

  noteSubject(): void {
    this.subject = this.link.frontWindow();
    void this.subject.then((front) => {
      this.window.push({ type: 'subject', subject: front && { app: front.app, title: front.title } });
    });
  }

  async take(): Promise<void> {
    if (this.window.native.isFocused()) return;
    this.noteSubject();
    await Promise.race([this.subject, clock.sleep(SUBJECT_WAIT_MS)]);
    this.window.focus();
  }

  /** Does nothing unless the overlay has the keyboard, so an open menu elsewhere stays open. On an empty desktop it keeps it. */
  async giveBack(): Promise<void> {
    if (!this.window.native.isFocused()) return;
    const front = await this.link.frontWindow();
    if (!front) return;
    this.window.letGoOfKeyboard();
    await this.link.activate(front);
  }
}
