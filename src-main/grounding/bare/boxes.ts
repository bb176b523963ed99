import { type Rect, sameRect } from '../../../src-shared/geometry';
import { isInside, SAME_GREY, type Snapshot } from './snapshot';

const LEAST = { width: 5, height: 9 };
/** A tick box is smaller. */
const LEAST_FIELD = { width: 18, height: 12 };
/** How far a rounded corner may reach. */
const CORNER = 28;

/** A rectangle of one colour, with anything drawn on it: the inside of a field, a button, a panel, or selected text. */
export interface Box extends Rect {
  fill: number;
  /** It has sides of its own, and does not just run to the window's edge. */
  isFramed: boolean;
}

const known = new WeakMap<Snapshot, Box[]>();

/** Top first. A box begins with an even stretch of a row that differs, all along, from the row above. */
export function boxesOf(snapshot: Snapshot): Box[] {
  const found = known.get(snapshot) ?? [];
  if (known.has(snapshot)) return found;
  const { grey, rect } = snapshot;
  for (let y = 0; y + LEAST.height <= rect.height; y++) {
    const [start, end] = [y * rect.width, (y + 1) * rect.width];
    for (let at = start; at < end;) {
      const [from, fill] = [at, grey[at] ?? 0];
      let isEdge = true;
      for (; at < end && Math.abs((grey[at] ?? 0) - fill) <= SAME_GREY; at++)
        isEdge &&= y === 0 || Math.abs((grey[at - rect.width] ?? 0) - fill) > SAME_GREY;
      if (!isEdge || at - from < LEAST.width) continue;
      const box = boxBelow(snapshot, { x: rect.x + from - start, y: rect.y + y, width: at - from, height: 1 }, fill);
      if (box) found.push(box);
    }
  }
  known.set(snapshot, found);
  return found;
}

function boxBelow(snapshot: Snapshot, { x, y, width }: Rect, fill: number): Box | undefined {
  const { rect } = snapshot;
  const countIn = (row: number, from: number, to: number, enough: number): number => {
    let count = 0;
    for (let column = from; column < to && count < enough; column++)
      if (Math.abs(snapshot.at(column, row) - fill) <= SAME_GREY) count++;
    return count;
  };
  let height = 1;
  while (y + height < rect.y + rect.height && countIn(y + height, x, x + width, 1) > 0) height++;
  if (height < LEAST.height) return undefined;

  const reach = Math.min(CORNER, (height >> 1) + 2);
  const left = Math.max(rect.x, x - reach);
  const right = Math.min(rect.x + rect.width, x + width + reach);
  const isClosed = (row: number, from: number, to: number): boolean =>
    from === to || countIn(row, from, to, Infinity) < to - from;
  let filled = 0;
  for (let row = y; row < y + height; row++) {
    if (!isClosed(row, left, x) || !isClosed(row, x + width, right)) return undefined;
    filled += countIn(row, x, x + width, Infinity);
  }
  // A letter or an empty frame is mostly not of its own colour.
  if (filled < 0.4 * width * height) return undefined;
  return { x, y, width, height, fill, isFramed: left < x && x + width < right };
}

/** Selected text lies on its field's colour, with no border between, and has that beside it too. */
export function isSelectionIn(snapshot: Snapshot, inner: Box, outer: Box): boolean {
  if (inner === outer || !isInside(inner, outer) || inner.y === snapshot.rect.y) return false;
  return Math.abs(snapshot.at(inner.x + (inner.width >> 1), inner.y - 1) - outer.fill) <= SAME_GREY;
}

export function isLargeEnough({ width, height }: Rect): boolean {
  return width >= LEAST_FIELD.width && height >= LEAST_FIELD.height;
}

/** The boxes that could be fields: those that hold no other box, but for selected text. */
export function fieldsOf(snapshot: Snapshot): Box[] {
  const boxes = boxesOf(snapshot).filter(isLargeEnough);
  const holdsOther = (outer: Box): boolean =>
    boxes.some((inner) => !sameRect(inner, outer) && isInside(inner, outer) && !isSelectionIn(snapshot, inner, outer));
  const leaves = boxes.filter((box) => !holdsOther(box));
  // A field without a border lies on its panel just as a selection does on its field, but with room around it.
  const isSelection = (inner: Box): boolean =>
    leaves.some((outer) => outer.height < 2.4 * inner.height && isSelectionIn(snapshot, inner, outer));
  const fields = leaves.filter((box) => !isSelection(box));
  return fields.filter((outer) => !fields.some((inner) => inner !== outer && isInside(inner, outer)));
}

/** Boxes that have come up on what was another colour, as selected text does. */
export function newBoxes(now: Snapshot, earlier: Snapshot): Box[] {
  const isNew = ({ x, y, width, fill }: Box): boolean => Math.abs(earlier.at(x + (width >> 1), y) - fill) > SAME_GREY;
  return sameRect(now.rect, earlier.rect) ? boxesOf(now).filter(isNew) : [];
}
