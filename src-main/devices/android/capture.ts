import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Rect, Size } from '../../../src-shared/geometry';
import type { Capture } from '../../ports/device';

/** Raw pixels, as the phone takes longer to write a PNG than to send them. A warning would land among them. */
export const CAPTURE_SCRIPT =
  'if command -v gzip >/dev/null; then screencap 2>/dev/null | gzip -1; else screencap 2>/dev/null; fi';

/** Android's pixel formats with four bytes, and whether red comes first. */
const RED_FIRST: Partial<Record<number, boolean>> = { 1: true, 2: true, 5: false };

export interface Picture extends Size {
  /** Four bytes for each pixel. */
  data: Buffer;
  isRedFirst: boolean;
}

/** Nothing unless it is whole. */
export async function decodePicture(sent: Buffer): Promise<Picture | undefined> {
  const isZipped = sent[0] === 0x1f && sent[1] === 0x8b;
  const raw = isZipped ? await promisify(gunzip)(sent, { chunkSize: 1 << 20 }).catch(() => undefined) : sent;
  if (!raw || raw.length < 16) return undefined;
  const [width, height, isRedFirst] = [raw.readUInt32LE(0), raw.readUInt32LE(4), RED_FIRST[raw.readUInt32LE(8)]];
  // Android 9 added the colour space to the header.
  const header = raw.length - width * height * 4;
  const isWhole = (header === 12 || header === 16) && isRedFirst !== undefined;
  return isWhole ? { width, height, isRedFirst, data: raw.subarray(header) } : undefined;
}

/** A region of the screen. The picture can be larger than the screen, when a lower resolution is set. */
export function cutOut({ width, height, data, isRedFirst }: Picture, screen: Size, rect: Rect): Capture {
  const pixels = new Uint8Array(rect.width * rect.height * 4);
  const [blue, red] = isRedFirst ? [2, 0] : [0, 2];
  const columns = Array.from({ length: rect.width }, (_, x) => Math.floor(((rect.x + x) * width) / screen.width) * 4);
  for (let y = 0, to = 0; y < rect.height; y++) {
    const row = Math.floor(((rect.y + y) * height) / screen.height) * width * 4;
    for (let x = 0; x < rect.width; x++, to += 4) {
      const from = row + (columns[x] ?? 0);
      pixels[to] = data[from + blue] ?? 0;
      pixels[to + 1] = data[from + 1] ?? 0;
      pixels[to + 2] = data[from + red] ?? 0;
    }
  }
  return { rect, pixels };
}

/** Whether they differ by more than a caret, which is a few pixels wide. */
export function differ(a: Picture, b: Picture): boolean {
  if (a.width !== b.width || a.height !== b.height) return true;
  const [stride, caret] = [a.width * 4, 12 * 4];
  for (let start = 0; start < a.data.length; start += stride) {
    const end = start + stride;
    if (a.data.compare(b.data, start, end, start, end) === 0) continue;
    let first = start;
    while (a.data[first] === b.data[first]) first++;
    if (first + caret < end && a.data.compare(b.data, first + caret, end, first + caret, end) !== 0) return true;
  }
  return false;
}
