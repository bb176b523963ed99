import { intersect, type Rect, type Size } from '../../../src-shared/geometry';
import type { Capture } from '../../ports/device';

/** Red, green and blue for each pixel, row by row. */
export interface Raster extends Size {
  rgb: Uint8Array;
}
export type Colour = readonly [red: number, green: number, blue: number];
export type Box = Rect<'image'>;

/** Repacks a capture within its own memory, four pixels at a time. */
export function toRaster({ rect: { width, height }, pixels }: Capture): Raster {
  const count = width * height;
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, count);
  let from = 0;
  let to = 0;
  for (; from + 4 <= count; from += 4) {
    const a = words[from] ?? 0;
    const b = words[from + 1] ?? 0;
    const c = words[from + 2] ?? 0;
    const d = words[from + 3] ?? 0;
    words[to++] = ((a >> 16) & 0xff) | (a & 0xff00) | ((a & 0xff) << 16) | ((b & 0xff0000) << 8);
    words[to++] = ((b >> 8) & 0xff) | ((b & 0xff) << 8) | (c & 0xff0000) | ((c & 0xff00) << 16);
    words[to++] = (c & 0xff) | ((d >> 8) & 0xff00) | ((d & 0xff00) << 8) | (d << 24);
  }
  for (; from < count; from++) {
    const word = words[from] ?? 0;
    pixels.set([word >> 16, word >> 8, word], from * 3);
  }
  return { width, height, rgb: pixels.subarray(0, count * 3) };
}

export function clip({ width, height }: Size, box: Box): Box | undefined {
  return intersect(box, { x: 0, y: 0, width, height });
}

export function fill(raster: Raster, box: Box, [red, green, blue]: Colour): void {
  const part = clip(raster, box);
  if (!part) return;
  const { rgb } = raster;
  for (let y = part.y; y < part.y + part.height; y++) {
    const start = (y * raster.width + part.x) * 3;
    for (let at = start; at < start + part.width * 3; at += 3) {
      rgb[at] = red;
      rgb[at + 1] = green;
      rgb[at + 2] = blue;
    }
  }
}
