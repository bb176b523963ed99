import type { XEvent } from 'x11';
import type { Rect } from '../../../src-shared/geometry';
import { Listeners } from '../listeners';
import type { Connection } from './connection';
import type { OwnWindows } from './own-windows';
import { outline, readStack, readToplevel, type Toplevel } from './queries';

/** One event until the damage is collected, so a busy application cannot flood us. */
export const NON_EMPTY = 3;
const MAX_PARTS = 16;

/**
 * Watches each window, not the root. That sees what is drawn beneath our own windows and leaves out theirs, and a
 * compositor that repaints the whole screen does not blur it.
 */
export class Redraws {
  readonly #listeners = new Listeners<Rect>({
    // The loss of the display is told by whatever is called next.
    onFirst: () => void this.#watchAll().catch(() => {}),
    onNone: () => this.#watched.forEach((_, id) => this.#forget(id)),
  });
  readonly #watched = new Map<number, { damage: number; rect: Rect }>();
  readonly #region: number;

  /** The connection must be listening to the root's children. */
  constructor(
    private readonly x: Connection,
    private readonly own: OwnWindows,
  ) {
    this.#region = x.client.AllocID();
    x.extensions.fixes?.CreateRegion(this.#region, []);
    x.onEvent((event) => {
      if (!this.#listeners.isEmpty) this.#handle(event).catch(() => {});
    });
  }

  listen(listener: (region: Rect) => void): () => void {
    return this.#listeners.add(listener);
  }

  async #watchAll(): Promise<void> {
    for (const toplevel of await readStack(this.x)) this.#watch(toplevel);
  }

  #watch(toplevel: Toplevel): void {
    if (this.#listeners.isEmpty || this.#watched.has(toplevel.id)) return;
    const damage = this.x.client.AllocID();
    this.#watched.set(toplevel.id, { damage, rect: outline(toplevel) });
    this.x.extensions.damage?.Create(damage, toplevel.id, NON_EMPTY);
    // A new damage object starts with the whole window in it, which nobody has drawn.
    this.x.extensions.damage?.Subtract(damage, 0, 0);
  }

  #forget(id: number): void {
    const watched = this.#watched.get(id);
    if (!watched) return;
    this.#watched.delete(id);
    this.x.extensions.damage?.Destroy(watched.damage);
    this.x.client.ReleaseID(watched.damage);
  }

  async #handle(event: XEvent): Promise<void> {
    if (event.name === 'DamageNotify') {
      await this.#tell(event.drawable, await this.#collect(event.damage, event.geometry));
    } else if (event.name === 'MapNotify') {
      const toplevel = await readToplevel(this.x, event.wid);
      if (!toplevel) return;
      this.#watch(toplevel);
      await this.#tell(toplevel.id, [outline(toplevel)]);
    } else if (event.name === 'UnmapNotify') {
      const rect = this.#watched.get(event.wid)?.rect;
      this.#forget(event.wid);
      if (rect) await this.#tell(event.wid, [rect]);
    } else if (event.name === 'ConfigureNotify') {
      const watched = this.#watched.get(event.wid1);
      if (!watched) return;
      const before = watched.rect;
      watched.rect = { x: event.x, y: event.y, width: event.width, height: event.height };
      await this.#tell(event.wid1, [before, watched.rect]);
    }
  }

  async #collect(damage: number, origin: { x: number; y: number }): Promise<Rect[]> {
    const { damage: extension, fixes } = this.x.extensions;
    if (!extension || !fixes) return [];
    extension.Subtract(damage, 0, this.#region);
    const { extents, rectangles } = await this.x.demand('fixes.FetchRegion', this.#region);
    const parts = rectangles.length > MAX_PARTS ? [extents] : rectangles;
    return parts.map((part) => ({ ...part, x: part.x + origin.x, y: part.y + origin.y }));
  }

  async #tell(toplevel: number, regions: Rect[]): Promise<void> {
    if ((await this.own.toplevels()).includes(toplevel)) return;
    for (const region of regions) this.#listeners.tell(region);
  }
}
