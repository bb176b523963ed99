import { release } from 'node:os';
import { type Diagnosis, Failure, messageOf } from '../../../src-shared/failure';
import type { TreeSource } from '../native/part';
import type { System } from '../native/system';
import { elementOf, type Library, loadLibrary, partOf } from '../native/xa11y';
import { automationDialect } from './automation';
import { checkUnlocked, isAboveUs, recipient } from './barriers';
import { capture } from './capture';
import { lendClipboard } from './clipboard';
import { answers, classicTree, fieldsIn } from './controls';
import { listen } from './hooks';
import { send, sendIdleInput } from './injection';
import { isAnythingHeld, strokeOf } from './keys';
import { handlerOf, installedApps, launch } from './start-menu';
import { pump, user } from './win32';
import { desktopBounds, listWindows, quit, raise } from './windows';

const PER_MONITOR_AWARE_V2 = -4;
/** Windows 10 version 2004. */
const CONCEALING_BUILD = 19_041;
const ELEVATED = 'It runs as administrator, so it can be seen but not used. Ask the user to do what is needed in it.';

export function windowsSystem(): System {
  // From here on every coordinate is a physical pixel. Electron's manifest fixes the process's setting, not a thread's.
  user.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE_V2);
  user.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE_V2);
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
    listen,
    pump,
    trees: () =>
      loadAutomation().then(treesOf, (error: unknown) => ({
        ...treesOf(undefined),
        trouble: `UI Automation cannot be used (${messageOf(error).split(/\.? ?\n|\. /)[0]}), so only classic controls are read, and the rest from pixels.`,
      })),
    apps: installedApps,
    handlerOf,
    launch: async (app, target) => launch(app, target),
    diagnose,
  };
}

/** The library reaches for UI Automation only at its first question. This process has no window to be found. */
async function loadAutomation(): Promise<Library> {
  const library = await loadLibrary();
  await library.App.byPid(process.pid, { timeout: 0 }).catch((error: unknown) => {
    if (/IUIAutomation|COM init/.test(messageOf(error))) throw error;
  });
  return library;
}

function treesOf(library: Library | undefined): TreeSource {
  return {
    excuse: ({ pid = 0 }) => (isAboveUs(pid) ? ELEVATED : undefined),
    async rootOf(window) {
      const handle = Number(window.id);
      if (!answers(handle)) return 'frozen';
      const isIt = ({ stableId }: { stableId: string | null }): boolean =>
        stableId?.startsWith('hwnd:') === true && Number(stableId.slice(5)) === handle;
      const element = library && (await elementOf(library, window, 1, isIt).catch(() => undefined));
      if (!element) return window.kind === 'shell' ? undefined : classicTree(handle);
      return partOf(element, automationDialect(fieldsIn(handle), user.GetDpiForWindow(handle) / 96));
    },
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
