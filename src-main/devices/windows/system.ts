import { release } from 'node:os';
import { type Diagnosis, Failure } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import type { System } from '../native/system';
import { checkUnlocked, recipient } from './barriers';
import { capture } from './capture';
import { clipboardChanges, lendClipboard } from './clipboard';
import { answers } from './controls';
import { listen } from './hooks';
import { send, sendIdleInput } from './injection';
import { isAnythingHeld, strokeOf } from './keys';
import { handlerOf, installedApps, launch, startMenusIn } from './start-menu';
import { windowsTrees } from './trees';
import { pump, user } from './win32';
import { desktopBounds, listWindows, quit, raise } from './windows';

const PER_MONITOR_AWARE_V2 = -4;
/** Windows 10 version 2004. */
const CONCEALING_BUILD = 19_041;

export function windowsSystem(env: Variables): System {
  // From here on every coordinate is a physical pixel. Electron's manifest fixes the process's setting, not a thread's.
  user.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE_V2);
  user.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE_V2);
  const menus = startMenusIn(env);
  return {
    bounds: desktopBounds,
    windows: listWindows,
    pixels: capture,
    raise: (window) => (checkUnlocked(), raise(window, sendIdleInput)),
    quit,
    recipient,
    keyboardHolder() {
      // A window that is at work on a key may be about to open another.
      answers(user.GetForegroundWindow());
      return String(user.GetForegroundWindow());
    },
    // Text is sent as characters, which input methods do not take for keys.
    isComposing: () => false,
    isAnythingHeld,
    doubleClickMs: () => user.GetDoubleClickTime(),
    strokeOf,
    send,
    lendClipboard,
    clipboardChanges,
    listen,
    pump,
    trees: async () => windowsTrees(),
    apps: () => installedApps(menus),
    handlerOf,
    launch: async (app, target) => launch(menus, app, target),
    diagnose,
  };
}

function diagnose(): Diagnosis[] {
  const name = 'Desktop';
  try {
    checkUnlocked();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return [{ name, status: 'failed', detail: error.problem.message, remedy: error.problem.remedy }];
  }
  const detail = `Windows ${release()}. Windows that run as administrator can be used only if OSCAR does too.`;
  if (Number(release().split('.')[2]) >= CONCEALING_BUILD) return [{ name, status: 'ok', detail }];
  const limit = 'This version cannot show what lies beneath the overlay, which is grey in captures.';
  return [
    { name, status: 'warning', detail: `${detail} ${limit}`, remedy: 'Update to Windows 10 version 2004 or later.' },
  ];
}
