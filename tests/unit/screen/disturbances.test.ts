import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Disturbances } from '../../../src-main/screen/disturbances';
import type { AppWindow, Screen } from '../../../src-main/ports/device';
import { contains, type Point, type Rect } from '../../../src-shared/geometry';

const window = { id: '1', bounds: { x: 100, y: 50, width: 300, height: 200 } } as AppWindow;
const cell = { x: 110, y: 60, width: 60, height: 20 };
const other = { x: 300, y: 200, width: 60, height: 20 };

let dots: Point[];
let redraw: (region: Rect) => void;
let disturbances: Disturbances;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  dots = [];
  disturbances = new Disturbances({
    onRedraw: (listener) => ((redraw = listener), () => {}),
    async capture(rect: Rect) {
      const pixels = new Uint8Array(rect.width * rect.height * 4);
      for (const { x, y } of dots.filter((dot) => contains(rect, dot)))
        pixels[((y - rect.y) * rect.width + x - rect.x) * 4] = 255;
      return { rect, pixels };
    },
  } as Screen);
});
afterEach(() => vi.useRealTimers());

/** Reads a tree of this size after `ms`, and gives the time of it. */
async function readAfter(ms: number, nodes = 1000) {
  vi.advanceTimersByTime(ms);
  await disturbances.narrow(window);
  disturbances.watch(window, nodes);
  await disturbances.narrow(window);
  return performance.now();
}
const standing = (since: number) => [cell, other].map((bounds) => disturbances.isUndisturbed(bounds, since));

test('a redraw of the whole window disturbs only where a pixel changed', async () => {
  const since = await readAfter(10);
  dots = [{ x: 169, y: 79 }];
  redraw(window.bounds);
  expect(standing(since)).toEqual([false, false]);
  await readAfter(10);
  expect(standing(since)).toEqual([false, true]);
});

test('a change that is undone after the tree was read is a change too', async () => {
  await readAfter(10);
  dots = [{ x: 120, y: 70 }];
  redraw(cell);
  await readAfter(10);
  const since = await readAfter(1000);
  expect(standing(since)).toEqual([true, true]);
  dots = [];
  redraw(window.bounds);
  await readAfter(10);
  expect(standing(since)).toEqual([false, true]);
});

test('what a tree says just after a redraw may be from before it', async () => {
  redraw(cell);
  expect(standing(await readAfter(300))).toEqual([false, true]);
});

test('the redraws of a small tree stand as they were reported', async () => {
  const since = await readAfter(10, 20);
  redraw(window.bounds);
  await readAfter(10, 20);
  expect(standing(since)).toEqual([false, false]);
});

test('no answer stands for long', async () => {
  const since = await readAfter(10);
  await readAfter(3500);
  expect(standing(since)).toEqual([false, false]);
});
