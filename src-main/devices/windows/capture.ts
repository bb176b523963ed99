import { intersect, type Rect } from '../../../src-shared/geometry';
import type { OwnHandles } from '../native/system';
import { checkUnlocked, locked } from './barriers';
import { bytesAt, filled, gdi, handleFrom, user } from './win32';
import { outlineOf } from './windows';

const SRCCOPY = 0xcc_0020;
const WDA_EXCLUDEFROMCAPTURE = 0x11;
const GREY = 0x80;

/** Since Windows 10 version 2004. It works only in the process that owns the windows. */
export function conceal(own: OwnHandles): void {
  for (const window of own) user.SetWindowDisplayAffinity(window, WDA_EXCLUDEFROMCAPTURE);
}

export function capture(rect: Rect, own: OwnHandles): Uint8Array {
  checkUnlocked();
  const pixels = copyScreen(rect);
  // Where Windows would not leave a window of ours out, it is painted over.
  for (const window of own) {
    const isConcealed = filled(4, (is) => user.GetWindowDisplayAffinity(window, is)).readUInt32LE() !== 0;
    const part = !isConcealed && user.IsWindowVisible(window) ? intersect(outlineOf(window), rect) : undefined;
    for (let row = 0; part && row < part.height; row++) {
      const start = ((part.y - rect.y + row) * rect.width + part.x - rect.x) * 4;
      pixels.fill(GREY, start, start + part.width * 4);
    }
  }
  return pixels;
}

function copyScreen({ x, y, width, height }: Rect): Buffer {
  // A BITMAPINFOHEADER. The negative height puts the top row first.
  const header = Buffer.alloc(44);
  for (const [index, value] of [40, width, -height, 1 | (32 << 16)].entries()) header.writeInt32LE(value, 4 * index);
  const screen = user.GetDC(0);
  const memory = gdi.CreateCompatibleDC(screen);
  let bitmap = 0;
  try {
    const bits = handleFrom((out) => (bitmap = gdi.CreateDIBSection(screen, header, 0, out, 0, 0)));
    if (!bitmap) throw new Error(`There is no memory for a picture of ${width}x${height}.`);
    gdi.SelectObject(memory, bitmap);
    if (!gdi.BitBlt(memory, 0, 0, width, height, screen, x, y, SRCCOPY)) throw locked();
    gdi.GdiFlush();
    return bytesAt(bits, width * height * 4);
  } finally {
    gdi.DeleteDC(memory);
    gdi.DeleteObject(bitmap);
    user.ReleaseDC(0, screen);
  }
}
