import { area, hull, intersect, type Rect } from '../../../src-shared/geometry';
import { deviceFailure } from '../../../src-shared/failure';
import type { AppWindow } from '../../ports/device';
import { HOME_SCREEN, nameOfPackage } from './names';

interface PhoneWindow extends AppWindow {
  package: string;
  /** The window manager's own name for it, which changes from one of an application's screens to the next. */
  token: string;
  /** Android blacks it out in screenshots. */
  isSecure: boolean;
}

/** What the window manager says of the phone's own display. */
export interface Layout {
  screen: Rect;
  /** Pixels to one of Android's density-independent ones. */
  dp: number;
  /** Topmost first. */
  windows: PhoneWindow[];
  /** The only window that uiautomator reads. It may be a popup. */
  active?: PhoneWindow;
  barrier?: 'asleep' | 'locked';
}

export const KEYBOARD = 'keyboard';

/** The whole dump is hundreds of kilobytes, so the phone picks out the lines. */
export const LAYOUT_SCRIPT = [
  "dumpsys window policy | grep -E '^ *(showing|occluded|interactiveState)='",
  "dumpsys window displays | grep -E 'Display: mDisplayId=| cur=|mCurrentFocus='",
  "dumpsys window windows | grep -E 'Window #|mDisplayId=| package=|mAttrs=| fl=|[Ff]rame=|touchable region=|isOnScreen=|isVisible=|mCurrentFocus='",
].join('; ');

/** Some versions print the numbers. A `bar` is anything that floats over the applications. */
const TYPES: Record<string, 'activity' | 'dialog' | 'popup' | 'bar' | 'keyboard'> = {
  BASE_APPLICATION: 'activity',
  1: 'activity',
  APPLICATION: 'dialog',
  2: 'dialog',
  APPLICATION_ATTACHED_DIALOG: 'dialog',
  1003: 'dialog',
  APPLICATION_PANEL: 'popup',
  1000: 'popup',
  APPLICATION_SUB_PANEL: 'popup',
  1002: 'popup',
  APPLICATION_ABOVE_SUB_PANEL: 'popup',
  1005: 'popup',
  STATUS_BAR: 'bar',
  2000: 'bar',
  NAVIGATION_BAR: 'bar',
  2019: 'bar',
  APPLICATION_OVERLAY: 'bar',
  2038: 'bar',
  INPUT_METHOD: 'keyboard',
  2011: 'keyboard',
};
/** The handles of a text selection are popups too. */
const HANDLE_DP = 60;

export function rectOf([left = 0, top = 0, right = 0, bottom = 0]: readonly (string | number | undefined)[]): Rect {
  const [x, y] = [Number(left), Number(top)];
  return { x, y, width: Math.max(0, Number(right) - x), height: Math.max(0, Number(bottom) - y) };
}

