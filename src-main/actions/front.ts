import { Failure } from '../../src-shared/failure';
import { blocked } from '../grounding/blocklist';
import { quote } from '../grounding/control';
import type { Sight } from '../grounding/sight';
import type { AppWindow } from '../ports/device';

/** When a window opens or closes, nobody has the keyboard for a moment. */
const HANDOVER_MS = 500;
const HANDOVER_POLL_MS = 20;

export function sameApp(a: AppWindow, b: AppWindow): boolean {
  return (
    a.id === b.id || a.owner === b.id || b.owner === a.id || (a.pid === undefined ? a.app === b.app : a.pid === b.pid)
  );
}

/**
 * The window that the script is working in. The real focus is no guide to that: an approval gives it to the overlay or
 * a terminal, and any application may take it.
 */
export class Front {
  private window?: AppWindow;
  /** The count of holds when the window was last seen to have the keyboard. */
  private holds = -1;

  constructor(private readonly sight: Sight) {}

  set(window: AppWindow | undefined, holds: number): void {
    this.window = window;
    this.holds = holds;
  }

  /** Takes on whichever window has the keyboard, or else the topmost. */
  follow(stack: readonly AppWindow[], holds: number): void {
    const shown = stack.filter(({ kind, state }) => state !== 'hidden' && (kind === 'normal' || kind === 'dialog'));
    this.set(stack.find(({ state }) => state === 'focused') ?? shown[0], holds);
  }

  /** The windows of the application in front, or of the one on top once that has closed. */
  among(windows: readonly AppWindow[]): AppWindow[] {
    const shown = windows.filter(({ state }) => state !== 'hidden');
    const known = this.window;
    const lead =
      known && shown.some((window) => sameApp(window, known)) ? known : shown.find(({ kind }) => kind !== 'shell');
    return lead ? shown.filter((window) => sameApp(window, lead)) : [];
  }

  /** The window that keys without a target are meant for, given the keyboard back if a hold took it away. */
  async keyboard(holds: number, signal: AbortSignal): Promise<AppWindow> {
    const stack = await this.stackWithFocus(holds === this.holds ? HANDOVER_MS : 0, signal);
    const focused = stack.find(({ state }) => state === 'focused');
    const meant = stack.find(({ id }) => id === this.window?.id);
    const isKin = focused !== undefined && (this.window === undefined || sameApp(focused, this.window));
    const wasHeld = holds !== this.holds;
    const movedOn = isKin && (!wasHeld || !meant || focused.owner === meant.id);
    const window = movedOn ? focused : wasHeld || !focused ? meant : undefined;
    if (!window) {
      const thief =
        focused &&
        (this.sight.blocklist.hasWindow(focused, stack)
          ? 'A blocked application'
          : `The window ${quote(focused.title)}`);
      const message = thief
        ? `${thief} has the keyboard, and is not the one that the script was working in.`
        : 'No window has the keyboard.';
      throw new Failure(
        'script',
        'wrong-window',
        message,
        'No key was sent. Call focus() first, or give type() its `into`.',
      );
    }
    if (this.sight.blocklist.hasWindow(window, stack)) throw blocked(window.app);
    if (window !== focused) await this.sight.device.screen.activate(window.id, signal);
    this.set(window, holds);
    return window;
  }

  private async stackWithFocus(patience: number, signal: AbortSignal): Promise<AppWindow[]> {
    const deadline = performance.now() + patience;
    for (;;) {
      const began = performance.now();
      const stack = await this.sight.stack();
      if (began >= deadline || stack.some(({ state }) => state === 'focused')) return stack;
      await this.sight.activity.changeSince(began, HANDOVER_POLL_MS, signal);
    }
  }
}
