import { expect, onTestFinished, test } from 'vitest';
import { contains, type Point, type Rect } from '../../../src-shared/geometry';
import { click, failure, press, type, useDevice } from '../../support/x11';

const bench = useDevice();
const signal = new AbortController().signal;
const OVERLAY = { colour: '#ff00ff', x: 300, y: 200, above: true };

async function colourAt(point: Point): Promise<string> {
  const { pixels } = await bench.device.screen.capture({ ...point, width: 1, height: 1 });
  return Buffer.from(pixels.subarray(0, 3).toReversed()).toString('hex');
}

const personSees = ({ x, y }: Point) =>
  bench.desktop.run('import', ...`-window root -crop 1x1+${x}+${y} -depth 8 txt:`.split(' '));

test('lists windows topmost first, with their names, frames and states', async () => {
  const { screen } = bench.device;
  const framed = await bench.openPad({ decorated: true });
  const shadowed = await bench.openPad({ x: 600, shadow: 20 });
  await expect
    .poll(() => screen.windows())
    .toMatchObject([
      { id: shadowed.id, state: 'focused', bounds: { x: 620, y: 120, width: 360, height: 260 } },
      { id: framed.id, state: 'shown', app: 'Pad', pid: framed.child.pid, kind: 'normal', frame: { x: 100, y: 100 } },
    ]);
  expect(framed.bounds).toMatchObject({ width: 400, height: 300 });
  expect(framed.bounds.y).toBeGreaterThan(framed.frame.y);

  await screen.activate(framed.id, signal);
  await expect.poll(() => screen.windows()).toMatchObject([{ id: framed.id, state: 'focused' }, { state: 'shown' }]);
});

test.each(['windowminimize ID', 'set_desktop_for_window ID 2'])('activates a window after "%s"', async (command) => {
  const pad = await bench.openPad();
  await bench.xdotool(command.replace('ID', pad.id));
  await bench.window(({ id, state }) => id === pad.id && state === 'hidden');
  await bench.device.screen.activate(pad.id, signal);
  await bench.perform(press('k'));
  await expect.poll(() => pad.received('key')).toMatchObject([{ key: 'k' }]);
});

test('refuses to activate a window that has gone', async () => {
  await expect(bench.device.screen.activate('12345', signal)).rejects.toMatchObject(failure('script', 'window-gone'));
});

test('lists an open menu above its owner, which keeps the focus', async () => {
  const pad = await bench.openPad({ menu: true });
  await bench.perform(click({ x: 200, y: 200 }, { button: 'right' }));
  await expect
    .poll(() => bench.device.screen.windows())
    .toMatchObject([
      { kind: 'popup', owner: pad.id, app: 'Pad' },
      { id: pad.id, state: 'focused' },
    ]);
});

test.each([false, true])('sees and clicks beneath its own window (framed: %s)', async (decorated) => {
  const { screen } = bench.device;
  const pad = await bench.openPad();
  const overlay = await bench.openPad({ ...OVERLAY, decorated });
  const covered = { x: 400, y: 300 };
  await expect.poll(() => colourAt(covered)).toBe('ff00ff');

  screen.exclude([Number(overlay.id)]);
  expect((await screen.windows()).map(({ id }) => id)).toEqual([pad.id]);
  await expect.poll(() => colourAt(covered)).toBe('0000ff');
  expect(await colourAt({ x: 600, y: 450 })).toBe('303030');
  expect(Buffer.from((await screen.capture()).pixels).includes(Buffer.from([255, 0, 255]))).toBe(false);
  expect(await personSees(covered)).toContain('#FF00FF');

  for (const gesture of [press('a'), type('text'), type('谢')]) {
    await expect(bench.perform(gesture)).rejects.toMatchObject(failure('script', 'own-window-focused'));
  }
  await bench.perform(click(covered));
  await expect.poll(() => pad.received('down', 'up')).toMatchObject([covered, covered]);

  // The person can still click it, also where it has grown since.
  await bench.xdotool(`windowsize --sync ${overlay.id} 600 300`);
  await expect.poll(() => personSees({ x: 850, y: 300 })).toContain('#FF00FF');
  await bench.xdotool('mousemove 850 300 click 1');
  await expect.poll(() => overlay.received('down', 'key')).toMatchObject([{ x: 850, y: 300 }]);
});

test('its own window takes clicks again after the input process dies in mid-gesture', async () => {
  const pad = await bench.openPad();
  const overlay = await bench.openPad(OVERLAY);
  bench.device.screen.exclude([Number(overlay.id)]);
  const holding = bench.perform({ kind: 'hold', point: { x: 350, y: 250 }, ms: 60_000 });
  await expect.poll(() => pad.received('down')).toHaveLength(1);
  process.kill(bench.workers('input')[0]!, 'SIGKILL');
  await expect(holding).rejects.toMatchObject(failure('script', 'input-died'));
  await bench.xdotool('click 1');
  await expect.poll(() => overlay.received('down')).toHaveLength(1);
});

test('tells of what is redrawn, but not in its own windows', async () => {
  const overlay = await bench.openPad({ ...OVERLAY, x: 1200 });
  bench.start('xterm', ['-geometry', '40x10+100+100', '-e', 'cat']);
  const terminal = await bench.window(({ app, state }) => app === 'XTerm' && state === 'focused');
  bench.device.screen.exclude([Number(overlay.id)]);
  const regions: Rect[] = [];
  onTestFinished(bench.device.screen.onRedraw((region) => regions.push(region)));

  await bench.xdotool(`windowsize --sync ${overlay.id} 500 500`);
  await bench.perform(type('abc', 'terminal'));
  await expect.poll(() => regions.some((region) => contains(terminal.bounds, region) && region.height < 30)).toBe(true);
  expect(regions.filter(({ x }) => x >= 1200)).toEqual([]);
});

test('clips a region to the screen, and refuses one that is off it', async () => {
  const { screen } = bench.device;
  const { rect, pixels } = await screen.capture({ x: 1910.5, y: -5, width: 50, height: 10 });
  expect([rect, pixels.length]).toEqual([{ x: 1910, y: 0, width: 10, height: 5 }, 200]);
  for (const x of [5000, NaN]) {
    await expect(screen.capture({ x, y: 0, width: 5, height: 5 })).rejects.toMatchObject(
      failure('script', 'off-screen'),
    );
  }
});

test('follows a change of screen size', async () => {
  const { screen } = bench.device;
  await bench.perform(click({ x: 1500, y: 900 }));
  const xrandr = (command: string) => bench.desktop.run('xrandr', ...command.split(' '));
  await xrandr('--newmode small 60 1280 1280 1280 1280 720 720 720 720');
  await xrandr('--addmode screen small');
  await xrandr('--output screen --mode small');
  const small = { x: 0, y: 0, width: 1280, height: 720 };
  expect([await screen.bounds(), (await screen.capture()).rect]).toEqual([small, small]);
  await expect(bench.perform(click({ x: 1500, y: 900 }))).rejects.toMatchObject(failure('script', 'off-screen'));

  await xrandr('--output screen --mode 1920x1080');
  await xrandr('--setmonitor left 960/250x1080/280+0+0 screen');
  await xrandr('--setmonitor right 960/250x1080/280+960+0 none');
  const pad = await bench.openPad({ x: 1400, y: 700 });
  await bench.perform(click({ x: 1600, y: 900 }));
  await expect.poll(() => pad.received('down')).toMatchObject([{ x: 1600, y: 900 }]);
});
