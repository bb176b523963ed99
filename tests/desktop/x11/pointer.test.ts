import { expect, onTestFinished, test } from 'vitest';
import type { Gesture } from '../../../src-main/ports/device';
import { click, failure, press, useDevice } from '../../support/x11';

const bench = useDevice({ screen: '3840x2160' });
const drag = (holding: 'shift'[] = []): Gesture => ({
  kind: 'drag',
  from: { x: 150, y: 150 },
  to: { x: 800, y: 300 },
  holding,
});

/** Aborts as soon as the drag has passed this column. */
function abortPast(column: number): AbortSignal {
  const stop = new AbortController();
  const watch = async () => {
    for (;;) {
      const { point, buttons } = await bench.pointer();
      if (buttons && point.x > column) return stop.abort(new Error('stopped'));
    }
  };
  void watch();
  return stop.signal;
}

test('clicks the very pixel, in the corners of a large screen too', async () => {
  const pad = await bench.openPad({ x: 0, y: 0, width: 3840, height: 2160 });
  const points = [0, 3839].flatMap((x) => [0, 2159].map((y) => ({ x, y })));
  for (const point of points) await bench.perform(click(point));
  await bench.perform(click({ x: 1920.7, y: 1080.2 }, { button: 'right', holding: ['ctrl', 'shift'] }));
  await expect
    .poll(() => pad.received('down'))
    .toMatchObject([
      ...points.map((point) => ({ ...point, button: 1, holding: [] })),
      { x: 1920, y: 1080, button: 3, holding: ['ctrl', 'shift'] },
    ]);
});

test('makes a double click only when asked to', async () => {
  const pad = await bench.openPad();
  for (const count of [1, 1, 2, 3]) await bench.perform(click({ x: 200, y: 200 }, { count }));
  await expect
    .poll(() =>
      pad
        .received('up', 'double', 'triple')
        .map(({ kind }) => kind)
        .join(' '),
    )
    .toBe('up up up double up up double up triple up');
});

test('clicks the left button for a left-handed person', async () => {
  const pad = await bench.openPad();
  await bench.desktop.run('xmodmap', '-e', 'pointer = 3 2 1');
  onTestFinished(() => bench.desktop.run('xmodmap', '-e', 'pointer = default').then(() => {}));
  await bench.perform(click({ x: 250, y: 250 }));
  await expect.poll(() => pad.received('down')).toMatchObject([{ button: 1 }]);
});

test('scrolls four ways, only the window under the point', async () => {
  const second = await bench.openPad({ x: 600 });
  const first = await bench.openPad();
  const turns = [
    ['up', 1],
    ['down', 12],
    ['left', 2],
    ['right', 3],
  ] as const;
  for (const [direction, amount] of turns) {
    await bench.perform({ kind: 'scroll', point: { x: 700, y: 200 }, direction, amount });
  }
  await expect
    .poll(() => second.received('scroll').map(({ direction }) => direction))
    .toEqual(turns.flatMap(([direction, amount]) => Array(amount).fill(direction)));
  expect(first.received('scroll')).toEqual([]);
});

test('refuses what it cannot do exactly, and sends nothing', async () => {
  const { point: before } = await bench.pointer();
  for (const x of [-1, 3840, NaN, Infinity, '5', undefined]) {
    const point = { x: x as number, y: 5 };
    await expect(bench.perform(click(point))).rejects.toMatchObject(failure('script', 'off-screen'));
  }
  const endless: Gesture = { kind: 'scroll', point: { x: 5, y: 5 }, direction: 'up', amount: 1e9 };
  await expect(bench.perform(endless)).rejects.toMatchObject(failure('script', 'out-of-range'));
  await expect(bench.perform(click({ x: 5, y: 5 }), AbortSignal.abort('stopped'))).rejects.toBe('stopped');
  expect((await bench.pointer()).point).toEqual(before);
});

test('drags and drops between applications, and an aborted drag drops nothing', async () => {
  const target = await bench.openPad({ x: 600, carries: true });
  const source = await bench.openPad({ carries: true });
  for (const pad of [target, source]) await expect.poll(() => pad.received('placed')).not.toEqual([]);
  await expect(bench.perform(drag(), abortPast(620))).rejects.toThrow('stopped');
  await expect.poll(() => source.received('lift', 'end', 'drop')).toEqual([{ kind: 'lift' }, { kind: 'end' }]);
  await bench.perform(drag());
  await expect.poll(() => source.received('end')).toHaveLength(2);
  expect(target.received('drop')).toEqual([{ kind: 'drop', text: source.title }]);
});

test('an aborted Shift-drag lets go where it began', async () => {
  const pad = await bench.openPad({ width: 900 });
  await expect(bench.perform(drag(['shift']), abortPast(300))).rejects.toThrow('stopped');
  const start = { x: 150, y: 150, holding: ['shift'] };
  await expect.poll(() => pad.received('down', 'up', 'key')).toMatchObject([start, start]);
});

test.each(['SIGKILL', 'SIGSTOP'] as const)('lets go and recovers when the input process gets %s', async (blow) => {
  const pad = await bench.openPad({ width: 900 });
  const stop = new AbortController();
  abortPast(160).addEventListener('abort', () => {
    process.kill(worker, blow);
    if (blow === 'SIGSTOP') setTimeout(() => stop.abort(new Error('stopped')), 100);
  });
  await bench.perform({ kind: 'move', point: { x: 5, y: 5 } });
  const worker = bench.workers('input')[0]!;
  await expect(bench.perform(drag(['shift']), stop.signal)).rejects.toThrow(
    blow === 'SIGKILL' ? 'half done' : 'stopped',
  );
  expect(await bench.held()).toEqual({ keys: 0, buttons: 0 });
  await bench.perform(press('5'));
  await expect.poll(() => pad.received('key')).toMatchObject([{ key: '5', holding: [] }]);
});
