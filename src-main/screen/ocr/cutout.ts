import type { Plane } from '../../ports/pictures';
import { BORDER, type Box } from './shapes';

const TEXT_HEIGHT = 30;
const MARGIN = 10;
const LEAST_CONTRAST = 40;

/** A strip as black on white, whatever its colours. Nothing for a strip of a photograph, with no even ground. */
export function cutOut(grey: Plane, edges: Plane, { x, y, width, height }: Box): Plane | undefined {
  const at = (column: number, row: number): number => Math.max(0, y + row) * grey.width + Math.max(0, x + column);
  const rim: number[] = [];
  // A strip's last row and column already lie past its ink.
  for (let column = 0; column < width; column++) rim.push(at(column, -1), at(column, height - 1));
  for (let row = 0; row < height; row++) rim.push(at(-1, row), at(width - 1, row));
  const around = Uint8Array.from(rim, (index) => grey.data[index] ?? 0).sort();
  const ground = around[around.length >> 1] ?? 0;
  if (around.filter((value) => Math.abs(value - ground) < 32).length < around.length * 0.55) return undefined;

  const values = new Int16Array(width * height);
  let [sum, darkest, lightest] = [0, 0, 0];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const index = at(column, row);
      const value = edges.data[index] === BORDER ? 0 : (grey.data[index] ?? 0) - ground;
      values[row * width + column] = value;
      sum += value;
      darkest = Math.min(darkest, value);
      lightest = Math.max(lightest, value);
    }
  }
  const ink = sum < 0 ? darkest : lightest;
  if (Math.abs(ink) < LEAST_CONTRAST) return undefined;
  // A block cursor or a swatch.
  if (sum / ink > (width - 1) * (height - 1) * 0.95 && width > height * 0.4) return undefined;
  return { width, height, data: new Uint8Array(values.map((value) => 255 - Math.max(0, (255 * value) / ink))) };
}

/** A PGM file of the cut-out, with a margin, at the size that tesseract reads best. */
export function toPgm(cutout: Plane): Buffer {
  const scale = Math.min(3, TEXT_HEIGHT / cutout.height);
  const { width, height, data } = stretchAndTurn(stretchAndTurn(cutout, scale), scale);
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/** Scales the rows with a cubic filter and writes them as columns, so that two passes scale the picture. */
function stretchAndTurn({ width, height, data }: Plane, scale: number): Plane {
  const length = Math.round(width * scale) + 2 * MARGIN;
  const turned = new Uint8ClampedArray(length * height);
  for (let to = 0; to < length; to++) {
    const from = (to - MARGIN + 0.5) / scale - 0.5;
    const x = Math.floor(from);
    const t = from - x;
    for (let y = 0; y < height; y++) {
      const sample = (column: number): number =>
        column < 0 || column >= width ? 255 : (data[y * width + column] ?? 0);
      const [a, b, c, d] = [sample(x - 1), sample(x), sample(x + 1), sample(x + 2)];
      turned[to * height + y] = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }
  }
  return { width: height, height: length, data: new Uint8Array(turned.buffer) };
}
