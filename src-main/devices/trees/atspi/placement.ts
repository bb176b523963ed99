import { area, centre, intersect, type Rect } from '../../../../src-shared/geometry';
import type { AppWindow } from '../../../ports/device';
import { NO_BOUNDS } from './accessible';
import type { Toolkit } from './application';

/** Turns a toolkit's coordinates into screen pixels. */
export interface Placement {
  scale: number;
  x: number;
  y: number;
  /** The scale of Chromium's pages, which count in the monitor's own pixels. 1 unless given. */
  pageScale?: number;
}

/** What a Wayland window draws on, shadow included. Its toolkit does not know where that lies, and counts from its corner. */
export interface Surface {
  rect: Rect;
  /** The monitor's own pixels for each of the screen's. */
  density: number;
}
/** By window id. */
export type Surfaces = () => Promise<ReadonlyMap<string, Surface>>;
export type PlacedWindow = AppWindow & { surface?: Surface };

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
export function calibrate(toolkit: Toolkit, extents: Rect, { bounds, surface }: PlacedWindow): Placement {
  if (surface && area(extents) > 0 && toolkit !== 'gtk4') return calibrateOn(surface, toolkit, extents, bounds);
  if (area(extents) === 0 || toolkit === 'firefox') return SCREEN_PIXELS;
  const ratio = bounds.width / extents.width;
  // GTK's scale factors are whole.
  const whole = Math.max(1, Math.round(ratio));
  if (toolkit === 'gtk4') return centredOn(bounds, extents, whole);
  if (toolkit === 'qt') return centredOn(bounds, extents, fine(ratio));
  if (toolkit !== 'chromium') return { ...SCREEN_PIXELS, scale: whole };
  // Chromium counts its shadow in, which spoils the ratio of the widths but not that of the middles.
  const byMiddle = { ...SCREEN_PIXELS, scale: fine(centre(bounds).x / centre(extents).x) };
  return coincide(place(byMiddle, extents), bounds, byMiddle.scale) ? byMiddle : { ...byMiddle, scale: fine(ratio) };
}

/** Scale factors come in twentieths. */
function fine(factor: number): number {
  return Math.max(0.5, Math.round(factor * 20) / 20);
}

function calibrateOn({ rect, density }: Surface, toolkit: Toolkit, extents: Rect, bounds: Rect): Placement {
  const { x, y } = rect;
  if (toolkit === 'firefox') return { x, y, scale: bounds.width / extents.width };
  const ratio = rect.width / extents.width;
  if (toolkit === 'chromium') return { x, y, scale: Math.max(1, fine(ratio)), pageScale: 1 / density };
  const scale = Math.max(1, Math.floor(ratio + 0.2));
  if (toolkit !== 'qt') return { x, y, scale };
  // Qt leaves out the decoration that it draws, which is as thick below as at the sides.
  const side = (rect.width - extents.width * scale) / 2;
  const top = rect.height - side - extents.height * scale;
  return { scale, x: x + side - extents.x * scale, y: y + top - extents.y * scale };
}

export function centredOn(real: Rect, extents: Rect, scale: number): Placement {
  return {
    scale,
    x: real.x + (real.width - extents.width * scale) / 2 - extents.x * scale,
    y: real.y + (real.height - extents.height * scale) / 2 - extents.y * scale,
  };
}
