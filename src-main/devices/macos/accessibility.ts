import { clock } from '../../base/clock';
import { bind } from '../native/binding';
import { cf, constant, framework, itemsOf, owning, pointers, type Ref, refFrom, word } from './foundation';

export const SERVICES = framework('ApplicationServices');

const ax = bind(SERVICES, [
  'uint8_t AXIsProcessTrustedWithOptions(Ref options)',
  'Ref AXUIElementCreateSystemWide()',
  'Ref AXUIElementCreateApplication(int pid)',
  'int32_t AXUIElementSetMessagingTimeout(Ref element, float seconds)',
  'int32_t AXUIElementGetPid(Ref element, void *pid)',
  'int32_t AXUIElementCopyAttributeValue(Ref element, Ref attribute, void *value)',
  'int32_t AXUIElementSetAttributeValue(Ref element, Ref attribute, Ref value)',
  'int32_t AXUIElementPerformAction(Ref element, Ref action)',
  // Not in Apple's headers, but the only link from an element to its window, which every window manager relies on.
  'int32_t _AXUIElementGetWindow(Ref element, void *window)',
]);

const ANSWER_SECONDS = 0.5;
const BROWSERS = /Chrom(e|ium)|Microsoft Edge|Brave|Vivaldi|Opera|Firefox|^Arc$/;
const CANNOT_COMPLETE = -25_204;

export function isTrusted(mayAsk: boolean): boolean {
  if (!mayAsk) return ax.AXIsProcessTrustedWithOptions(null) !== 0;
  const [keys, values] = [constant('kAXTrustedCheckOptionPrompt', SERVICES), constant('kCFBooleanTrue')];
  const options = cf.CFDictionaryCreate(null, pointers([keys]), pointers([values]), 1, null, null);
  return Boolean(owning(options, ax.AXIsProcessTrustedWithOptions));
}

export function inAttribute<T>(element: Ref, name: string, use: (value: bigint) => T): T | undefined {
  return owning(
    refFrom((out) => ax.AXUIElementCopyAttributeValue(element, word(name), out)),
    use,
  );
}

function inApplication<T>(pid: number, use: (application: bigint) => T): T | undefined {
  return owning(ax.AXUIElementCreateApplication(pid), use);
}

function set(element: Ref, name: string, isOn: boolean): number {
  return ax.AXUIElementSetAttributeValue(element, word(name), constant(isOn ? 'kCFBooleanTrue' : 'kCFBooleanFalse'));
}

const numberFrom = (fill: (out: Buffer) => unknown): number | undefined => Number(refFrom(fill)) || undefined;
const windowIdOf = (element: Ref): number | undefined => numberFrom((out) => ax._AXUIElementGetWindow(element, out));

/** For every element of this process. Left alone, a frozen application costs six seconds a question. */
export function limitWaiting(): void {
  owning(ax.AXUIElementCreateSystemWide(), (all) => ax.AXUIElementSetMessagingTimeout(all, ANSWER_SECONDS));
}

/** Undefined when the application in front does not say, as some of Electron's do not. */
export function focusedApplication(): number | undefined {
  return owning(ax.AXUIElementCreateSystemWide(), (all) =>
    inAttribute(all, 'AXFocusedApplication', (front) => numberFrom((out) => ax.AXUIElementGetPid(front, out))),
  );
}

export function focusedWindow(pid: number): number | undefined {
  return inApplication(pid, (application) => inAttribute(application, 'AXFocusedWindow', windowIdOf));
}

const enhanced = new Set<number>();

/** Electron and the browsers build their trees only when told to, and others ignore this. False for a frozen one. */
export function wake(pid: number, app: string): boolean {
  const began = clock.now();
  const status = inApplication(pid, (application) => {
    // It slows the moving of windows, so only browsers get it. Chromium waits anew each time that it is told.
    if (BROWSERS.test(app) && !enhanced.has(pid)) set(application, 'AXEnhancedUserInterface', true);
    enhanced.add(pid);
    return set(application, 'AXManualAccessibility', true);
  });
  // A process that has no tree at all gives the same error, but at once.
  return status !== CANNOT_COMPLETE || clock.now() - began < ANSWER_SECONDS * 800;
}

export function inWindow(pid: number, windowId: number, use: (window: Ref) => void): void {
  inApplication(pid, (application) =>
    inAttribute(application, 'AXWindows', (windows) => {
      const window = itemsOf(windows).find((one) => windowIdOf(one) === windowId);
      if (window) use(window);
    }),
  );
}

export function raise(pid: number, windowId: number): void {
  inApplication(pid, (application) => {
    set(application, 'AXHidden', false);
    inWindow(pid, windowId, (window) => {
      set(window, 'AXMinimized', false);
      set(window, 'AXMain', true);
      ax.AXUIElementPerformAction(window, word('AXRaise'));
    });
    set(application, 'AXFrontmost', true);
  });
}
