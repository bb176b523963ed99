import type { Rect } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import type { AppWindow, InstalledApp, Launch } from '../../ports/device';
import { blocked } from '../../screen/blocklist';
import { quote } from '../../screen/control';
import type { VerbContext } from '../context';
import { Arrival, type Opened } from './arrival';
import { byTree } from './read-back';

const START_TIMEOUT_MS = 60_000;
const TREE_TIMEOUT_MS = 3000;

interface WindowInfo {
  title: string;
  app: string;
  focused: boolean;
  minimised: boolean;
  bounds: Rect;
}

export function infoOf({ title, app, state, bounds }: AppWindow): WindowInfo {
  return { title, app, focused: state === 'focused', minimised: state === 'hidden', bounds };
}

export function inFront(window: AppWindow): CheckResult {
  return byTree(true, 'Its window is in front.', `${quote(window.title)} is.`);
}

/** Runs one step that starts an application, and waits for the window that comes of it. */
export async function starting(
  context: VerbContext,
  verb: 'launch' | 'open' | 'restart',
  written: string,
  resolve: (text: string) => Promise<{ app: InstalledApp; opened?: Opened; start: () => Promise<Launch | void> }>,
): Promise<WindowInfo | undefined> {
  const { sight, front, gate, progress, until, quickView, settle, comesTrue } = context;
  let opened: AppWindow | undefined;
  await context.step(async ({ text = written }) => {
    const { app, opened: what, start } = await resolve(text);
    if (sight.blocklist.hasName(app.name, app.id, ...app.aliases)) throw blocked(app.name);
    return {
      action: { verb, text: verb === 'open' ? text : app.name },
      app: app.name,
      risk: verb === 'restart' ? { kind: 'restart', because: app.name } : undefined,
      act: async () => {
        const arrival = await Arrival.of(context, app, what, start);
        const window = await until(START_TIMEOUT_MS, () => arrival.window());
        if (!window) return byTree(false, `${app.name} shows a window.`, `None came in ${START_TIMEOUT_MS / 1000} s.`);
        await sight.device.screen.activate(window.id, progress.signal);
        front.forgetNames();
        await front.bind(window);
        front.set(window, gate.holds);
        // A window comes a moment before its tree.
        await comesTrue(TREE_TIMEOUT_MS, async () => !(await quickView(window.id))?.absent);
        await settle(150, 2000);
        opened = (await sight.stack()).find(({ id }) => id === window.id) ?? window;
        return inFront(opened);
      },
    };
  });
  return opened && infoOf(opened);
}
