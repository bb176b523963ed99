import type { Display } from '../freedesktop/session';
import { Connection } from '../x11/connection';
import { OwnWindows as X11Windows } from '../x11/own-windows';
import type { Scene, Shell } from './shell';

/** OSCAR's own windows. They are X11 windows, as only those can place themselves and stay on top. */
export class OwnWindows {
  handles: readonly number[] = [];
  #xwayland: Promise<{ x: Connection; windows: X11Windows }> | undefined;

  constructor(
    private readonly shell: Shell,
    private readonly display: Display,
  ) {
    shell.on('Started', () => this.set(this.handles));
  }

  set(handles: readonly number[]): void {
    this.handles = [...handles];
    // The loss of the shell is told by whatever is called next.
    this.shell.call('Exclude', 'au', this.handles).catch(() => {});
  }

  /** The shell lets the pointer through them, but Xwayland would still give it to them and not to an X11 window below. */
  async pierced(scene: Scene, work: () => Promise<void>): Promise<void> {
    const isNeeded = this.handles.length > 0 && scene.windows.some(({ isX11, isOwn }) => isX11 && !isOwn);
    const xwayland = isNeeded && (await (this.#xwayland ??= this.#open()));
    if (!xwayland) return work();
    xwayland.windows.set(this.handles);
    return xwayland.windows.pierced(work);
  }

  async close(): Promise<void> {
    (await this.#xwayland?.catch(() => undefined))?.x.close();
  }

  async #open(): Promise<{ x: Connection; windows: X11Windows }> {
    const x = await Connection.open(this.display);
    x.listenToRoot();
    return { x, windows: new X11Windows(x) };
  }
}
