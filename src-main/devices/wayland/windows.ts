import { Failure } from '../../../src-shared/failure';
import { area, centre, contains, hull, intersect, type Rect } from '../../../src-shared/geometry';
import { Progress } from '../../base/progress';
import type { AppWindow } from '../../ports/device';
import type { Surface } from '../trees/atspi/placement';
import { appName } from '../x11/app-name';
import type { Scene, Shell, ShellWindow } from './shell';

const ACTIVATE_MS = 3000;
/** A window that is kept on top stays above the activated one, so this wait may run out. */
const RESTACK_MS = 500;
const MODAL_TITLES = { dialog: 'System dialog', overview: 'Activities overview', menu: 'System menu' };
const MODAL_ID = 'shell';

export function boundsOf({ monitors }: Scene): Rect {
  return hull(monitors.map(({ rect }) => rect)) ?? { x: 0, y: 0, width: 0, height: 0 };
}

/** Topmost first, without OSCAR's own. */
export function windowsOf(scene: Scene): AppWindow[] {
  const all = scene.windows.filter(({ isOwn, frame }) => !isOwn && area(frame) > 1);
  const focused = all.find(({ hasFocus }) => hasFocus);
  const holder = focused?.kind === 'popup' ? (ownerOf(focused, all) ?? focused) : focused;
  const windows = all.map((window): AppWindow => {
    const owner = ownerOf(window, all);
    const named = window.kind === 'popup' && owner ? owner : window;
    return {
      id: String(window.id),
      title: window.title,
      app: appName(named.wmClass) || named.appName,
      pid: window.pid > 0 ? window.pid : owner?.pid,
      kind: window.kind === 'normal' && owner ? 'dialog' : window.kind,
      bounds: intersect(window.surface, window.frame) ?? window.frame,
      frame: window.frame,
      state: !window.isShown ? 'hidden' : window === holder && !scene.modal ? 'focused' : 'shown',
      owner: owner && String(owner.id),
      modal: window.isModal,
    };
  });
  if (!scene.modal) return windows;
  // It covers the windows and has the keyboard, so it has to be among them.
  const screen = boundsOf(scene);
  const bounds = intersect(wholePixels(scene.modal.rect ?? screen), screen) ?? screen;
  const title = MODAL_TITLES[scene.modal.kind];
  const app = 'GNOME Shell';
  return [
    { id: MODAL_ID, title, app, kind: 'shell', bounds, frame: bounds, state: 'focused', modal: true },
    ...windows,
  ];
}

/** Those of Wayland's own windows. An X11 program knows where it is. */
export function surfacesOf({ windows, monitors }: Scene): Map<string, Surface> {
  const densityOf = (frame: Rect): number => monitors.find(({ rect }) => contains(rect, centre(frame)))?.density ?? 1;
  const native = windows.filter(({ isX11 }) => !isX11);
  return new Map(native.map(({ id, surface, frame }) => [String(id), { rect: surface, density: densityOf(frame) }]));
}

/** A submenu belongs to the window that its menu does. A popup that names nobody belongs to its program's window. */
function ownerOf(window: ShellWindow, all: readonly ShellWindow[]): ShellWindow | undefined {
  const rest = all.filter((other) => other !== window);
  const named = rest.find(({ id }) => id === window.owner);
  if (named) return named.kind === 'popup' ? ownerOf(named, rest) : named;
  if (window.kind !== 'popup') return undefined;
  const siblings = rest.filter(({ pid, kind, isShown }) => pid === window.pid && kind !== 'popup' && isShown);
  return siblings.find(({ hasFocus }) => hasFocus) ?? siblings[0];
}

export function wholePixels({ x, y, width, height }: Rect): Rect {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
}

export async function activateWindow(shell: Shell, id: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const find = async (): Promise<{ target: AppWindow; hasKeyboard: boolean; isRaised: boolean }> => {
    const windows = windowsOf(await shell.scene());
    const target = windows.find((window) => window.id === id);
    if (!target)
      throw new Failure('script', 'window-gone', 'That window is no longer open.', 'Look at the screen again.');
    // A window hands the keyboard on to its modal dialog, and a popup gets its keys through its owner.
    const holder = windows.find(({ state }) => state === 'focused');
    const isProxy = (holder?.modal && holder.owner === id) || (target.kind === 'popup' && holder?.id === target.owner);
    const above = windows.slice(0, windows.indexOf(target));
    const isRaised = !above.some(({ kind, state }) => kind === 'normal' && state === 'shown');
    return { target, hasKeyboard: holder === target || isProxy, isRaised };
  };
  const { target } = await find();
  if (id === MODAL_ID) return;
  await shell.call('Activate', 'u', Number((target.kind === 'popup' && target.owner) || id));
  if (await Progress.within(ACTIVATE_MS, signal).until(async () => (await find()).hasKeyboard)) {
    // The keyboard moves at once, and the window only with the next frame.
    await Progress.within(RESTACK_MS, signal).until(async () => (await find()).isRaised);
    return;
  }
  throw new Failure(
    'script',
    'not-activated',
    `The window ${JSON.stringify(target.title)} did not take the keyboard.`,
    'Close any open menu or dialog, or click the window.',
  );
}

/** Gives OSCAR's own window the keyboard, which GNOME lets no window take for itself. */
export async function activateOwn(shell: Shell, handle: number, signal: AbortSignal): Promise<void> {
  const hasKeyboard = async (): Promise<boolean> => {
    // A window that has only just been shown is not known to the shell yet.
    await shell.call('Activate', 'u', handle);
    return (await shell.scene()).windows.some(({ isOwn, hasFocus }) => isOwn && hasFocus);
  };
  await Progress.within(ACTIVATE_MS, signal).until(hasKeyboard);
}
