import { contains, enclose, type Rect } from '../../../src-shared/geometry';
import type { Capture } from '../../ports/device';
import type { Plane } from '../../ports/pictures';

/** In pixels of the capture. */
export type Box = Rect<'window'>;

/** Edge pixels that hang together: a letter, a few letters, an icon or a border. */
export interface Shape extends Box {
  runs: Run[];
}
interface Run {
  y: number;
  from: number;
  to: number;
  parent?: Run;
}

/** The bits of an edge plane: a pixel differs from the one to its left, or above it, or is part of a border. */
const LEFT = 1;
const ABOVE = 2;
export const BORDER = 4;

const CONTRAST = 26;
const TALLEST_TEXT = 160;

export function toGrey({ rect: { width, height }, pixels }: Capture): Plane {
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
  const data = new Uint8Array(words.length);
  for (let at = 0; at < data.length; at++) {
    const word = words[at] ?? 0;
    data[at] = (((word >> 16) & 255) * 77 + ((word >> 8) & 255) * 150 + (word & 255) * 29) >> 8;
  }
  return { width, height, data };
}

/** Edges look the same in light and dark themes, and on a filled button. */
export function findEdges({ width, height, data: grey }: Plane): Plane {
  const data = new Uint8Array(grey.length);
  for (let y = 0; y < height; y++) {
    const up = y === 0 ? 0 : width;
    let left = grey[y * width] ?? 0;
    for (let at = y * width; at < (y + 1) * width; at++) {
      const value = grey[at] ?? 0;
      if (Math.abs(value - left) > CONTRAST) data[at] = LEFT;
      if (Math.abs(value - (grey[at - up] ?? 0)) > CONTRAST) data[at] = (data[at] ?? 0) | ABOVE;
      left = value;
    }
  }
  return { width, height, data };
}

/** The shapes that may be text. Frames, rules and underlines are left out, and become `BORDER` in `edges`. */
export function findShapes(edges: Plane): Shape[] {
  const rows = Array.from({ length: edges.height }, (_, y) => ({ y, from: 0, to: edges.width }));
  return connect(edges, rows).flatMap((shape, _, all) => {
    if (isFrame(shape, all)) {
      for (const run of shape.runs) edges.data.fill(BORDER, ...span(edges, run));
      return [];
    }
    if (isStick(shape)) return [];
    if (shape.height <= TALLEST_TEXT && !hasRule(edges, shape)) return [shape];
    // Text may touch its underline or the lines of a table.
    eraseLines(edges, shape);
    return connect(edges, shape.runs).filter(
      (piece) => isLetterLike(piece) && !isStick(piece) && !isRim(piece, shape, edges),
    );
  });
}

/** True of a ring or an empty rectangle: nothing of it lies in its middle, and it passes all four sides. */
export function isHollow(shape: Shape): boolean {
  const { x, y, width, height, runs } = shape;
  const passes = (row: number): boolean =>
    runs.some((run) => run.y === row && run.from <= x + width / 2 && run.to >= x + width / 2);
  const sides = runs.filter((run) => run.y === y + (height >> 1));
  return sides.length >= 2 && hasEmptyMiddle(shape) && passes(y) && passes(y + height - 1);
}

function hasEmptyMiddle({ x, y, width, height, runs }: Shape): boolean {
  const rim = Math.min(width, height) * 0.28;
  return runs.every(
    (run) => run.y < y + rim || run.y >= y + height - rim || run.to <= x + rim + 1 || run.from >= x + width - rim - 1,
  );
}

/** A large O or 国 is hollow too, but holds only its own inner outline, or strokes that nearly fill it. */
function isFrame(shape: Shape, all: readonly Shape[]): boolean {
  if (shape.height < 18 || shape.width < 18) return false;
  // One side of a button's frame may be too faint to see.
  if (!(shape.width > shape.height * 1.25 ? hasEmptyMiddle(shape) : isHollow(shape))) return false;
  const isOutline = (inner: Shape): boolean => inner.height > shape.height * 0.45 && isHollow(inner);
  const content = all.filter((inner) => inner !== shape && contains(shape, inner) && !isOutline(inner));
  return content.length > 0 && enclose(content).height <= shape.height * 0.6;
}

