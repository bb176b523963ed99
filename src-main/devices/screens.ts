import { type Failure, scriptFailure } from '../../src-shared/failure';
import { intersect, type Rect } from '../../src-shared/geometry';
import { Progress } from '../base/progress';
import type { AppWindow, Capture } from '../ports/device';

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
  throw scriptFailure('off-screen', message, 'Choose a region on the screen.');
}

/** Paints the part of `patch` that lies in `picture`, a row at a time. Unless `mix` is given, it covers what was there. */
export function paint(
  patch: Capture,
  picture: Capture,
  mix = (row: Uint8Array, beneath: Uint8Array): void => beneath.set(row),
): void {
  const part = intersect(patch.rect, picture.rect);
  if (!part) return;
  const rowOf = ({ rect, pixels }: Capture, y: number): Uint8Array => {
    const start = ((y - rect.y) * rect.width + part.x - rect.x) * 4;
    return pixels.subarray(start, start + part.width * 4);
  };
  for (let y = part.y; y < part.y + part.height; y++) mix(rowOf(patch, y), rowOf(picture, y));
}

export function windowIn<W extends AppWindow>(windows: readonly W[], id: string): W {
  const window = windows.find((one) => one.id === id);
  if (window) return window;
  throw scriptFailure('window-gone', 'That window is no longer open.', 'Look at the screen again.');
}

/** A window hands the keyboard on to its modal dialog. */
export function hasKeyboard(windows: readonly AppWindow[], id: string): boolean {
  return windows.some((one) => one.state === 'focused' && (one.id === id || (one.modal && one.owner === id)));
}

/** A popup gets its keys through its owner. */
export function keyedThrough({ id, kind, owner }: AppWindow): string {
  return (kind === 'popup' && owner) || id;
}

export function notActivated({ title }: AppWindow): Failure {
  const message = `The window ${JSON.stringify(title)} did not take the keyboard.`;
  return scriptFailure('not-activated', message, 'Close any open menu or dialog, or click the window.');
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
  const find = async (): Promise<{ target: AppWindow; isActive: boolean; isRaised: boolean }> => {
    const windows = await manager.list();
    const target = windowIn(windows, id);
    const isProxy = windows.some((window) => window.state === 'focused' && window.id === keyedThrough(target));
    const above = windows.slice(0, windows.indexOf(target));
    const isRaised = !above.some((window) => window.kind === 'normal' && manager.isInTheWay(window, target));
    return { target, isActive: isProxy || hasKeyboard(windows, id), isRaised };
  };
  const { target } = await find();
  await manager.ask(Number(keyedThrough(target)), target);
  const isActive = await Progress.within(ACTIVATE_MS, signal).until(async () => (await find()).isActive);
  if (!isActive) throw notActivated(target);
  await Progress.within(manager.raiseMs, signal).until(async () => (await find()).isRaised);
}

/**
 * Settles whom each window belongs to, and which has the keyboard. A popup goes by its owner's name, and leaves the
 * keyboard to it. `isKin` tells whether a popup and another window are of one program.
 */
export function withOwners(
  windows: readonly AppWindow[],
  focusId: string | undefined,
  isKin: (popup: AppWindow, other: AppWindow) => boolean,
): AppWindow[] {
  // A submenu belongs to the window that its menu does. A popup that names nobody belongs to its program's window.
  const ownerOf = (window: AppWindow, among = windows): AppWindow | undefined => {
    const rest = among.filter((other) => other !== window);
    const named = rest.find(({ id }) => id === window.owner);
    if (named) return named.kind === 'popup' ? ownerOf(named, rest) : named;
    if (window.kind !== 'popup') return undefined;
    const kin = rest.filter((other) => other.kind !== 'popup' && other.state !== 'hidden' && isKin(window, other));
    return kin.find(({ id }) => id === focusId) ?? kin[0];
  };
  const focused = windows.find(({ id }) => id === focusId);
  const holder = (focused?.kind === 'popup' && ownerOf(focused)) || focused;
  return windows.map((window) => {
    const owner = ownerOf(window);
    return {
      ...window,
      owner: owner?.id,
      app: (window.kind === 'popup' && owner?.app) || window.app,
      state: window === holder && window.state === 'shown' ? 'focused' : window.state,
    };
  });
}
