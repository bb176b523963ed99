import { area, centre, intersect, type Rect } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import { NO_BOUNDS } from './accessible';
import type { Toolkit } from './application';

/** Turns a toolkit's coordinates into screen pixels. */
export interface Placement {
  scale: number;
  x: number;
  y: number;
}

export const SCREEN_PIXELS: Placement = { scale: 1, x: 0, y: 0 };
const SHADOW_PX = 40;

export function place({ scale, x, y }: Placement, rect: Rect): Rect {
  if (rect.width === 0 && rect.height === 0) return NO_BOUNDS;
  return {
    x: Math.round(rect.x * scale + x),
    y: Math.round(rect.y * scale + y),
    width: Math.round(rect.width * scale),
    height: Math.round(rect.height * scale),
  };
}

export function unplace({ scale, x, y }: Placement, rect: Rect): Rect {
  return { x: (rect.x - x) / scale, y: (rect.y - y) / scale, width: rect.width / scale, height: rect.height / scale };
}

/** How far apart two rectangles are, in pixels. */
export function distance(a: Rect, b: Rect): number {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) + Math.abs(a.height - b.height);
}

/** Whether two rectangles are one surface, give or take a shadow. */
export function coincide(a: Rect, b: Rect, scale: number): boolean {
  const shared = intersect(a, b);
  const edges = [a.x - b.x, a.y - b.y, a.x + a.width - b.x - b.width, a.y + a.height - b.y - b.height];
  const near = edges.every((edge) => Math.abs(edge) <= SHADOW_PX * scale);
  return near && shared !== undefined && area(shared) * 2 > Math.max(area(a), area(b));
}

/** Compares what a toolkit says of its toplevel with where the window really is. */
export function calibrate(toolkit: Toolkit, extents: Rect, { bounds }: AppWindow): Placement {
  if (area(extents) === 0 || toolkit === 'firefox') return SCREEN_PIXELS;
  const ratio = bounds.width / extents.width;
  // Scale factors come in twentieths, and GTK's are whole.
  const fine = (factor: number): number => Math.max(0.5, Math.round(factor * 20) / 20);
  const whole = Math.max(1, Math.round(ratio));
  if (toolkit === 'gtk4') return centredOn(bounds, extents, whole);
  if (toolkit === 'qt') return centredOn(bounds, extents, fine(ratio));
  if (toolkit !== 'chromium') return { ...SCREEN_PIXELS, scale: whole };
  // Chromium counts its shadow in, which spoils the ratio of the widths but not that of the middles.
  const byMiddle = { ...SCREEN_PIXELS, scale: fine(centre(bounds).x / centre(extents).x) };
  return coincide(place(byMiddle, extents), bounds, byMiddle.scale) ? byMiddle : { ...byMiddle, scale: fine(ratio) };
}

export function centredOn(real: Rect, extents: Rect, scale: number): Placement {
  return {
    scale,
    x: real.x + (real.width - extents.width * scale) / 2 - extents.x * scale,
    y: real.y + (real.height - extents.height * scale) / 2 - extents.y * scale,
  };
}
