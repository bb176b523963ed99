import { z } from 'zod';
import { messageOf } from '../../../src-shared/failure';
import { area, intersect, type Rect, rectSchema, subtract } from '../../../src-shared/geometry';
import { createQueue } from '../../base/disk';
import { Progress } from '../../base/progress';
import type { AppWindow, Capture, Screen } from '../../ports/device';
import { abortable } from '../../base/signals';
import { cutOut } from '../android/capture';
import { hasKeyboard, keyedThrough, notActivated, rectToCapture, windowIn, withOwners } from '../screens';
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
  private readonly inTurn = createQueue();

  constructor(
    private readonly server: Server,
    private readonly whole: Rect,
  ) {}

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
        state: isHidden ? 'hidden' : 'shown',
      }));
    const owned = withOwners(
      all,
      active ?? undefined,
      (popup, { pid }) => popup.pid === undefined || pid === popup.pid,
    );
    return [...owned, ...(manager === SHELL ? subtract(this.whole, [workArea]).map(shellPart) : [])];
  }

  async capture(region?: Rect): Promise<Capture> {
    const rect = rectToCapture(region, this.whole);
    // The server writes every screenshot to the same file, so two at once would spoil each other.
    const shot = this.inTurn(() => this.server.ask('screenshot'));
    const [png, { default: sharp }] = await Promise.all([shot, import('sharp')]);
    const { data, info } = await sharp(png)
      .extract({ left: rect.x, top: rect.y, width: rect.width, height: rect.height })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true })
      .catch((error: unknown) => Promise.reject(this.server.wrongAnswer('screenshot', messageOf(error))));
    return { rect, pixels: cutOut({ ...info, data, isRedFirst: true }, info, { ...rect, x: 0, y: 0 }).pixels };
  }

  async activate(windowId: string, signal: AbortSignal): Promise<void> {
    const target = windowIn(await abortable(this.windows(), signal), windowId);
    if (target.app === SHELL) return;
    const id = keyedThrough(target);
    await this.server.run('windows', { operation: 'activate', id }, z.null());
    const isActive = async (): Promise<boolean> => hasKeyboard(await this.windows(), id);
    if (!(await Progress.within(ACTIVATE_MS, signal).until(isActive))) throw notActivated(target);
  }

  exclude(): void {}

  /** The server tells of nothing by itself. */
  onRedraw(): () => void {
    return () => {};
  }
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
