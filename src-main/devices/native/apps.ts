import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { scriptFailure } from '../../../src-shared/failure';
import { clock } from '../../base/clock';
import { Progress } from '../../base/progress';
import type { Apps, AppWindow, InstalledApp, Screen } from '../../ports/device';
import { ambiguousApp, noHandler, plainName, stillRunning, unknownApp } from '../apps';
import type { Helper } from './helper';

const CLOSE = { ms: 10_000, pollMs: 100 };
const LIST_LASTS_MS = 10_000;
/** Any other scheme hands the address to some program as a command. */
const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'ms-settings:', 'x-apple.systempreferences:']);
const BROWSER_WORDS = ['browser', 'web browser', 'internet browser'];

/** What people call a kind of application, and the name or alias of the system's own. */
export type AppKinds = Readonly<Record<string, string>>;

function plain(name: string): string {
  return plainName(name.replace(/\.(exe|app)$/i, ''));
}

/** A launch may wait on a prompt of the system's, so `helper` is used for nothing else. */
export function createApps(helper: Helper, screen: Screen, kinds: AppKinds): Apps {
  let known: { apps: InstalledApp[]; at: number } | undefined;
  const list = async (): Promise<InstalledApp[]> => {
    if (!known || clock.now() - known.at > LIST_LASTS_MS) known = { apps: await helper.call('apps'), at: clock.now() };
    return known.apps;
  };

  const handlerOf = async (pathOrUrl: string): Promise<InstalledApp> => {
    const handler = await helper.call('handlerOf', targetOf(pathOrUrl));
    if (handler) return handler;
    throw noHandler(pathOrUrl);
  };

  const find = async (name: string): Promise<InstalledApp> => {
    if (BROWSER_WORDS.includes(plain(name))) {
      const browser = await handlerOf('https://example.com');
      return named(await list(), browser.aliases[0] ?? browser.name, kinds)[0] ?? browser;
    }
    const apps = await list();
    const found = named(apps, name, kinds);
    const [first] = found;
    if (first && found.every((app) => app.name === first.name)) return first;
    throw first ? ambiguousApp(name, found) : unknownApp(name, apps);
  };

  return {
    list,
    find,
    handlerOf,
    async launch(app, pathOrUrl) {
      const target = pathOrUrl === undefined ? undefined : targetOf(pathOrUrl);
      // Refuses a program, which a file manager would run.
      if (target !== undefined) await helper.call('handlerOf', target);
      await helper.call('launch', app, target);
    },
    async restart(window, signal) {
      const app = await find(window.app.replace(/ \(terminal\)$/, ''));
      signal.throwIfAborted();
      await helper.call('quit', window);
      const isClosed = async (): Promise<boolean> => !(await screen.windows()).some((one) => isSameApp(one, window));
      if (await Progress.within(CLOSE.ms, signal).until(isClosed, CLOSE.pollMs)) return helper.call('launch', app);
      throw stillRunning(window);
    },
  };
}

/** One process can draw the frames of many applications, and the desktop besides. */
export function isSameApp(one: AppWindow, other: AppWindow): boolean {
  return one.pid === other.pid && one.app === other.app && one.kind !== 'shell';
}

function named(apps: readonly InstalledApp[], name: string, kinds: AppKinds): InstalledApp[] {
  const wanted = plain(name);
  const answersTo =
    (other: string) =>
    (app: InstalledApp): boolean =>
      [app.name, ...app.aliases].some((one) => plain(one) === plain(other));
  // Several shortcuts may start one program; the plainest has the shortest name.
  const plainest = (found: InstalledApp[]): InstalledApp[] =>
    found.sort((a, b) => a.name.length - b.name.length).slice(0, 1);
  const rounds = [
    apps.filter((app) => plain(app.name) === wanted),
    plainest(apps.filter(answersTo(name))),
    plainest(Object.hasOwn(kinds, wanted) ? apps.filter(answersTo(kinds[wanted] ?? '')) : []),
    apps.filter((app) => ` ${plain(app.name)} `.includes(` ${wanted} `)),
  ];
  return (wanted && rounds.find((found) => found.length > 0)) || [];
}

/** An absolute path, or an address that is not a file's. Neither can be taken for an option. */
function targetOf(pathOrUrl: string): string {
  if (!pathOrUrl.includes('\0')) {
    if (path.isAbsolute(pathOrUrl)) return path.resolve(pathOrUrl);
    const url = URL.canParse(pathOrUrl) ? new URL(pathOrUrl) : undefined;
    if (url && SCHEMES.has(url.protocol)) return url.href.replaceAll('"', '%22').replaceAll(' ', '%20');
    if (url?.protocol === 'file:' && !url.host && !/%(2f|5c|00)/i.test(url.pathname)) return fileURLToPath(url);
  }
  throw scriptFailure(
    'bad-target',
    `"${pathOrUrl.slice(0, 200)}" is neither an absolute path nor a web or mail address.`,
    'Give a whole path, or an address such as https://example.com.',
  );
}
