import { fileURLToPath } from 'node:url';
import { Failure } from '../../../src-shared/failure';
import type { Rect } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { blocked } from '../../grounding/blocklist';
import { quote } from '../../grounding/control';
import { normalise, windowsNamed } from '../../grounding/query';
import type { AppWindow, InstalledApp } from '../../ports/device';
import type { Args } from '../api';
import { absolute, checkNotRemote } from '../files';
import { LOCAL_DISK } from '../local-disk';
import type { Hands } from '../hands';
import { FIND_TIMEOUT_MS } from '../locator';

const START_TIMEOUT_MS = 60_000;
/** How long a running application gets to show a new window, before its old one is taken to be the answer. */
const REUSE_MS = 3000;
const TREE_TIMEOUT_MS = 3000;

export interface WindowInfo {
  title: string;
  app: string;
  focused: boolean;
  minimised: boolean;
  bounds: Rect;
}

export function infoOf({ title, app, state, bounds }: AppWindow): WindowInfo {
  return { title, app, focused: state === 'focused', minimised: state === 'hidden', bounds };
}

function belongsTo(window: AppWindow, app: InstalledApp): boolean {
  const plain = (name: string): string => normalise(name).replace(/[^\p{L}\p{N}]/gu, '');
  const own = plain(window.app);
  return (
    own !== '' &&
    [app.name, ...app.aliases].map(plain).some((name) => name !== '' && (own.startsWith(name) || name.startsWith(own)))
  );
}

function shown(window: AppWindow): CheckResult {
  return {
    status: 'passed',
    expected: 'Its window is in front.',
    observed: `${quote(window.title)} is.`,
    method: 'tree',
  };
}

/** Runs one step that starts an application, and waits for the window that comes of it. */
async function starting(
  hands: Hands,
  verb: 'launch' | 'open' | 'restart',
  written: string,
  resolve: (text: string) => Promise<{ app: InstalledApp; start: () => Promise<void> }>,
): Promise<WindowInfo | undefined> {
  const { sight, locator, front, overseer, signal } = hands;
  let opened: AppWindow | undefined;
  await hands.step({}, async ({ text = written }) => {
    const { app, start } = await resolve(text);
    if (sight.blocklist.hasName(app.name, app.id, ...app.aliases)) throw blocked(app.name);
    return {
      action: { verb, text: verb === 'open' ? text : app.name },
      app: app.name,
      risk: verb === 'restart' ? { kind: 'restart', because: app.name } : undefined,
      act: async () => {
        const before = new Map((await sight.stack()).map(({ id, title }) => [id, title]));
        await overseer.checkpoint();
        await start();
        const began = performance.now();
        const window = await locator.until(START_TIMEOUT_MS, signal, async () => {
          const windows = sight
            .allowed(await sight.stack())
            .filter(({ kind, title }) => kind !== 'shell' && title !== '');
          const own = windows.filter((one) => belongsTo(one, app));
          const isLate = performance.now() - began > REUSE_MS;
          // A window class need not resemble the application's name.
          return (
            own.find(({ id, title }) => before.get(id) !== title) ??
            (isLate ? (windows.find(({ id }) => !before.has(id)) ?? own[0]) : undefined)
          );
        });
        if (!window)
          return {
            status: 'failed',
            expected: `${app.name} shows a window.`,
            observed: `None came in ${START_TIMEOUT_MS / 1000} s.`,
            method: 'tree',
          };
        await sight.device.screen.activate(window.id, signal);
        front.set(window, overseer.holds);
        // A window comes a moment before its tree.
        await locator.until(TREE_TIMEOUT_MS, signal, async () =>
          (await sight.viewOf(window.id, { pixels: 'last' }, signal))?.absent ? undefined : true,
        );
        await sight.activity.settle(150, 2000, signal);
        opened = (await sight.stack()).find(({ id }) => id === window.id) ?? window;
        return shown(opened);
      },
    };
  });
  return opened && infoOf(opened);
}

export async function launch(
  hands: Hands,
  [written, { restart = false } = {}]: Args<'launch'>,
): Promise<WindowInfo | undefined> {
  const { sight, signal } = hands;
  const { apps } = sight.device;
  return starting(hands, restart ? 'restart' : 'launch', written, async (name) => {
    const app = await apps.find(name);
    const running = restart ? sight.allowed(await sight.stack()).find((window) => belongsTo(window, app)) : undefined;
    return { app, start: () => (running ? apps.restart(running, signal) : apps.launch(app)) };
  });
}

export async function open(hands: Hands, [written, options = {}]: Args<'open'>): Promise<WindowInfo | undefined> {
  const { apps, platform, disk = LOCAL_DISK } = hands.sight.device;
  return starting(hands, 'open', written, async (text) => {
    const isAddress = /^[a-z][a-z\d+.-]+:/i.test(text) && !text.startsWith('file:');
    const location = isAddress ? text : absolute(text.startsWith('file:') ? fileURLToPath(text) : text, platform.home);
    checkNotRemote(location, platform.home);
    if (!isAddress && !(await disk.inspect(location)).facts) {
      throw new Failure(
        'script',
        'not-found',
        `There is no file ${quote(location, 300)}.`,
        'Look for it with files.list; an address begins with https://.',
      );
    }
    const app = await (options.with === undefined ? apps.handlerOf(location) : apps.find(options.with));
    // A terminal might run what it is given.
    if (app.isTerminal)
      throw new Failure('script', 'bad-arguments', `Nothing can be opened with ${app.name}.`, 'Use launch().');
    return { app, start: () => apps.launch(app, location) };
  });
}

export async function focus(hands: Hands, [written]: Args<'focus'>): Promise<WindowInfo | undefined> {
  const { sight, locator, front, overseer, signal } = hands;
  let raised: AppWindow | undefined;
  await hands.step({}, async ({ text: title = written }) => {
    let windows: AppWindow[] = [];
    const window = await locator.until(FIND_TIMEOUT_MS, signal, async () => {
      if (sight.blocklist.hasName(title)) throw blocked(title);
      windows = sight.allowed(await sight.stack());
      return windowsNamed(windows, title)[0];
    });
    if (!window) {
      const titles = windows.map((one) => quote(one.title)).join(', ');
      throw new Failure(
        'script',
        'not-found',
        `There is no window ${quote(title)}.`,
        titles ? `The open windows are ${titles}.` : 'No window is open.',
      );
    }
    return {
      action: { verb: 'focus', text: window.title },
      app: window.app,
      act: async () => {
        await sight.device.screen.activate(window.id, signal);
        front.set(window, overseer.holds);
        await sight.activity.settle(35, 400, signal);
        raised = { ...window, state: 'focused' };
        return shown(window);
      },
    };
  });
  return raised && infoOf(raised);
}
