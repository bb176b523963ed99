import type { Size } from '../../../src-shared/geometry';
import type { Box, Raster } from './raster';

/** How many rows of the scaled picture a source pixel can reach, either way. */
const REACH = 6;
/** Each band is a job of its own, which costs about as much as this many rows. */
const JOIN = 48;

/** The rows of the scaled picture that differ between two sources of one size, as boxes of its whole width. */
export function changedBands(before: Raster, now: Raster, image: Size): Box[] {
  const stride = now.width * 3;
  const fresh = Buffer.from(now.rgb.buffer, now.rgb.byteOffset, now.rgb.length);
  const scale = image.height / now.height;
  const reach = Math.ceil(REACH * Math.max(1, scale));
  const bands: Box[] = [];
  for (let row = 0, at = 0; row < now.height; row++, at += stride) {
    if (fresh.compare(before.rgb, at, at + stride, at, at + stride) === 0) continue;
    const top = Math.max(0, Math.floor(row * scale) - reach);
    const bottom = Math.min(image.height, Math.ceil((row + 1) * scale) + reach);
    const last = bands.at(-1);
    if (last && top <= last.y + last.height + JOIN) last.height = bottom - last.y;
    else bands.push({ x: 0, y: top, width: image.width, height: bottom - top });
  }
  return bands;
}
