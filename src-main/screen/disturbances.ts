import { hull, intersect, isInside, type Rect, sameRect } from '../../src-shared/geometry';
import { clock } from '../base/clock';
import { setLatest } from '../base/maps';
import type { AppWindow, Capture, Screen } from '../ports/device';

/** A tree may tell of a change this much later than the screen shows it. */
const TREE_LAG_MS = 700;
/** A change might be neither drawn nor announced, so no answer stands for longer than this. */
const BELIEVED_MS = 3000;
/** A smaller tree is read again faster than its pixels are compared. */
const LARGE_TREE = 400;
const MAX_MIRRORS = 3;
const TILE = { width: 32, height: 8 };

interface Redraw {
  region: Rect;
  at: number;
}

interface Mirror {
  capture: Capture;
  at: number;
}

/**
 * Knows which parts of the screen have changed, so that a tree need not be asked about the others. Many applications
 * redraw their whole window for one character, so for large trees the redraws are narrowed by comparing pixels.
 */
export class Disturbances {
  private redraws: Redraw[] = [];
  private readonly mirrors = new Map<string, Promise<Mirror | undefined>>();
  private readonly began = clock.now();
  readonly close: () => void;

  constructor(private readonly screen: Screen) {
    this.close = screen.onRedraw((region) => {
      const at = clock.now();
      const oldest = at - BELIEVED_MS - TREE_LAG_MS;
      if ((this.redraws[0]?.at ?? at) < oldest - BELIEVED_MS)
        this.redraws = this.redraws.filter((one) => one.at >= oldest);
      this.redraws.push({ region, at });
    });
  }

  /** Whether what a tree said of this region at `since` is still what the screen shows. */
  isUndisturbed(bounds: Rect, since: number): boolean {
    if (since < this.began || since < clock.now() - BELIEVED_MS) return false;
    return !this.redraws.some(({ region, at }) => at >= since - TREE_LAG_MS && intersect(region, bounds));
  }

  /** Call it before reading the window's tree. */
  async narrow({ id, bounds }: AppWindow): Promise<void> {
    const narrowed = this.mirrors.get(id)?.then((mirror) => {
      // Redraws that old are forgotten, and so is all that the tree said.
      const isOfUse = mirror && sameRect(mirror.capture.rect, bounds) && mirror.at > clock.now() - BELIEVED_MS;
      return isOfUse ? this.update(mirror).catch(() => undefined) : undefined;
    });
    if (!narrowed) return;
    this.mirrors.set(id, narrowed);
    if (!(await narrowed) && this.mirrors.get(id) === narrowed) this.mirrors.delete(id);
  }

  /** Call it after reading the window's tree. */
  watch({ id, bounds }: AppWindow, nodes: number): void {
    if (nodes < LARGE_TREE) this.mirrors.delete(id);
    if (nodes < LARGE_TREE || this.mirrors.has(id)) return;
    // What is redrawn until the pixels have come may or may not be among them, so it stays as it was reported.
    const taken = this.screen.capture(bounds).then(
      (capture) => ({ capture, at: clock.now() }),
      () => undefined,
    );
    setLatest(this.mirrors, id, taken, MAX_MIRRORS);
  }

  private async update({ capture: old, at: since }: Mirror): Promise<Mirror> {
    const at = clock.now();
    const reported = this.redraws.filter((one) => one.at >= since && intersect(one.region, old.rect));
    const region = hull(reported.flatMap((one) => intersect(one.region, old.rect) ?? []));
    if (region) {
      const changed = takeChanges(await this.screen.capture(region), old);
      const inside = new Set(reported.filter((one) => isInside(one.region, old.rect)));
      const last = Math.max(...reported.map((one) => one.at));
      this.redraws = [
        ...this.redraws.filter((one) => !inside.has(one)),
        ...changed.map((part) => ({ region: part, at: last })),
      ];
    }
    return { capture: old, at };
  }
}

/** Copies `part` into `whole`, and gives the rectangles in which they differed. */
function takeChanges(part: Capture, whole: Capture): Rect[] {
  const { x, y, width, height } = part.rect;
  const fresh = Buffer.from(part.pixels.buffer, part.pixels.byteOffset, part.pixels.length);
  const changes: Rect[] = [];
  for (let top = 0; top < height; top += TILE.height) {
    const tiles: boolean[] = [];
    const rows = Math.min(TILE.height, height - top);
    for (let row = top; row < top + rows; row++) {
      const from = row * width * 4;
      const to = ((y - whole.rect.y + row) * whole.rect.width + x - whole.rect.x) * 4;
      const differs = (left: number, right: number): boolean =>
        fresh.compare(whole.pixels, to + left * 4, to + right * 4, from + left * 4, from + right * 4) !== 0;
      if (!differs(0, width)) continue;
      for (let left = 0; left < width; left += TILE.width)
        tiles[left / TILE.width] ||= differs(left, Math.min(width, left + TILE.width));
      fresh.copy(whole.pixels, to, from, from + width * 4);
    }
    for (const [index, isChanged] of tiles.entries()) {
      const run = tiles[index - 1] ? changes.at(-1) : undefined;
      if (isChanged && run) run.width += TILE.width;
      else if (isChanged) changes.push({ x: x + index * TILE.width, y: y + top, width: TILE.width, height: rows });
    }
  }
  return changes;
}
