import type { Rect } from '../../src-shared/geometry';

/** One rectangle around the changes in each run of rows that differ. Both pictures show this part of the screen. */
export function changesBetween(before: Uint8Array, after: Uint8Array, { x, y, width, height }: Rect): Rect[] {
  const bytesOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
  const [old, fresh] = [bytesOf(before), bytesOf(after)];
  const runs: { top: number; bottom: number; left: number; right: number }[] = [];
  for (let row = 0; row < height; row++) {
    const [start, end] = [row * width * 4, (row + 1) * width * 4];
    if (fresh.compare(old, start, end, start, end) === 0) continue;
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
