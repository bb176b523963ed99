import { hull, type Point, type Rect } from '../../../src-shared/geometry';
import { owning, pump } from './foundation';
import { cg } from './quartz';

const MOST_DISPLAYS = 16;

/**
 * macOS places everything in points, and OSCAR in pixels. One scale, that of the sharpest display, holds for the whole
 * desktop: a window may lie across two displays, and must stay a rectangle.
 */
export class Displays {
  readonly scale: number = 1;
  /** In points, from the top left corner of the main display. */
  readonly places: Rect[] = [];

  constructor() {
    pump(0);
    const [ids, count] = [Buffer.alloc(4 * MOST_DISPLAYS), Buffer.alloc(4)];
    cg.CGGetActiveDisplayList(MOST_DISPLAYS, ids, count);
    for (let index = 0; index < count.readUInt32LE(); index++) {
      const id = ids.readUInt32LE(4 * index);
      const sharpness = (mode: bigint): number => cg.CGDisplayModeGetPixelWidth(mode) / cg.CGDisplayModeGetWidth(mode);
      this.scale = Math.max(this.scale, owning(cg.CGDisplayCopyDisplayMode(id), sharpness) || 1);
      this.places.push(cg.CGDisplayBounds(id));
    }
  }

  get bounds(): Rect {
    return this.inPixels(hull(this.places) ?? { x: 0, y: 0, width: 0, height: 0 });
  }

  inPixels({ x, y, width, height }: Rect): Rect {
    const pixels = (points: number): number => Math.round(points * this.scale);
    return { x: pixels(x), y: pixels(y), width: pixels(width), height: pixels(height) };
  }

  inPoints({ x, y }: Point): Point {
    return { x: x / this.scale, y: y / this.scale };
  }
}
