import { Failure } from '../../../src-shared/failure';
import { intersect, type Rect } from '../../../src-shared/geometry';
import { Progress } from '../../base/progress';
import type { AppWindow } from '../../ports/device';

export const ACTIVATE_MS = 3000;

/** The whole pixels of the region that are on the screen. */
export function partOnScreen({ x, y, width, height }: Rect, screen: Rect): Rect | undefined {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return intersect(
    { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top },
    screen,
  );
}

export function rectToCapture(region: Rect | undefined, screen: Rect): Rect {
  const rect = region ? partOnScreen(region, screen) : screen;
  if (rect) return rect;
  const message = `That region is not on the screen, which is ${screen.width}x${screen.height}.`;
  throw new Failure('script', 'off-screen', message, 'Choose a region on the screen.');
}

interface WindowManager {
  list(): Promise<AppWindow[]>;
  /** Asks that `window` get the keyboard, which is the target or its owner. */
  ask(window: number, target: AppWindow): Promise<void>;
  /** Whether the target has still to get past this window, which is above it. */
  isInTheWay(above: AppWindow, target: AppWindow): boolean;
  /** Raising may come a moment after the keyboard, or never, under a window that stays on top. */
  raiseMs: number;
}

export async function activate(id: string, signal: AbortSignal, manager: WindowManager): Promise<void> {
  signal.throwIfAborted();
  const find = async (): Promise<{ target: AppWindow; hasKeyboard: boolean; isRaised: boolean }> => {
    const windows = await manager.list();
    const target = windows.find((window) => window.id === id);
    if (!target)
      throw new Failure('script', 'window-gone', 'That window is no longer open.', 'Look at the screen again.');
    // A window hands the keyboard on to its modal dialog, and a popup gets its keys through its owner.
    const holder = windows.find(({ state }) => state === 'focused');
    const isProxy = (holder?.modal && holder.owner === id) || (target.kind === 'popup' && holder?.id === target.owner);
    const above = windows.slice(0, windows.indexOf(target));
    const isRaised = !above.some((window) => window.kind === 'normal' && manager.isInTheWay(window, target));
    return { target, hasKeyboard: holder === target || isProxy, isRaised };
  };
  const { target } = await find();
  await manager.ask(Number((target.kind === 'popup' && target.owner) || id), target);
  if (!(await Progress.within(ACTIVATE_MS, signal).until(async () => (await find()).hasKeyboard))) {
    const message = `The window ${JSON.stringify(target.title)} did not take the keyboard.`;
    throw new Failure('script', 'not-activated', message, 'Close any open menu or dialog, or click the window.');
  }
  await Progress.within(manager.raiseMs, signal).until(async () => (await find()).isRaised);
}
