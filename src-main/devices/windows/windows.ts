import { area, type Point, type Rect } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import { isSameApp } from '../native/apps';
import { callback } from '../native/binding';
import type { OwnHandles } from '../native/system';
import { pidOf, programOf } from './processes';
import { dwm, filled, kernel, packed, rectOf, textFrom, user } from './win32';

export const GWL_STYLE = -16;
const GWL_EXSTYLE = -20;
const [GW_OWNER, GA_ROOT] = [4, 2];
const [WS_POPUP, WS_CAPTION] = [0x8000_0000, 0xc0_0000];
const [WS_EX_TRANSPARENT, WS_EX_TOOLWINDOW, WS_EX_LAYERED, WS_EX_NOACTIVATE] = [0x20, 0x80, 0x8_0000, 0x800_0000];
const [DWMWA_EXTENDED_FRAME_BOUNDS, DWMWA_CLOAKED] = [9, 14];
const [SW_RESTORE, WM_CLOSE] = [9, 0x10];
/** The list in the Run dialog, which Explorer and Task Manager both show. */
const RUN_FIELD = 12298;

const SHELL_NAMES: Record<string, string> = {
  Shell_TrayWnd: 'Taskbar',
  Shell_SecondaryTrayWnd: 'Taskbar',
  Progman: 'Desktop',
  WorkerW: 'Desktop',
};
const POPUPS = /^(#32768|ComboLBox|tooltips_class32)$|PopupHost|PopupWindowSiteBridge/;
const CONSOLES = /^(ConsoleWindowClass|CASCADIA_HOSTING_WINDOW_CLASS|mintty|PuTTY)$/;
/** The search of the Start menu runs a command line as well. */
const SEARCHES = /^Search(Host|App|UI)$/i;
const STORE_FRAME = 'ApplicationFrameWindow';
const STORE_CONTENT = 'Windows.UI.Core.CoreWindow';

let found: number[] = [];
const collect = callback('int', ['intptr_t', 'intptr_t'], (window: number) => (found.push(window), 1));

/** All that lies inside a window, at any depth. For 0, the windows on the desktop, topmost first. */
export function windowsIn(parent: number): number[] {
  found = [];
  if (parent) user.EnumChildWindows(parent, collect, 0);
  else user.EnumWindows(collect, 0);
  return found;
}

export function classOf(window: number): string {
  return textFrom((text, size) => user.GetClassNameW(window, text, size), 257);
}

export function outlineOf(window: number): Rect {
  return rectOf(filled(16, (rect) => user.GetWindowRect(window, rect)));
}

/** Without the invisible border that it is resized by. */
function frameOf(window: number): Rect {
  const drawn = rectOf(filled(16, (rect) => dwm.DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, rect, 16)));
  return area(drawn) > 0 ? drawn : outlineOf(window);
}

export function desktopBounds(): Rect {
  // SM_XVIRTUALSCREEN and the three after it. A monitor left of the first, or above it, makes the corner negative.
  const [x = 0, y = 0, width = 0, height = 0] = [76, 77, 78, 79].map((index) => user.GetSystemMetrics(index));
  return { x, y, width, height };
}

export function windowAt(point: Point): number {
  return user.GetAncestor(user.WindowFromPoint(packed(point)), GA_ROOT);
}

function isRunDialog(window: number): boolean {
  return classOf(window) === '#32770' && user.GetDlgItem(window, RUN_FIELD) !== 0;
}

/** A console is called a terminal, as the gate goes by that word. */
export function appOf(window: number): string {
  const kind = classOf(window);
  const content =
    kind === STORE_FRAME ? windowsIn(window).find((inner) => classOf(inner) === STORE_CONTENT) : undefined;
  const program = programOf(pidOf(content ?? window)) || kind;
  if (isRunDialog(window)) return 'Run';
  return CONSOLES.test(kind) && !/terminal/i.test(program) ? `${program} (terminal)` : program;
}

export function listWindows(own: OwnHandles): AppWindow[] {
  const front = user.GetForegroundWindow();
  const handles = windowsIn(0);
  // The Start menu and its like lie in a band above those that are listed.
  if (front && !handles.includes(front)) handles.unshift(front);
  const windows = handles.flatMap((handle) => (own.includes(handle) ? [] : (describe(handle, front) ?? [])));
  const focused = windows.find(({ state }) => state === 'focused');
  return windows.map((window) => {
    const owner = ownerOf(Number(window.id), windows);
    const isStray = window.kind === 'popup' && !owner && focused?.pid === window.pid;
    return { ...window, owner: isStray ? focused?.id : owner };
  });
}

