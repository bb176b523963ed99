import { centre, contains, grown, intersect, type Rect, sameRect } from '../../../src-shared/geometry';
import type { Phrase } from '../../ports/pictures';
import { type Box, boxesOf, fieldsOf } from './boxes';
import { Ink } from './ink';
import { SAME_GREY, type Snapshot } from './snapshot';

/** All in heights of the label's text. */
const ONE_LINE = 4;
const FARTHEST = { beside: 40, below: 2.5 };
/** A label at this distance beside a field has less claim to it than one just above its corner. */
const FAR_BESIDE = 12;
/** What may stand between a label and its field: a mark, a currency, or a remark in brackets. */
const ASIDE = /^(.{1,2}|[(（[].*[)）\]]\W*)$/u;

const right = ({ x, width }: Rect): number => x + width;
const bottom = ({ y, height }: Rect): number => y + height;
/** A word without tall letters is lower than its line. */
const unitOf = ({ height }: Rect): number => Math.max(height, 12);

export function isOneLine(box: Rect, text: Rect): boolean {
  return box.height <= ONE_LINE * unitOf(text);
}

/** Its text is in its middle. A field's can be too, so a wide, white box on a darker ground is not taken for one. */
export function isButton(snapshot: Snapshot, box: Box): boolean {
  const text = new Ink(snapshot, box).withoutCaret().bounds();
  if (!text || !box.isFramed) return false;
  const [before, after, unit] = [text.x - box.x, right(box) - right(text), unitOf(text)];
  const isOverflowing = text.width > 12 * unit && before < unit;
  const ground = snapshot.at(centre(box).x, Math.max(snapshot.rect.y, box.y - 6));
  const isWhiteField = box.fill === 255 && ground < 245 && (before > 4 * unit || before <= 3);
  const isCentred =
    Math.abs(before - after) <= Math.max(4, unit / 2) && Math.abs(centre(text).y - centre(box).y) <= unit / 2;
  return isCentred && !isOverflowing && !isWhiteField;
}

/**
 * The field that a phrase names: the one that it stands in, as a hint or as its value, or the one beside or below it that
 * no other phrase has a better claim to. `phrases` are all that the window shows.
 */
export function fieldOfLabel(snapshot: Snapshot, label: Rect, phrases: readonly Phrase[]): Box | undefined {
  const boxes = fieldsOf(snapshot).filter(({ isFramed }) => isFramed);
  const homeOf = (text: Rect): Box | undefined => boxes.find((box) => contains(box, centre(text)));
  const home = homeOf(label);
  // The cells of a table touch.
  const isCell = (box: Box): boolean =>
    boxesOf(snapshot).some((other) => !intersect(box, other) && intersect(grown(box, 3), other));
  const own = home && isOneLine(home, label) && !isButton(snapshot, home) && !isCell(home) ? home : undefined;

  const rivals = phrases
    .filter(({ text, bounds }) => !sameRect(bounds, label) && !ASIDE.test(text))
    .map(({ bounds }) => bounds)
    .filter((bounds) => !homeOf(bounds) || isCell(homeOf(bounds) as Box));
  const claims = [label, ...rivals]
    .flatMap((text) => boxes.map((box) => ({ text, box, cost: costOf(text, box) })))
    .filter(({ text, box, cost }) => cost < Infinity && isClearBetween(snapshot, text, box, boxes, phrases))
    .filter(({ box }) => !isButton(snapshot, box))
    .sort((a, b) => a.cost - b.cost);
  const settled = new Set<Rect>();
  for (const { text, box } of claims) {
    if (settled.has(text) || settled.has(box)) continue;
    // A hint's neighbour is another field. A label with a colour of its own stands beside its field.
    if (text === label) return own && Math.abs(own.fill - box.fill) <= SAME_GREY ? own : box;
    settled.add(text).add(box);
  }
  return own;
}

function isBeside(text: Rect, box: Rect): boolean {
  const middle = centre(text).y;
  return middle >= box.y - 2 && middle <= bottom(box) + 2 && box.x >= right(text) - 2;
}

/** Lower is likelier. */
function costOf(text: Rect, box: Rect): number {
  const unit = unitOf(text);
  if (isBeside(text, box)) {
    const gap = (box.x - right(text)) / unit;
    const middle = centre(text).y;
    // A tall field's label is level with its first line or its middle. Others only happen to be beside it.
    const isLevel = middle - box.y <= 2 * unit || Math.abs(middle - centre(box).y) <= unit / 2;
    return gap > FARTHEST.beside ? Infinity : gap / FAR_BESIDE + (isLevel ? 0 : 4);
  }
  const gap = (box.y - bottom(text)) / unit;
  const offset = Math.min(Math.abs(text.x - box.x), Math.abs(centre(text).x - centre(box).x)) / unit;
  const isOver = text.x < right(box) && right(text) > box.x && offset <= 2;
  return isOver && gap >= -0.2 && gap <= FARTHEST.below ? 1 + gap / 2 + offset / 2 : Infinity;
}

/** By the pixels too, since OCR may have missed another label there. */
function isClearBetween(snapshot: Snapshot, text: Rect, box: Box, boxes: Box[], phrases: readonly Phrase[]): boolean {
  const between = isBeside(text, box)
    ? { ...text, x: right(text) + 1, width: box.x - right(text) - 2 }
    : { ...text, y: bottom(text) + 1, height: box.y - bottom(text) - 2 };
  const part = intersect(between, snapshot.rect);
  if (!part) return true;
  const isObstacle = (other: Box): boolean =>
    other !== box && !contains(other, centre(text)) && intersect(other, part) !== undefined;
  const there = phrases.filter(({ bounds }) => intersect(bounds, part));
  if (boxes.some(isObstacle) || there.some((phrase) => !ASIDE.test(phrase.text))) return false;
  if (!isBeside(text, box)) return true;
  const ground = snapshot.at(part.x + (part.width >> 1), Math.max(snapshot.rect.y, part.y - 2));
  const marks = new Ink(snapshot, { ...part, fill: ground })
    .marks(part)
    // Borders, rules and what has been read are no unread label.
    .filter((mark) => mark.height < part.height || mark.width > 4)
    .filter(
      (mark) =>
        mark.height > 3 && mark.width < 4 * unitOf(text) && !there.some(({ bounds }) => intersect(bounds, mark)),
    );
  return marks.reduce((sum, { width }) => sum + width, 0) <= 1.5 * unitOf(text);
}

/** Where a click on a label may put the caret, when no box shows its field: in it, after it, or just below it. */
export function placesOfCaret(snapshot: Snapshot, label: Rect, phrases: readonly Phrase[]): Rect[] {
  const unit = unitOf(label);
  const line = grown(label, Math.round(unit / 2));
  const others = fieldsOf(snapshot).filter((box) => box.isFramed && !contains(box, centre(label)));
  const next = [...phrases.map(({ bounds }) => bounds), ...others].filter((other) => isBeside(label, other));
  const after = { ...line, width: Math.min(right(snapshot.rect), ...next.map(({ x }) => x)) - line.x };
  const below = { ...line, y: bottom(label), height: Math.round((FARTHEST.below + 1) * unit) };
  return [after, below].filter((place) => !others.some((box) => intersect(box, place)));
}
