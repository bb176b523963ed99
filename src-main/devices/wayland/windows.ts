import { area, centre, contains, hull, intersect, type Rect } from '../../../src-shared/geometry';
import { Progress } from '../../base/progress';
import type { AppWindow } from '../../ports/device';
import { activate, ACTIVATE_MS, partOnScreen, withOwners } from '../screens';
import type { Surface } from '../trees/atspi/placement';
import { appName } from '../x11/app-name';
import type { Scene, Shell, ShellWindow } from './shell';

/** The keyboard moves at once, and the window only with the next frame. */
const RAISE_MS = 500;
const MODAL_TITLES = { dialog: 'System dialog', overview: 'Activities overview', menu: 'System menu' };
const MODAL_ID = 'shell';

export function boundsOf({ monitors }: Scene): Rect {
  return hull(monitors.map(({ rect }) => rect)) ?? { x: 0, y: 0, width: 0, height: 0 };
}

/** Topmost first, without OSCAR's own. */
export function windowsOf(scene: Scene): AppWindow[] {
  const all = scene.windows.filter(({ isOwn, frame }) => !isOwn && area(frame) > 1);
  const focused = all.find(({ hasFocus }) => hasFocus);
  const owned = withOwners(all.map(describe), focused?.id.toString(), (a, b) => a.pid === b.pid);
  const windows = owned.map((window): AppWindow => ({
    ...window,
    pid: window.pid ?? owned.find(({ id }) => id === window.owner)?.pid,
    kind: window.kind === 'normal' && window.owner ? 'dialog' : window.kind,
    state: scene.modal && window.state === 'focused' ? 'shown' : window.state,
  }));
  if (!scene.modal) return windows;
  // It covers the windows and has the keyboard, so it has to be among them.
  const screen = boundsOf(scene);
  const bounds = partOnScreen(scene.modal.rect ?? screen, screen) ?? screen;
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

function describe(window: ShellWindow): AppWindow {
  return {
    id: String(window.id),
    title: window.title,
    app: appName(window.wmClass) || window.appName,
    pid: window.pid > 0 ? window.pid : undefined,
    kind: window.kind,
    bounds: intersect(window.surface, window.frame) ?? window.frame,
    frame: window.frame,
    state: window.isShown ? 'shown' : 'hidden',
    owner: window.owner?.toString(),
    modal: window.isModal,
  };
}

export function activateWindow(shell: Shell, id: string, signal: AbortSignal): Promise<void> {
  return activate(id, signal, {
    list: async () => windowsOf(await shell.scene()),
    isInTheWay: ({ state }) => state === 'shown',
    raiseMs: RAISE_MS,
    ask: async (window) => (id === MODAL_ID ? undefined : shell.call('Activate', 'u', window)),
  });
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
