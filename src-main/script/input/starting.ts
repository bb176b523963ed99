import type { Rect } from '../../../src-shared/geometry';
import type { Place } from '../../../src-shared/permit';
import type { CheckResult } from '../../../src-shared/plan';
import { clock } from '../../base/clock';
import type { AppWindow, InstalledApp, Launch } from '../../ports/device';
import { blocked } from '../../screen/blocklist';
import { quote } from '../../screen/control';
import { placesOfAddress } from '../../screen/places/addresses';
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

interface Start {
  app: InstalledApp;
  opened?: Opened;
  /** The application is not the usual one for what is opened, and may show things of its own instead. */
  isChosen?: boolean;
  start: () => Promise<Launch | void>;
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
  resolve: (text: string) => Promise<Start>,
): Promise<WindowInfo | undefined> {
  const { sight, front, gate, locator, progress, until, quickView, settle, comesTrue } = context;
  let opened: AppWindow | undefined;
  await context.step(async ({ text = written }) => {
    const resolved = await resolve(text);
    const { app, opened: what, isChosen, start } = resolved;
    if (sight.blocklist.hasName(app.name, app.id, ...app.aliases)) throw blocked(app.name);
    const places = await placesOf(context, resolved);
    const access = verb === 'restart' ? 'change' : 'read';
    return {
      action: { verb, text: verb === 'open' ? text : app.name },
      app: app.name,
      needs: places.map((place) => ({ access, place })),
      risk: verb === 'restart' ? { kind: 'restart', because: app.name } : undefined,
      act: async () => {
        const arrival = await Arrival.of(context, app, what, start);
        const come = await until(START_TIMEOUT_MS, () => arrival.window());
        if (!come) return byTree(false, `${app.name} shows a window.`, `None came in ${START_TIMEOUT_MS / 1000} s.`);
        const [file] = what && 'file' in what ? places : [];
        if (file) sight.places.documents?.noteOpened(come, file, arrival.isNew(come) && !isChosen);
        if (!what && arrival.isNew(come)) sight.places.apps.noteLaunched(come.app, app.name);
        const now = async (): Promise<AppWindow> =>
          (await sight.stack()).find(({ id }) => id === come.id) ?? { ...come, title: come.app };
        const window = await now();
        await sight.device.screen.activate(window.id, progress.signal);
        front.forgetNames();
        await front.bind(window);
        front.set(window, gate.holds);
        // A window comes a moment before its tree.
        await comesTrue(TREE_TIMEOUT_MS, async () => !(await quickView(window.id))?.absent && !(await now()).outside);
        await settle(150, 2000);
        opened = await now();
        if (opened.outside) locator.lastInput = clock.now();
        return inFront(opened);
      },
    };
  });
  return opened && infoOf(opened);
}

/** A browser is no place. What it comes up with is judged when it is there. */
async function placesOf({ sight, files }: VerbContext, { app, opened }: Start): Promise<Place[]> {
  const { apps, permit } = sight.places;
  if (!permit) return [];
  if (!opened) return apps.isBrowser(app.name) ? [] : [apps.placeOf(app.name)];
  if ('file' in opened) return [(await files.locate(opened.file)).place];
  const places = placesOfAddress(opened.address);
  return places.length > 0
    ? Promise.all(places.map((place) => files.real(place)))
    : [{ kind: 'site', name: opened.address }];
}
