import { type Rect, sameRect } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import type { Connection } from './connection';
import { lineage, outline, readToplevel, SHAPE, shapeOf } from './queries';

const SET = 0;
const AUTOMATIC = 0;
/** A compositor goes on showing a window for a moment where it has just been. */
const AFTERIMAGE_MS = 300;

/** OSCAR's own windows. They stay on the screen, and are neither seen nor given input. */
export class OwnWindows {
  #handles: readonly number[] = [];
  #toplevels: Promise<number[]> | undefined;
  #isRedirected = false;
  #places: Rect[] = [];
  #afterimages: { rect: Rect; until: number }[] = [];

  /** The connection must be listening to the root's children. */
  constructor(private readonly x: Connection) {
    x.onEvent((event) => {
      if (event.name === 'ReparentNotify') this.#toplevels = undefined;
      if (event.name === 'ConfigureNotify') this.#follow(event.wid1);
      if (event.name === 'MapNotify' || event.name === 'UnmapNotify') this.#follow(event.wid);
    });
  }

  set(handles: readonly number[]): void {
    this.#handles = [...handles];
    this.#toplevels = undefined;
    this.#follow();
    if (this.#isRedirected || handles.length === 0) return;
    // From here on each window keeps the pixels that ours cover. It lasts as long as the connection.
    this.x.extensions.composite?.RedirectSubwindows(this.x.root, AUTOMATIC);
    this.#isRedirected = true;
  }

  includes(window: number): boolean {
    return this.#handles.includes(window);
  }

  /** The children of the root that hold our windows, as of the server's last answer. */
  toplevels(): Promise<number[]> {
    this.#toplevels ??= Promise.all(this.#handles.map((handle) => lineage(this.x, handle))).then(
      (lineages) => lineages.flatMap((windows) => windows.slice(-1)),
      (error: unknown) => {
        this.#toplevels = undefined;
        throw error;
      },
    );
    return this.#toplevels;
  }

  /** Where the screen may be showing our windows. */
  async covers(): Promise<Rect[]> {
    const toplevels = await Promise.all((await this.toplevels()).map((id) => readToplevel(this.x, id)));
    const places = toplevels.flatMap((toplevel) => (toplevel ? outline(toplevel) : []));
    const now = clock.now();
    const left = this.#places.filter((old) => !places.some((place) => sameRect(place, old)));
    this.#afterimages = this.#afterimages.filter(({ until }) => until > now);
    this.#afterimages.push(...left.map((rect) => ({ rect, until: now + AFTERIMAGE_MS })));
    this.#places = places;
    return [...places, ...this.#afterimages.map(({ rect }) => rect)];
  }

  /** Notes where our windows are, unless it is another's that has changed. */
  #follow(changed?: number): void {
    this.toplevels()
      .then((ours) => (changed === undefined || ours.includes(changed) ? this.covers() : undefined))
      // The loss of the display is told by whatever is called next.
      .catch(() => {});
  }

  /** Lets the pointer through our windows while `work` lasts. What they look like does not change. */
  async pierced(work: () => Promise<void>): Promise<void> {
    const restorers = await Promise.all((await this.toplevels()).map((id) => this.#pierce(id)));
    try {
      await this.x.sync();
      await work();
    } finally {
      await Promise.all(restorers.map((restore) => restore()));
      await this.x.sync();
    }
  }

  async #pierce(id: number): Promise<() => Promise<void>> {
    const x = this.x;
    const { shape } = x.extensions;
    const [toplevel, before] = await Promise.all([readToplevel(x, id), shapeOf(x, id, SHAPE.input)]);
    if (!shape || !toplevel || !before) return async () => {};
    shape.Rectangles(SET, SHAPE.input, id, 0, 0, []);
    return async () => {
      // The overlay may have given itself another shape meanwhile.
      if ((await shapeOf(x, id, SHAPE.input))?.length !== 0) return;
      const { border } = toplevel;
      // A window with no shape reports its whole size, yet must go on following that size.
      const wholes: Rect[] = [
        { ...outline(toplevel), x: -border, y: -border },
        { x: -border, y: -border, width: toplevel.rect.width + border, height: toplevel.rect.height + border },
      ];
      const parts = before.map((part) => [part.x, part.y, part.width, part.height]);
      const wasWhole = before.some((part) => wholes.some((whole) => sameRect(part, whole)));
      if (wasWhole) shape.Mask(SET, SHAPE.input, id, 0, 0, 0);
      else shape.Rectangles(SET, SHAPE.input, id, 0, 0, parts);
    };
  }
}
