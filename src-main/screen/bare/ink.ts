import { hull, type Rect } from '../../../src-shared/geometry';
import type { Plane } from '../../ports/pictures';
import { CARET_WIDTH, type Snapshot } from './snapshot';

const CONTRAST = 56;
const LEAST_CARET = 9;
/** The handle by which a tall field is resized lies this near its bottom right corner. */
const GRIP = 20;

/** What is drawn on a box. */
export class Ink {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly box: Rect & { fill: number },
    /** Left out, as if it were not drawn. */
    private readonly caret?: Rect,
  ) {}

  /** The smallest rectangle around all of it. */
  bounds(): Rect | undefined {
    return hull(this.lines());
  }

  /** Lines of text, top first. The dot of an i and an underscore stay with their line. */
  lines(): Rect[] {
    const { x, y, width, height } = this.box;
    const bands = stretches(y, y + height, (row) => this.#isInked({ x, y: row, width, height: 1 }));
    const tallest = Math.max(LEAST_CARET, ...bands.map(([from, to]) => to - from));
    const joined: [number, number][] = [];
    for (const [from, to] of bands) {
      const last = joined.at(-1);
      const isPart = last && Math.min(to - from, last[1] - last[0]) < 0.4 * tallest && from - last[1] <= 0.35 * tallest;
      if (last && isPart) last[1] = to;
      else joined.push([from, to]);
    }
    const isGrip = (line: Rect): boolean =>
      height > 2 * GRIP && line.x > x + width - GRIP && line.y > y + height - GRIP;
    return joined
      .flatMap(([from, to]) => hull(this.marks({ x, y: from, width, height: to - from })) ?? [])
      .filter((line) => !isGrip(line));
  }

  /** The parts of a line that blank columns keep apart: mostly one character each, but some touch. */
  marks({ x, y, width, height }: Rect): Rect[] {
    return stretches(x, x + width, (column) => this.#isInked({ x: column, y, width: 1, height })).map(([from, to]) => {
      const rows = stretches(y, y + height, (row) => this.#isInked({ x: from, y: row, width: to - from, height: 1 }));
      const top = rows[0]?.[0] ?? y;
      return { x: from, y: top, width: to - from, height: (rows.at(-1)?.[1] ?? y) - top };
    });
  }

  /** A thin, solid stroke that is longer than any letter's and reaches past the text beside it. */
  findCaret(): Rect | undefined {
    const { x, y, width, height } = this.box;
    const strokes = Array.from({ length: width }, (_, index) =>
      stretches(y, y + height, (row) => this.#strength(x + index, row) > CONTRAST).map(([from, to]): Rect => ({
        x: x + index,
        y: from,
        width: 1,
        height: to - from,
      })),
    ).flat();
    const longest = strokes.reduce((most, stroke) => Math.max(most, stroke.height), 0);
    const caret = hull(strokes.filter((stroke) => stroke.height >= longest - 1));
    if (!caret || longest < LEAST_CARET || caret.width > CARET_WIDTH || caret.height > longest + 1) return undefined;
    const beside = new Ink(this.snapshot, { ...this.box, y: caret.y, height: caret.height }, caret).bounds();
    if (!beside) return caret;
    const [above, below] = [beside.y - caret.y, caret.y + caret.height - beside.y - beside.height];
    // Beside letters that hang below the line, it may end where they do. So does a b beside an a, but it is much taller.
    const isLonger = below > 0 ? above > 0 && above + below > 2 : above > 1 && caret.height <= 1.25 * beside.height;
    return isLonger ? caret : undefined;
  }

  withoutCaret(): Ink {
    return new Ink(this.snapshot, this.box, this.findCaret());
  }

  /** A part as black on white, with a pixel around it. */
  cutOut({ x, y, width, height }: Rect): Plane {
    const size = { width: width + 2, height: height + 2 };
    const strengths = Array.from({ length: size.width * size.height }, (_, at) =>
      this.#strength(x - 1 + (at % size.width), y - 1 + Math.floor(at / size.width)),
    );
    const strongest = strengths.reduce((most, strength) => Math.max(most, strength), 1);
    return { ...size, data: Uint8Array.from(strengths, (strength) => 255 - (255 * strength) / strongest) };
  }

  #isInked({ x, y, width, height }: Rect): boolean {
    for (let row = y; row < y + height; row++)
      for (let column = x; column < x + width; column++) if (this.#strength(column, row) > CONTRAST) return true;
    return false;
  }

  #strength(x: number, y: number): number {
    const { box, caret } = this;
    if (x < box.x || y < box.y || x >= box.x + box.width || y >= box.y + box.height) return 0;
    if (caret && x >= caret.x && x < caret.x + caret.width && y >= caret.y && y < caret.y + caret.height) return 0;
    return Math.abs(this.snapshot.at(x, y) - box.fill);
  }
}

/** Whether a change is no more than a caret that came or went. */
export function isCaret(change: Rect | undefined): boolean {
  return change !== undefined && change.width <= CARET_WIDTH && change.height >= LEAST_CARET;
}

/** The unbroken ranges of numbers for which `holds`. */
function stretches(from: number, to: number, holds: (at: number) => boolean): [number, number][] {
  const found: [number, number][] = [];
  for (let at = from; at < to; at++) {
    if (!holds(at)) continue;
    const last = found.at(-1);
    if (last?.[1] === at) last[1]++;
    else found.push([at, at + 1]);
  }
  return found;
}
