import { hull, type Rect } from '../../../src-shared/geometry';
import type { TextReader } from '../../ports/pictures';
import type { Box } from './boxes';
import { Ink } from './ink';
import type { Snapshot } from './snapshot';

/** More lines would take too long to read. */
const MOST_LINES = 8;

/** What a field shows, as far as OCR can tell. */
export interface Content {
  /** Its lines, joined by spaces. */
  text: string;
  /** That of the least sure line, from 0 to 100. */
  confidence: number;
  /** How many marks stand apart in it. That is no more than its characters, but for a few such as ". */
  marks: number;
  /** The text fills the field, so more may be scrolled out of it. */
  isFull: boolean;
  /** Every mark has the same size, as in a password field. */
  isEven: boolean;
}

/** With `since`, only the lines that have changed are read. Undefined when they are too many. */
export async function contentOf(
  reader: TextReader,
  snapshot: Snapshot,
  box: Box,
  since: Snapshot | undefined,
  signal: AbortSignal,
): Promise<Content | undefined> {
  const ink = new Ink(snapshot, box).withoutCaret();
  const all = ink.lines();
  const lines = all.filter((line) => !since || snapshot.changeSince(since, line)).map((line) => textIn(ink, line, box));
  if (lines.length > MOST_LINES) return undefined;
  const cutouts = lines.flatMap((marks) => hull(marks) ?? []).map((line) => ink.cutOut(line));
  const guesses = await Promise.all(cutouts.map((cutout) => reader.readLine(cutout, signal)));
  const marks = lines.flat();
  return {
    text: guesses.map(({ text }) => text).join(' '),
    confidence: Math.min(100, ...guesses.map(({ confidence }) => confidence)),
    marks: marks.length,
    isFull: isFull(all, box),
    isEven: isEven(marks),
  };
}

/** A line's marks, without an arrow or a button that stands apart at the field's end. */
function textIn(ink: Ink, line: Rect, box: Box): Rect[] {
  const marks = ink.marks(line);
  const gapBefore = ({ x }: Rect, index: number): number => {
    const last = marks[index - 1];
    return last ? x - last.x - last.width : 0;
  };
  const apart = marks.findLastIndex((mark, index) => gapBefore(mark, index) > 1.5 * line.height);
  const isAtEnd = (marks[apart]?.x ?? 0) > box.x + box.width - 4 * line.height;
  return apart > 0 && isAtEnd ? marks.slice(0, apart) : marks;
}

function isFull(lines: readonly Rect[], box: Box): boolean {
  const all = hull(lines);
  if (!all) return false;
  const unit = Math.max(12, ...lines.map(({ height }) => height));
  const isTall = box.height > 3.2 * unit || lines.length > 1;
  return all.width > box.width - 3 * unit || all.x <= box.x || (isTall && all.height > box.height - 3 * unit);
}

/** Bullets and stars are as wide as they are high. Noughts are not. */
function isEven(marks: readonly Rect[]): boolean {
  const [first] = marks;
  const isLike = ({ y, width, height }: Rect): boolean =>
    first !== undefined && y === first.y && height === first.height && width >= 0.85 * height;
  return marks.length > 0 && marks.every(isLike);
}
