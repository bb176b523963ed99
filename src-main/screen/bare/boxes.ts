import { isInside, type Rect, sameRect } from '../../../src-shared/geometry';
import { Ink } from './ink';
import { SAME_GREY, type Snapshot } from './snapshot';

const LEAST = { width: 5, height: 9 };
/** A tick box is smaller. */
const LEAST_FIELD = { width: 18, height: 12 };
/** How far a rounded corner may reach. */
const CORNER = 28;
const SAMPLED_ROWS = 16;

/** A rectangle of one colour, with anything drawn on it: the inside of a field, a button, a panel, or selected text. */
export interface Box extends Rect {
  fill: number;
  /** It has sides of its own, and does not just run to the window's edge. */
  isFramed: boolean;
}

const known = new WeakMap<Snapshot, Box[]>();

/** Top first. */
export function boxesOf(snapshot: Snapshot): Box[] {
  const rows = Math.max(0, snapshot.rect.height - LEAST.height + 1);
  const boxes = known.get(snapshot) ?? Array.from({ length: rows }, (_, row) => boxesFrom(snapshot, row)).flat();
  known.set(snapshot, boxes);
  return boxes;
}

/** A box begins with an even stretch of a row that differs, all along, from the row above. */
function boxesFrom(snapshot: Snapshot, y: number): Box[] {
  const { grey, rect } = snapshot;
  const row = grey.subarray(y * rect.width, (y + 1) * rect.width);
  const above = y === 0 ? undefined : grey.subarray((y - 1) * rect.width, y * rect.width);
  // Most rows of most windows repeat the one above.
  if (above && Buffer.compare(row, above) === 0) return [];
  const found: Box[] = [];
  for (let at = 0; at < row.length;) {
    const from = at;
    const fill = row[at] ?? 0;
    let isEdge = true;
    for (; at < row.length && Math.abs((row[at] ?? 0) - fill) <= SAME_GREY; at++)
      isEdge &&= !above || Math.abs((above[at] ?? 0) - fill) > SAME_GREY;
    if (!isEdge || at - from < LEAST.width) continue;
    const box = boxBelow(snapshot, { x: rect.x + from, y: rect.y + y, width: at - from, height: 1 }, fill);
    if (box) found.push(box);
  }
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
  for (let row = y; row < y + height; row++)
    if (!isClosed(row, left, x) || !isClosed(row, x + width, right)) return undefined;
  const rows = Array.from({ length: SAMPLED_ROWS }, (_, index) => y + Math.floor((index * height) / SAMPLED_ROWS));
  const filled = rows.reduce((sum, row) => sum + countIn(row, x, x + width, Infinity), 0);
  // A letter or an empty frame is mostly not of its own colour.
  if (filled < 0.4 * width * SAMPLED_ROWS) return undefined;
  return { x, y, width, height, fill, isFramed: left < x && x + width < right };
}

/** Selected text lies on its field's colour, with no border between, and has that beside it too. */
function isSelectionIn(snapshot: Snapshot, inner: Box, outer: Box): boolean {
  if (inner === outer || !isInside(inner, outer) || inner.y === snapshot.rect.y) return false;
  return Math.abs(snapshot.at(inner.x + (inner.width >> 1), inner.y - 1) - outer.fill) <= SAME_GREY;
}

/** A box that fits its text tightly and has no border, whether or not its field can be made out. */
export function isHighlight(snapshot: Snapshot, box: Box): boolean {
  const { x, y, width, height } = box;
  if (!box.isFramed || y < snapshot.rect.y + 3) return false;
  const isLevel = (row: number): boolean => Math.abs(snapshot.at(x + 2, row) - snapshot.at(x + 2, y - 1)) <= SAME_GREY;
  const text = isLevel(y - 2) && isLevel(y - 3) ? new Ink(snapshot, box).bounds() : undefined;
  return text !== undefined && width - text.width <= height / 2 && height < 2.4 * text.height;
}

function isLargeEnough({ width, height }: Rect): boolean {
  return width >= LEAST_FIELD.width && height >= LEAST_FIELD.height;
}

/** The boxes that could be fields: those that hold no other box, but for selected text. */
export function fieldsOf(snapshot: Snapshot): Box[] {
  const boxes = boxesOf(snapshot).filter((box) => isLargeEnough(box) && !isHighlight(snapshot, box));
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