/** A caret, a separator or the side of a faint frame. A letter of this height has a broader stem. */
function isStick({ y, width, height, runs }: Shape): boolean {
  if (height < 16 || width > (height < 24 ? 2 : height / 4)) return false;
  const middle = runs.filter((run) => run.y === y + (height >> 1));
  return (middle.at(-1)?.to ?? 0) - (middle[0]?.from ?? 0) <= 2;
}

function hasRule(edges: Plane, shape: Shape): boolean {
  const least = Math.max(28, Math.min(2.4 * shape.height, 64), Math.min(shape.width * 0.5, 120));
  return shape.runs.some((run) => run.to - run.from >= least && straightParts(edges, run, least).length > 0);
}

/** The stretches of a run along which the brightness steps from the row above. */
function straightParts(edges: Plane, run: Run, least: number): [number, number][] {
  const [start, end] = span(edges, run);
  const parts: [number, number][] = [];
  for (let at = start, from = start; at <= end; at++) {
    if (at < end && (edges.data[at] ?? 0) & ABOVE) continue;
    if (at - from >= least) parts.push([from, at]);
    from = at + 1;
  }
  return parts;
}

function eraseLines(edges: Plane, shape: Shape): void {
  const { data, width } = edges;
  const across = shape.runs.flatMap((run) => (run.to - run.from >= 28 ? straightParts(edges, run, 28) : []));
  for (const run of shape.runs) {
    const [start, end] = span(edges, run);
    for (let top = start; top < end; top++) {
      if ((data[top - width] ?? 0) & LEFT) continue;
      let bottom = top;
      while ((data[bottom] ?? 0) & LEFT) bottom += width;
      // Under a mere underline, the tall strokes are those of letters.
      if (bottom - top < (shape.height > 24 ? 24 : 17) * width) continue;
      for (let at = top; at < bottom; at += width) data[at] = BORDER;
    }
  }
  for (const [from, to] of across) data.fill(BORDER, from, to);
}

function isLetterLike({ width, height }: Shape): boolean {
  return height >= 5 && height <= TALLEST_TEXT && width >= 2;
}

/** What is left of a frame's corners and sides: pieces at its ends, when a line ran along its top. */
function isRim(piece: Shape, whole: Shape, edges: Plane): boolean {
  const atEnd = piece.x <= whole.x + 1 || piece.x + piece.width >= whole.x + whole.width - 1;
  return atEnd && edges.data[whole.y * edges.width + whole.x + (whole.width >> 1)] === BORDER;
}

function span({ width }: Plane, { y, from, to }: Run): [number, number] {
  return [y * width + from, y * width + to];
}

/** Groups the edge pixels within `stretches`, which are in reading order. */
function connect({ data, width }: Plane, stretches: readonly Run[]): Shape[] {
  const runs: Run[] = [];
  let above = 0;
  for (const { y, from: start, to: end } of stretches) {
    const row = y * width;
    for (let x = start; x < end; x++) {
      if (!((data[row + x] ?? 0) & (LEFT | ABOVE))) continue;
      const from = x;
      while (x < end && (data[row + x] ?? 0) & (LEFT | ABOVE)) x++;
      const run: Run = { y, from, to: x, parent: undefined };
      for (let at = above; ; at++) {
        const other = runs[at];
        if (!other || other.y === y || (other.y === y - 1 && other.from > x)) break;
        if (other.y < y - 1 || other.to < from) above = at + 1;
        else if (rootOf(other) !== rootOf(run)) rootOf(run).parent = rootOf(other);
      }
      runs.push(run);
    }
  }
  const shapes = new Map<Run, Shape>();
  for (const run of runs) {
    const shape = shapes.get(rootOf(run)) ?? { x: run.from, y: run.y, width: 0, height: 0, runs: [] };
    const right = Math.max(shape.x + shape.width, run.to);
    shape.x = Math.min(shape.x, run.from);
    shape.width = right - shape.x;
    shape.height = run.y + 1 - shape.y;
    if (shape.runs.push(run) === 1) shapes.set(rootOf(run), shape);
  }
  return [...shapes.values()];
}

function rootOf(run: Run): Run {
  let root = run;
  while (root.parent) {
    root.parent = root.parent.parent ?? root.parent;
    root = root.parent;
  }
  return root;
}
