import { fileURLToPath } from 'node:url';
import { Failure } from '../../../src-shared/failure';
import type { Rect } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { blocked } from '../../screen/blocklist';
import { quote } from '../../screen/control';
import type { AppWindow, InstalledApp, Launch } from '../../ports/device';
import type { Args } from '../api';
import { absolute, checkNotRemote } from '../files';
import { LOCAL_DISK } from '../local-disk';
import type { Hands } from '../hands';
import { FIND_TIMEOUT_MS } from '../locator';
import { Arrival, belongsTo, type Opened } from './arrival';

const START_TIMEOUT_MS = 60_000;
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
  resolve: (text: string) => Promise<{ app: InstalledApp; opened?: Opened; start: () => Promise<Launch | void> }>,
): Promise<WindowInfo | undefined> {
  const { sight, locator, front, gate, signal } = hands;
  let opened: AppWindow | undefined;
  await hands.step({}, async ({ text = written }) => {
    const { app, opened: what, start } = await resolve(text);
    if (sight.blocklist.hasName(app.name, app.id, ...app.aliases)) throw blocked(app.name);
    return {
      action: { verb, text: verb === 'open' ? text : app.name },
      app: app.name,
      risk: verb === 'restart' ? { kind: 'restart', because: app.name } : undefined,
      act: async () => {
        const arrival = await Arrival.of(hands, app, what, start);
        const window = await locator.until(START_TIMEOUT_MS, signal, () => arrival.window());
        if (!window)
          return {
            status: 'failed',
            expected: `${app.name} shows a window.`,
            observed: `None came in ${START_TIMEOUT_MS / 1000} s.`,
            method: 'tree',
          };
        await sight.device.screen.activate(window.id, signal);
        front.forgetNames();
        await front.bind(window);
        front.set(window, gate.holds);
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
    return {
      app,
      opened: isAddress ? { address: location } : { file: location },
      start: () => apps.launch(app, location),
    };
  });
}

export async function focus(hands: Hands, [written]: Args<'focus'>): Promise<WindowInfo | undefined> {
  const { sight, locator, front, gate, signal } = hands;
  let raised: AppWindow | undefined;
  await hands.step({}, async ({ text: title = written }) => {
    let windows: AppWindow[] = [];
    const window = await locator.until(FIND_TIMEOUT_MS, signal, async () => {
      if (sight.blocklist.hasName(title)) throw blocked(title);
      windows = sight.allowed(await sight.stack());
      return front.named(windows, sight.redactor.restored(title))[0];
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
        await front.bind(window, title);
        front.set(window, gate.holds);
        await sight.activity.settle(35, 400, signal);
        raised = { ...window, state: 'focused' };
        return shown(window);
      },
    };
  });
  return raised && infoOf(raised);
}
