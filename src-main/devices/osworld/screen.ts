import { z } from 'zod';
import { Failure, messageOf } from '../../../src-shared/failure';
import { area, intersect, type Rect, rectSchema, subtract } from '../../../src-shared/geometry';
import { Progress } from '../../base/progress';
import type { AppWindow, Capture, Screen } from '../../ports/device';
import { abortable } from '../../base/signals';
import { appName } from '../x11/app-name';
import type { Server } from './server';

const ACTIVATE_MS = 10_000;
export const SHELL = 'GNOME Shell';

const layoutSchema = z.object({
  windows: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      wmClass: z.string(),
      pid: z.number().nullable(),
      kind: z.enum(['normal', 'dialog', 'popup', 'shell']),
      bounds: rectSchema,
      frame: rectSchema,
      isHidden: z.boolean(),
      owner: z.string().nullable(),
      modal: z.boolean(),
    }),
  ),
  active: z.string().nullable(),
  manager: z.string(),
  workArea: rectSchema,
});

export class RemoteScreen implements Screen {
  private shots: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly server: Server,
    private readonly whole: Rect,
  ) {}

  static async of(server: Server): Promise<RemoteScreen> {
    const size = await server.json('screen_size', z.object({ width: z.int(), height: z.int() }), {});
    return new RemoteScreen(server, { x: 0, y: 0, ...size });
  }

  async bounds(): Promise<Rect> {
    return this.whole;
  }

  async windows(): Promise<AppWindow[]> {
    const { windows, active, manager, workArea } = await this.server.run(
      'windows',
      { operation: 'layout' },
      layoutSchema,
    );
    const all = windows
      .filter(({ kind, bounds }) => kind !== 'popup' || (area(bounds) > 1 && intersect(bounds, this.whole)))
      .map(({ wmClass, isHidden, pid, owner, ...window }): AppWindow => ({
        ...window,
        app: appName(wmClass),
        pid: pid ?? undefined,
        owner: owner ?? undefined,
        state: isHidden ? 'hidden' : window.id === active ? 'focused' : 'shown',
      }));
    const owned = all.map((window) => {
      const owner = window.kind === 'popup' ? ownerOf(window, all) : undefined;
      return owner ? { ...window, owner: owner.id, app: owner.app } : window;
    });
    return [...owned, ...(manager === SHELL ? subtract(this.whole, [workArea]).map(shellPart) : [])];
  }

  async capture(region = this.whole): Promise<Capture> {
    const rect = intersect(region, this.whole);
    if (!rect)
      throw new Failure('script', 'off-screen', 'That region is not on the screen.', 'Look at the screen again.');
    // The server writes every screenshot to the same file, so two at once would spoil each other.
    const shot = this.shots.then(() => this.server.ask('screenshot'));
    this.shots = shot.catch(() => {});
    const [png, { default: sharp }] = await Promise.all([shot, import('sharp')]);
    const pixels = new Uint8Array(
      await sharp(png)
        .extract({ left: rect.x, top: rect.y, width: rect.width, height: rect.height })
        .toColourspace('srgb')
        .ensureAlpha()
        .raw()
        .toBuffer()
        .catch((error: unknown) => Promise.reject(this.server.wrongAnswer('screenshot', messageOf(error)))),
    );
    for (let at = 0; at < pixels.length; at += 4) {
      const red = pixels[at] ?? 0;
      pixels[at] = pixels[at + 2] ?? 0;
      pixels[at + 2] = red;
    }
    return { rect, pixels };
  }

  async activate(windowId: string, signal: AbortSignal): Promise<void> {
    const target = (await abortable(this.windows(), signal)).find(({ id }) => id === windowId);
    if (!target)
      throw new Failure('script', 'window-gone', 'That window is no longer open.', 'Look at the screen again.');
    if (target.app === SHELL) return;
    const id = (target.kind === 'popup' && target.owner) || windowId;
    await this.server.run('windows', { operation: 'activate', id }, z.null());
    // A window hands the keyboard on to its modal dialog.
    const hasKeyboard = async (): Promise<boolean> =>
      (await this.windows()).some(
        (one) => one.state === 'focused' && (one.id === id || (one.modal && one.owner === id)),
      );
    if (await Progress.within(ACTIVATE_MS, signal).until(hasKeyboard)) return;
    const message = `The window ${JSON.stringify(target.title)} did not take the keyboard.`;
    throw new Failure('script', 'not-activated', message, 'Close any open menu or dialog, or click the window.');
  }

  exclude(): void {}

  /** The server tells of nothing by itself. */
  onRedraw(): () => void {
    return () => {};
  }
}

/** A submenu belongs to the window that its menu does. A popup that names nobody belongs to its program's window. */
function ownerOf(popup: AppWindow, all: readonly AppWindow[]): AppWindow | undefined {
  const holders = all.filter(({ kind, state }) => kind !== 'popup' && state !== 'hidden');
  const siblings = holders.filter(({ pid }) => popup.pid === undefined || pid === popup.pid);
  return (
    holders.find(({ id }) => id === popup.owner) ?? siblings.find(({ state }) => state === 'focused') ?? siblings[0]
  );
}

/** GNOME Shell draws its top bar and its dock in no window, on the strips that it keeps free of windows. */
function shellPart(bounds: Rect, index: number): AppWindow {
  const title = bounds.width > bounds.height ? 'Top bar' : 'Dock';
  return {
    id: `shell-${index}`,
    title,
    app: SHELL,
    kind: 'shell',
    bounds,
    frame: bounds,
    state: 'shown',
    modal: false,
  };
}