export function parseLayout(text: string): Layout {
  const [, dpi, width, height] = /Display: mDisplayId=0\b[^]*?(\d+)dpi(?:(?!dpi).)*? cur=(\d+)x(\d+)/.exec(text) ?? [];
  if (!dpi) {
    const message = `The phone's window manager gave no display: ${JSON.stringify(text.trim().slice(0, 200))}.`;
    throw deviceFailure('phone-not-ready', message, 'Wait until Android has started.');
  }
  const screen = rectOf([0, 0, width, height]);
  const dp = Number(dpi) / 160;
  const focused = Array.from(text.matchAll(/mCurrentFocus=Window\{(\w+)/g), ([, token]) => token);
  const all = text
    .split(/^ *Window #\d+ /m)
    .slice(1)
    .flatMap((block) => windowOf(block, focused, screen, dp) ?? []);
  // An application is one window, whichever of its screens is on top.
  const windows = all
    .toSorted((a, b) => Number(a.state === 'hidden') - Number(b.state === 'hidden'))
    .filter((window, at, sorted) => sorted.findIndex(({ id }) => id === window.id) === at);
  const active = windows.find(({ state }) => state === 'focused');
  for (const [at, window] of windows.entries()) {
    if (window.kind !== 'dialog' && window.kind !== 'popup') continue;
    const owner = windows
      .slice(at + 1)
      .find((below) => below.package === window.package && below.kind !== 'popup' && below.state !== 'hidden');
    window.owner = owner?.id;
    if (window.kind === 'popup' && !owner) window.kind = 'dialog';
    // As on a desktop, an open menu counts as part of the window that has the keyboard.
    else if (window.kind === 'popup' && window === active && owner) [window.state, owner.state] = ['shown', 'focused'];
  }
  const isLocked = /^ *showing=true/m.test(text) && !/^ *occluded=true/m.test(text);
  const barrier = /INTERACTIVE_STATE_SLEEP/.test(text) ? 'asleep' : isLocked ? 'locked' : undefined;
  return { screen, dp, windows, active, barrier };
}

function windowOf(block: string, focused: readonly unknown[], screen: Rect, dp: number): PhoneWindow | undefined {
  // An application chooses its window's title, so nothing else is looked for in that line.
  const [heading = '', ...lines] = block.split('\n');
  const [, token = '', written = ''] = /^Window\{(\w+) (?:u\d+ )?(.*)\}:/.exec(heading) ?? [];
  // vivo adds the window's type, and Android a word while the window leaves.
  const name = written.replace(/( EXITING| type=\d+)* ?$/, '');
  const body = lines.join('\n');
  const field = (pattern: RegExp): string => pattern.exec(body)?.[1] ?? '';
  const hasFlag = (flag: string, bit: number): boolean =>
    new RegExp(`\\bfl=[A-Z_ ]*\\b${flag}\\b`).test(body) || (parseInt(field(/\bfl=#?([\da-f]+)\b/), 16) & bit) !== 0;
  const hasFocus = focused.includes(token);
  const type = TYPES[field(/\bty=(\w+)/)];
  const isShown = field(/\bisVisible=(\w+)/) !== 'false' && field(/\bisOnScreen=(\w+)/) === 'true';
  const frame = rectOf(/\b(?:mFrame|frame)=\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]/.exec(body)?.slice(1) ?? []);
  // A keyboard's window is as large as the screen, and mostly clear.
  const parts = field(/touchable region=SkRegion(.*)/).matchAll(/(-?\d+),(-?\d+),(-?\d+),(-?\d+)/g);
  const touchable = hasFocus || type === 'activity' ? undefined : hull([...parts].map((part) => rectOf(part.slice(1))));
  const bounds = intersect((touchable && intersect(touchable, frame)) ?? frame, screen);
  const owner = field(/ package=([\w.]+)/);

  if (field(/mDisplayId=(\d+)/) !== '0' || !bounds) return undefined;
  if (type !== 'activity' && !hasFocus && (!type || !isShown || hasFlag('NOT_TOUCHABLE', 0x10))) return undefined;
  if (type === 'popup' && Math.max(bounds.width, bounds.height) < HANDLE_DP * dp) return undefined;
  // What lies over nearly all of the screen without taking the keyboard is clear.
  if ((type === 'bar' || type === 'keyboard') && !hasFocus && area(bounds) > 0.8 * area(screen)) return undefined;

  const app = nameOfPackage(owner);
  const state = hasFocus ? 'focused' : isShown ? 'shown' : 'hidden';
  const isBar = type === 'bar' && !hasFocus;
  const kind =
    type === 'activity' ? 'normal' : type === 'popup' ? type : isBar || type === 'keyboard' ? 'shell' : 'dialog';
  const activity = app === HOME_SCREEN ? undefined : /\/.*?(\w+?)(?:Activity)?$/.exec(name)?.[1];
  const title = type === 'keyboard' ? 'On-screen keyboard' : owner === 'com.android.systemui' ? name : app;
  return {
    id: type === 'activity' ? owner : type === 'keyboard' ? KEYBOARD : token,
    title: type === 'activity' && state !== 'hidden' && activity ? `${app}: ${activity}` : title,
    // The name is a guess, and the package lets the blocked list find it all the same.
    app: `${app} (${owner})`,
    kind,
    bounds,
    frame: bounds,
    state,
    modal: kind === 'dialog' && hasFocus,
    package: owner,
    token,
    isSecure: hasFlag('SECURE', 0x2000),
  };
}
