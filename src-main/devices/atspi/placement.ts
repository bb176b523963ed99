import { area, type Rect } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import { NO_BOUNDS } from './accessible';
import type { Toolkit } from './application';

/** Turns a toolkit's coordinates into screen pixels. */
export interface Placement {
  scale: number;
  x: number;
  y: number;
}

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

/** Scale factors come in twentieths. */
function ratio(pixels: number, units: number): number {
  return Math.max(0.5, Math.round((pixels / units) * 20) / 20);
}

/**
 * Compares what a toolkit says of its toplevel with where the window really is. `misfit` is what remains unexplained.
 * Some toolkits count the window manager's decoration in, and some count their own shadow.
 */
export function calibrate(toolkit: Toolkit, extents: Rect, window: AppWindow): Placement & { misfit: number } {
  if (area(extents) === 0) return { scale: 1, x: 0, y: 0, misfit: Number.MAX_SAFE_INTEGER };
  const fit = (real: Rect, scale: number): Placement & { misfit: number } => {
    const placement =
      toolkit === 'gtk4'
        ? {
            scale,
            x: real.x + (real.width - extents.width * scale) / 2 - extents.x * scale,
            y: real.y + (real.height - extents.height * scale) / 2 - extents.y * scale,
          }
        : { scale, x: 0, y: 0 };
    return { ...placement, misfit: distance(place(placement, extents), real) };
  };
  const scaleOf = (real: Rect): number => {
    const scale = ratio(real.width, extents.width);
    return toolkit === 'gtk3' || toolkit === 'gtk4' ? Math.max(1, Math.round(scale)) : scale;
  };
  const targets = toolkit === 'gtk4' ? [window.bounds] : [window.bounds, window.frame];
  return targets
    .flatMap((real) => [fit(real, 1), fit(real, scaleOf(real))])
    .reduce((best, next) => (next.misfit < best.misfit ? next : best));
}
