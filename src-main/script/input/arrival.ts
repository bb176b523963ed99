import path from 'node:path';
import { clock } from '../../base/clock';
import type { AppWindow, InstalledApp, Launch } from '../../ports/device';
import { truly } from '../../screen/places';
import { normalise } from '../../screen/query';
import type { VerbContext } from '../context';

/** How long a running application gets to show a new window, before its old one may be the answer. */
const REUSE_MS = 3000;
/** As long again and more, where nothing tells whether it is still starting. */
const BLIND_REUSE_MS = 10_000;

export function belongsTo(window: AppWindow, app: InstalledApp): boolean {
  const plain = (name: string): string => normalise(name).replace(/[^\p{L}\p{N}]/gu, '');
  const own = plain(window.app);
  return (
    own !== '' &&
    [app.name, ...app.aliases].map(plain).some((name) => name !== '' && (own.startsWith(name) || name.startsWith(own)))
  );
}

/** What is opened: a file or folder by its path, or an address. Nothing for a launch. */
export type Opened = { file: string } | { address: string } | undefined;

/** Tells the window that comes of starting an application from those that were there anyway. */
export class Arrival {
  private began = 0;
  private launch?: Launch;

  private constructor(
    private readonly context: VerbContext,
    private readonly app: InstalledApp,
    private readonly opened: Opened,
    private readonly before: ReadonlyMap<string, AppWindow>,
    private readonly pages: ReadonlyMap<string, string | undefined>,
  ) {}

  static async of(
    context: VerbContext,
    app: InstalledApp,
    opened: Opened,
    start: () => Promise<Launch | void>,
  ): Promise<Arrival> {
    const stack = (await context.sight.stack()).map(truly);
    const own = opened ? stack.filter((one) => one.kind === 'normal' && belongsTo(one, app)) : [];
    const pages = new Map(await Promise.all(own.map(async (one) => [one.id, await pagesIn(context, one)] as const)));
    const arrival = new Arrival(context, app, opened, new Map(stack.map((one) => [one.id, one])), pages);
    await context.gate.safePoint();
    arrival.launch = (await start()) ?? undefined;
    arrival.began = clock.now();
    return arrival;
  }

  isNew({ id }: AppWindow): boolean {
    return !this.before.has(id);
  }

  /** Nothing while it has not come. It has its true title. */
  async window(): Promise<AppWindow | undefined> {
    const { sight } = this.context;
    const windows = sight
      .allowed((await sight.stack()).map(truly))
      .filter(({ kind, title }) => kind !== 'shell' && title !== '');
    const fresh = windows.filter(({ id }) => !this.before.has(id));
    const started = this.launch?.processes();
    const waited = clock.now() - this.began;
    // A window class need not resemble the application's name.
    const isStarted = ({ pid }: AppWindow): boolean => pid !== undefined && started?.includes(pid) === true;
    const own = fresh.filter((one) => belongsTo(one, this.app) || isStarted(one));
    const come = own.find((one) => this.names(one)) ?? own[0];
    if (come) return come;
    const old = windows.filter((one) => this.before.has(one.id) && belongsTo(one, this.app));
    const renamed = old.filter(({ id, title }) => this.before.get(id)?.title !== title);
    const named = renamed.find((one) => this.names(one) && !this.names(this.before.get(one.id) ?? one));
    if (named) return named;
    // While what was started lives, a window of its own is still to come, unless it has raised an old one.
    const raised = old.find(({ id, state }) => state === 'focused' && this.before.get(id)?.state !== 'focused');
    if (started?.length && !(raised && waited > BLIND_REUSE_MS)) return undefined;
    const isLate = waited > (started || raised || old.length === 0 ? REUSE_MS : BLIND_REUSE_MS);
    return (
      (await this.reused(old, renamed, waited > REUSE_MS, isLate)) ??
      (isLate && old.length === 0 ? fresh[0] : undefined)
    );
  }

  /** An old window, if it has taken what was opened, or is all that a launch comes to. */
  private async reused(
    old: AppWindow[],
    renamed: AppWindow[],
    hasWaited: boolean,
    isLate: boolean,
  ): Promise<AppWindow | undefined> {
    const focused = old.find(({ state }) => state === 'focused');
    if (!this.opened) return isLate || (hasWaited && !this.launch) ? (focused ?? old[0]) : undefined;
    const isAddress = 'address' in this.opened;
    for (const window of isAddress || hasWaited ? old : []) {
      const [was, now] = [this.pages.get(window.id), await pagesIn(this.context, window)];
      // A title may change by itself, as with a count of unread mail, so it tells only where there is no page to go by.
      const isRenamed = renamed.includes(window) && (isAddress || isLate);
      if (was && now ? was !== now || (isRenamed && hasWaited && window === focused) : isRenamed) return window;
    }
    if (!isLate) return undefined;
    return isAddress ? (this.pages.get(focused?.id ?? '') ? undefined : focused) : old.find((one) => this.names(one));
  }

  private names({ title }: AppWindow): boolean {
    if (!this.opened || !('file' in this.opened)) return false;
    const { name } = path.win32.parse(this.opened.file);
    const words = (text: string): string => ` ${normalise(text).replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
    return words(title).includes(words(name));
  }
}

async function pagesIn({ quickView }: VerbContext, { id }: AppWindow): Promise<string | undefined> {
  const view = await quickView(id);
  return view?.controls.flatMap(({ role, key }) => (role === 'document' ? key : [])).join();
}
