import { messageOf } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import type { TreeSource } from '../trees/native/part';
import type { System } from '../native/system';
import type { Library } from '../trees/native/ax/xa11y';
import { limitWaiting, raise, wake } from './accessibility';
import { addressAt } from './addresses';
import { handlerOf, installedApps, launch, quit } from './applications';
import { Displays } from './displays';
import { Elements } from '../trees/native/ax/elements';
import { isAnythingHeld, listen, Sender } from './events';
import { pump } from './foundation';
import { isComposing, strokeOf } from './keys';
import { clipboardChanges, lendClipboard } from './pasteboard';
import { diagnose } from './permissions';
import { capture, keyboardHolder, listWindows, recipient } from './windows';

export function macosSystem(env: Variables, loadLibrary: () => Promise<Library>): System {
  const sender = new Sender();
  limitWaiting();
  return {
    bounds: () => new Displays().bounds,
    windows: listWindows,
    pixels: capture,
    raise: ({ pid = 0, id, owner }) => raise(pid, Number(owner ?? id)),
    quit: ({ pid = 0 }) => quit(pid),
    recipient,
    keyboardHolder,
    isComposing,
    isAnythingHeld,
    // Each of our clicks says itself whether it is a second one.
    doubleClickMs: () => 0,
    strokeOf: (key, modifiers) => strokeOf(key, modifiers.includes('super')),
    send: (steps) => sender.send(steps),
    lendClipboard,
    clipboardChanges,
    listen,
    pump,
    trees: () =>
      loadLibrary().then(treesOf, (error: unknown) => ({
        trouble: `The tree library cannot be loaded (${messageOf(error).split(/\.? ?\n|\. /)[0]}), so windows are read from pixels.`,
        rootOf: async () => undefined,
      })),
    apps: installedApps,
    handlerOf,
    launch,
    diagnose: (mayAsk) => diagnose(mayAsk, env.TERM_PROGRAM),
  };
}

function treesOf(library: Library): TreeSource {
  const elements = new Elements(library, addressAt);
  return {
    rootOf: async (window) =>
      wake(window.pid ?? 0, window.app) ? elements.rootOf(window, new Displays().scale) : 'frozen',
    copyOf: async (window) =>
      wake(window.pid ?? 0, window.app) ? elements.copyOf(window, new Displays().scale) : 'frozen',
  };
}
