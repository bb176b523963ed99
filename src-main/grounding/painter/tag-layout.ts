import { area, intersect, type Size } from '../../../src-shared/geometry';
import { COMPACT, type Font, REGULAR, tagSize } from './digits';
import type { Box, Raster } from './raster';

export interface NumberedBox {
  id: number;
  box: Box;
}
export interface Tag extends NumberedBox {
  font: Font;
}

// Costs are in hidden pixels of ink.
const COMPACT_COST = 14;
const OUTSIDE_COST = 2;
/** Each further place in the order of preference, so that like controls get their tags in like places. */
const RANK_COST = 0.25;
/** A tag outside its box that touches another could be read as the other's. */
const TOUCH_COST = 40;
const TOUCH_DISTANCE = 3;
/** The share of a tag that may lie on another control. */
const MOST_TRESPASS = 0.3;
const INK_CONTRAST = 28;

/** Finds each box a place for its tag, on or against its edge. A box with no free place gets none. */
export function layOutTags(raster: Raster, boxes: readonly NumberedBox[]): Tag[] {
  const tags: Tag[] = [];
  // Small boxes have the fewest places, so they choose first.
  for (const { id, box } of boxes.toSorted((a, b) => area(a.box) - area(b.box))) {
    const largest = tagSize(id, REGULAR);
    const reach = grow(box, largest.width + TOUCH_DISTANCE, largest.height + TOUCH_DISTANCE);
    const taken = tags.filter((tag) => overlaps(tag.box, reach)).map((tag) => grow(tag.box, 1, 1));
    const rivals = boxes.map((other) => other.box).filter((other) => overlaps(other, reach) && !holds(other, box));
    let best: Tag | undefined;
    let lowest = Infinity;
    for (const font of [REGULAR, COMPACT]) {
      places(box, tagSize(id, font), raster).forEach((place, rank) => {
        let cost = rank * RANK_COST + (font === COMPACT ? COMPACT_COST : 0);
        if (cost >= lowest || taken.some((tag) => overlaps(tag, place))) return;
        cost += ambiguity(place, box, rivals);
        if (cost >= lowest) return;
        cost += ink(raster, place);
        if (cost >= lowest) return;
        lowest = cost;
        best = { id, box: place, font };
      });
    }
    if (best) tags.push(best);
  }
  return tags;
}

function places(box: Box, { width, height }: Size, picture: Size): Box[] {
  const { x: left, y: top } = box;
  const right = left + box.width;
  const bottom = top + box.height;
  const across = [right - width, left];
  const rows = (...ys: number[]): number[][] => ys.flatMap((y) => across.map((x) => [x, y]));
  return [
    ...rows(top, bottom - height),
    [right - 1, top],
    [left - width + 1, top],
    ...rows(top - height + 1, bottom - 1),
    [right - 1, bottom - height],
    [left - width + 1, bottom - height],
    // Astride the edge, where only the padding of two rows is free.
    ...rows(top - 3, bottom - height + 3, top - (height >> 1), bottom - (height >> 1)),
  ]
    .map(([x = 0, y = 0]) => ({
      x: Math.max(0, Math.min(x, picture.width - width)),
      y: Math.max(0, Math.min(y, picture.height - height)),
      width,
      height,
    }))
    .filter(() => width <= picture.width && height <= picture.height);
}

function ambiguity(place: Box, own: Box, rivals: readonly Box[]): number {
  const ownShare = share(place, own);
  const halo = grow(place, TOUCH_DISTANCE, TOUCH_DISTANCE);
  let trespass = 0;
  let touches = false;
  for (const rival of rivals) {
    if (!overlaps(halo, rival)) continue;
    touches = true;
    trespass += share(place, rival);
  }
  if (trespass > MOST_TRESPASS || (trespass > 0 && trespass >= ownShare)) return Infinity;
  const outside = ownShare < 0.6;
  return trespass * 2 * TOUCH_COST + (outside ? OUTSIDE_COST + (touches ? TOUCH_COST : 0) : 0);
}

/** Counts pixels that differ from the one to their left, a column of plain border aside: text and icons. */
function ink({ rgb, width }: Raster, place: Box): number {
  const stride = width * 3;
  let total = 0;
  for (let x = Math.max(1, place.x); x < place.x + place.width; x++) {
    let count = 0;
    let at = place.y * stride + x * 3 + 1;
    for (let row = 0; row < place.height; row++, at += stride) {
      if (Math.abs((rgb[at] ?? 0) - (rgb[at - 3] ?? 0)) > INK_CONTRAST) count++;
    }
    total += count >= place.height - 1 ? 1 : count;
  }
  return total;
}

function share(place: Box, box: Box): number {
  const common = intersect(place, box);
  return common ? area(common) / area(place) : 0;
}

function grow({ x, y, width, height }: Box, dx: number, dy: number): Box {
  return { x: x - dx, y: y - dy, width: width + 2 * dx, height: height + 2 * dy };
}

function overlaps(a: Box, b: Box): boolean {
  return a.y < b.y + b.height && b.y < a.y + a.height && a.x < b.x + b.width && b.x < a.x + a.width;
}

function holds(outer: Box, inner: Box): boolean {
  return share(inner, outer) > 0.8;
}
