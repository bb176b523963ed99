import type { Rect } from '../../../src-shared/geometry';
import type { Capture } from '../../ports/device';

/** A rectangle around the changes in each run of changed rows. Both captures show the same rectangle. */
export function differences(before: Capture, now: Capture): Rect[] {
  const { x, y, width, height } = now.rect;
  const [old, fresh] = [before, now].map(({ pixels }) => Buffer.from(pixels.buffer, pixels.byteOffset, pixels.length));
  if (!old || !fresh) return [];
  const runs: { top: number; bottom: number; left: number; right: number }[] = [];
  for (let row = 0; row < height; row++) {
    const start = row * width * 4;
    if (fresh.compare(old, start, start + width * 4, start, start + width * 4) === 0) continue;
    const isSame = (column: number): boolean =>
      old.readInt32LE(start + column * 4) === fresh.readInt32LE(start + column * 4);
    let run = runs.at(-1);
    if (run?.bottom !== row) runs.push((run = { top: row, bottom: row, left: width, right: 0 }));
    let [left, right] = [0, width];
    while (left < run.left && isSame(left)) left++;
    while (right > run.right && isSame(right - 1)) right--;
    Object.assign(run, { bottom: row + 1, left, right });
  }
  return runs.map(({ top, bottom, left, right }) => ({
    x: x + left,
    y: y + top,
    width: right - left,
    height: bottom - top,
  }));
}