/** The nearest owner that is a window to a person: a submenu belongs to a menu, and many windows to an unseen one. */
function ownerOf(handle: number, windows: readonly AppWindow[]): string | undefined {
  const owner = user.GetWindow(handle, GW_OWNER);
  if (!owner) return undefined;
  return windows.find(({ id, kind }) => id === String(owner) && kind !== 'popup')?.id ?? ownerOf(owner, windows);
}

function describe(handle: number, front: number): AppWindow | undefined {
  if (!user.IsWindowVisible(handle)) return undefined;
  const [style, more] = [user.GetWindowLongW(handle, GWL_STYLE), user.GetWindowLongW(handle, GWL_EXSTYLE)];
  const [kind, frame] = [classOf(handle), frameOf(handle)];
  const title = textFrom((text, size) => user.InternalGetWindowText(handle, text, size));
  const isMinimised = user.IsIconic(handle) !== 0;
  // A cloaked window is on another desktop, or is what is left of a Store application that was closed.
  const isCloaked = filled(4, (is) => dwm.DwmGetWindowAttribute(handle, DWMWA_CLOAKED, is, 4)).readUInt32LE() !== 0;
  if (
    isCloaked &&
    (!title || more & WS_EX_TOOLWINDOW || kind === STORE_CONTENT || (kind === STORE_FRAME && !isMinimised))
  )
    return undefined;
  // Shadows and other programs' overlays let every click through.
  const isGhost = more & WS_EX_TRANSPARENT && more & WS_EX_LAYERED;
  if (isGhost || kind === 'SysShadow' || (!isMinimised && Math.min(frame.width, frame.height) < 2)) return undefined;

  const owner = user.GetWindow(handle, GW_OWNER);
  const isOwned = owner !== 0 && user.IsWindowVisible(owner) !== 0 && area(outlineOf(owner)) > 0;
  const isBare = style & WS_POPUP && (style & WS_CAPTION) !== WS_CAPTION;
  const isPopup = POPUPS.test(kind) || (isBare && more & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE) && handle !== front);
  const shell = Object.hasOwn(SHELL_NAMES, kind) ? SHELL_NAMES[kind] : undefined;
  const app = appOf(handle);
  return {
    id: String(handle),
    title: shell ?? title,
    app,
    pid: pidOf(handle),
    kind: shell ? 'shell' : isPopup ? 'popup' : isOwned || kind === '#32770' ? 'dialog' : 'normal',
    bounds: frame,
    frame,
    state: isMinimised || isCloaked ? 'hidden' : handle === front ? 'focused' : 'shown',
    modal: isOwned && !user.IsWindowEnabled(owner),
    ...((isRunDialog(handle) || SEARCHES.test(app)) && { runsCommands: true }),
  };
}

/** Windows gives the front only to a process that sent the last input, or shares the input of the one in front. */
export function raise(window: AppWindow, sendIdleInput: () => void): void {
  const handle = Number(window.id);
  if (user.IsIconic(handle)) user.ShowWindowAsync(handle, SW_RESTORE);
  const wanted = user.IsWindowEnabled(handle) ? handle : user.GetLastActivePopup(handle);
  sendIdleInput();
  const front = user.GetForegroundWindow();
  if (!user.SetForegroundWindow(wanted) && front && !user.IsHungAppWindow(front)) {
    const threads = [kernel.GetCurrentThreadId(), user.GetWindowThreadProcessId(front, null)];
    const isAttached = user.AttachThreadInput(...threads, 1);
    user.SetForegroundWindow(wanted);
    if (isAttached) user.AttachThreadInput(...threads, 0);
  }
  // This waits for the window's answer.
  if (!user.IsHungAppWindow(wanted)) user.BringWindowToTop(wanted);
}

export function quit(window: AppWindow): void {
  for (const { id, kind } of listWindows([]).filter((one) => isSameApp(one, window)))
    if (kind === 'normal' || id === window.id) user.PostMessageW(Number(id), WM_CLOSE, 0, 0);
}
