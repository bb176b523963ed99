import type { Point, Rectangle, Size } from 'electron';
import { area, intersect } from '../../../src-shared/geometry';

// Everything here is in Electron's device-independent pixels. An anchor is the middle of the window's top edge.

const MARGIN = 12;
const USABLE_HEIGHT = 600;
const CLEARANCE = 24;

const clamp = (value: number, low: number, high: number): number => Math.round(Math.max(low, Math.min(high, value)));

export function boundsAt(anchor: Point, size: Size, work: Rectangle): Rectangle {
  return {
    x: clamp(anchor.x - size.width / 2, work.x + MARGIN, work.x + work.width - size.width - MARGIN),
    y: clamp(anchor.y, work.y + MARGIN, work.y + work.height - size.height - MARGIN),
    width: size.width,
    height: size.height,
  };
}

export function anchorOf(bounds: Rectangle): Point {
  return { x: bounds.x + bounds.width / 2, y: bounds.y };
}

/**
 * Where it covers least of `target`; undefined when it is clear of it already.
 * It goes to a far side, so that the next target nearby does not move it again.
 */
export function anchorClearOf(target: Rectangle, bounds: Rectangle, work: Rectangle): Point | undefined {
  const zone = {
    x: target.x - CLEARANCE,
    y: target.y - CLEARANCE,
    width: target.width + 2 * CLEARANCE,
    height: target.height + 2 * CLEARANCE,
  };
  const covered = (rect: Rectangle): number => area(intersect(rect, zone) ?? { width: 0, height: 0 });
  if (covered(bounds) === 0) return undefined;
  const [left, right] = [work.x, work.x + work.width];
  const sides = target.x + target.width / 2 > (left + right) / 2 ? [left, right] : [right, left];
  const best = [bounds.y, work.y, work.y + work.height]
    .flatMap((y) => sides.map((x) => boundsAt({ x, y }, bounds, work)))
    .reduce((least, candidate) => (covered(candidate) < covered(least) ? candidate : least), bounds);
  return anchorOf(best);
}

/** The largest that the window can be. Its top edge gives way only when too little fits below it. */
export function roomAt(anchor: Point, work: Rectangle): Size {
  const below = work.y + work.height - anchor.y - MARGIN;
  return { width: work.width - 2 * MARGIN, height: clamp(Math.max(below, USABLE_HEIGHT), 0, work.height - 2 * MARGIN) };
}

/** A rounded rectangle as rows of pixels. Unlike transparency, a window's shape needs no compositor. */
export function roundedShape({ width, height }: Size, radius: number): Rectangle[] {
  const rows = Math.floor(Math.min(radius, width / 2, height / 2));
  const corners = Array.from({ length: rows }, (_, y) => {
    const inset = Math.round(rows - Math.sqrt(rows ** 2 - (rows - y - 0.5) ** 2));
    return [y, height - 1 - y].map((row) => ({ x: inset, y: row, width: width - 2 * inset, height: 1 }));
  });
  return [...corners.flat(), { x: 0, y: rows, width, height: height - 2 * rows }];
}
