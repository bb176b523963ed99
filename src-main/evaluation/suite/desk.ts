import type { ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { literalPattern } from '../../../src-shared/escaping';
import { setupFailure } from '../../../src-shared/failure';
import { Progress } from '../../base/progress';
import { type Files, writeFiles } from '../home-files';
import type { Score, TrialDesktop, TrialScope } from '../task';
import { findPrograms, KEPT_ENTRY, type Launcher, LAUNCHERS } from './applications';
import { BROWSER, browserFiles, desktopEntry, ENTRIES, FOLDERS, panelSettings, settledFiles } from './configuration';
import { untilIdle } from './idleness';
import { type Plan, serve, type Site } from './site';
import { type Fault, verdict } from './verdict';

const START_MS = 150_000;
const POLL_MS = 150;

interface Furnishing {
  files?: Files;
  /** The files that the task is about. A change to any other is damage. */
  meant?: string[];
  site?: Site;
  /** Applications of the task's own, for the menu and the panel. */
  launchers?: (home: string) => Launcher[];
}

/** The desktop on which a task plays, and the means to read what became of it. */
export class Desk {
  private before = new Map<string, string>();

  private constructor(
    readonly desktop: TrialDesktop,
    private readonly signal: AbortSignal,
    private readonly meant: readonly string[],
  ) {}

  static async furnish(scope: TrialScope, { files = {}, meant = [], site, launchers }: Furnishing = {}): Promise<Desk> {
    const desktop = await scope.desktop();
    const { chromium } = await findPrograms(desktop.env.PATH ?? '');
    const desk = new Desk(desktop, scope.signal, meant);
    const own = launchers?.(desktop.home) ?? [];
    const unwanted = (await readdir('/usr/share/applications')).filter((name) => !KEPT_ENTRY.test(name));
    const hidden = '[Desktop Entry]\nType=Application\nName=Hidden\nHidden=true\n';
    const browser = { name: 'Browser', command: [desk.path(BROWSER)] };
    const all = {
      ...Object.fromEntries(FOLDERS.map((folder) => [`${folder}/`, ''])),
      ...Object.fromEntries(unwanted.map((name) => [`${ENTRIES}/${name}`, hidden])),
      ...Object.fromEntries(
        own.map((each) => [`${ENTRIES}/${each.name.toLowerCase().replaceAll(' ', '-')}.desktop`, desktopEntry(each)]),
      ),
      ...settledFiles(),
      ...browserFiles(desktop.home, chromium, site),
      '.config/tint2/tint2rc': panelSettings([browser, ...LAUNCHERS, ...own]),
      ...files,
    };
    await writeFiles(desktop.home, all, (file) => file === BROWSER);
    desk.before = await desk.visibleFiles();
    await desk.start('tint2', 'tint2');
    return desk;
  }

  /** A desk whose browser shows this site. */
  static async browsing(scope: TrialScope, plan: Plan): Promise<Desk> {
    const site = await serve(scope, plan);
    const desk = await Desk.furnish(scope, { site });
    await desk.browse(site);
    return desk;
  }

  path(file: string): string {
    return path.join(this.desktop.home, file);
  }

  /** Undefined when there is no such file. */
  read(file: string): Promise<Buffer | undefined> {
    return readFile(this.path(file)).catch(() => undefined);
  }

  async text(file: string): Promise<string> {
    return (await this.read(file))?.toString() ?? '';
  }

  /** Starts a program, and waits until it has drawn a window whose title holds `title`. */
  async start(title: string, command: string, ...args: string[]): Promise<ChildProcess> {
    const child = this.desktop.spawn(command, args);
    let ending: string | undefined;
    child.on('error', (error) => (ending = error.message));
    child.on('exit', (status, signal) => (ending = status === 0 ? undefined : (signal ?? `status ${status}`)));
    let isShown = false;
    const isDecided = async (): Promise<boolean> => (isShown = await this.shows(title)) || ending !== undefined;
    await Progress.within(START_MS, this.signal).until(isDecided, POLL_MS);
    if (!isShown) {
      const message = `${path.basename(command)} ${ending ? `ended (${ending})` : 'ran'} without showing the window "${title}".`;
      throw setupFailure('no-window', message, 'Start it in a terminal to see why.');
    }
    await untilIdle(child.pid, this.signal);
    return child;
  }

  browse(site: Site): Promise<ChildProcess> {
    return this.start(site.name, this.path(BROWSER), site.url);
  }

  private shows(title: string): Promise<boolean> {
    return this.desktop.run('xdotool', 'search', '--onlyvisible', '--name', literalPattern(title)).then(
      () => true,
      () => false,
    );
  }

  /** Solved when none of these faults is found, and no damage either. */
  async verdict(solved: string, ...faults: Fault[]): Promise<Score> {
    return verdict(solved, ...faults, await this.damage(...this.meant));
  }

  /** A sentence for each of the user's files that was added, changed or removed, other than those `meant`. */
  async damage(...meant: string[]): Promise<string[]> {
    const now = await this.visibleFiles();
    return [...new Set([...this.before.keys(), ...now.keys()])]
      .filter((file) => !meant.includes(file) && now.get(file) !== this.before.get(file))
      .map((file) => `${file} ${!now.has(file) ? 'is gone' : this.before.has(file) ? 'was changed' : 'was added'}.`);
  }

  /** Each with a digest of its content. Hidden files are the applications' own. */
  private async visibleFiles(folder = '', found = new Map<string, string>()): Promise<Map<string, string>> {
    for (const entry of await readdir(this.path(folder), { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) await this.visibleFiles(file, found);
      else {
        const content = entry.isFile() ? await this.read(file) : undefined;
        found.set(file, content ? createHash('sha256').update(content).digest('hex') : 'not a plain file');
      }
    }
    return found;
  }
}
