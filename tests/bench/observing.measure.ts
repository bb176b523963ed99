import { afterAll, expect, test } from 'vitest';
import { x11Driver } from '../../src-main/devices/x11';
import { Blocklist } from '../../src-main/screen/blocklist';
import { changedText, estimateTokens, fullText } from '../../src-main/screen/listing';
import { type Observation, Observer } from '../../src-main/screen/observer';
import { createTextReader } from '../../src-main/screen/ocr';
import { createPainter } from '../../src-main/screen/painter';
import { Redactor } from '../../src-main/screen/redactor';
import { Sight } from '../../src-main/screen/sight';
import type { Desktop } from '../support/desktop';
import { openFixture } from '../support/toolkits';
import { inTurns, median, report, reportLimit, reportRatio, timed, whole } from './figures';
import { awaitElement, freshDesktop, here, openControls, openSheet } from './scenes';

const ROUNDS = 7;
const { signal } = new AbortController();
const painter = createPainter();
const reader = createTextReader();
afterAll(() => Promise.all([painter.close(), reader.close()]));

/** A new connection each time, and a painter that has just seen something else, so that nothing is cached. */
async function withNewEyes<T>(desktop: Desktop, use: (observer: Observer, sight: Sight) => Promise<T>) {
  const dot = { x: 0, y: 0, width: 1, height: 1 };
  await painter.paint({ capture: { rect: dot, pixels: new Uint8Array(4) }, image: dot, masks: [] });
  const device = await x11Driver(desktop.env).connect();
  const sight = new Sight(device, reader, new Blocklist([]), new Redactor([]));
  try {
    return await use(new Observer(sight, painter), sight);
  } finally {
    sight.close();
    await device.close();
  }
}

async function baseline(desktop: Desktop, command: string, ...args: string[]) {
  const { ms, walked } = JSON.parse(await desktop.run(command, ...args));
  expect(walked).toBeGreaterThan(250);
  return ms as number;
}

const treeAlone = (desktop: Desktop, extent: 'showing' | 'all' = 'showing') =>
  withNewEyes(desktop, async (_observer, { device }) => {
    const [window] = await device.screen.windows();
    return timed(() => device.trees.read(window!, [], extent, signal));
  });

/** `change` alters one control, and gives the text that the next observation must show. */
async function measure(
  name: string,
  desktop: Desktop,
  app: string,
  target: number,
  change: (seen: Observation) => Promise<string>,
) {
  const tokens = { first: 0, changed: 0 };
  let again = 0;
  const parts: Observation['timings'][] = [];
  const times = await inTurns(ROUNDS, {
    pyatspi: () => baseline(desktop, '/usr/bin/python3', here('pyatspi-observe.py'), app),
    first: () =>
      withNewEyes(desktop, async (observer, sight) => {
        let first!: Observation;
        let second!: Observation;
        const ms = await timed(
          async () => (tokens.first = estimateTokens(fullText((first = await observer.observe(signal)).listing))),
        );
        expect(first.elements.length).toBeGreaterThan(250);
        const expected = await change(first);
        await sight.activity.changeSince(performance.now(), 200, signal);
        await sight.activity.settle(400, 5000, signal);
        let text = '';
        again = await timed(
          async () => (text = changedText((second = await observer.observe(signal)).listing, first.listing)),
        );
        parts.push(second.timings);
        expect(text).toContain(expected);
        expect(second.marked).not.toEqual(first.marked);
        tokens.changed = Math.max(tokens.changed, estimateTokens(text));
        return ms;
      }),
    again: () => Promise.resolve(again),
  });
  reportRatio(`A whole observation of ${name}`, times.first, 'pyatspi and a screenshot', times.pyatspi, target);
  reportRatio(`Observing ${name} again after a small change`, times.again, 'the first observation', times.first, 3);
  const [tree, picture] = (['treeMs', 'captureMs'] as const).map((part) =>
    whole(median(parts.map((one) => one![part]))),
  );
  report('Of that', `the tree ${tree} ms and, partly beside it, capture, scaling, marks and encoding ${picture} ms`);
  reportLimit(`Observation text of ${name}`, tokens.first, 'estimated tokens', 2500);
  reportLimit(`Observation text of ${name} after the change`, tokens.changed, 'estimated tokens', 500);
}

let changes = 0;

test('a Chromium page with 500 controls', async () => {
  const desktop = await freshDesktop();
  await openControls(desktop, 500);
  await measure('the page', desktop, 'Chromium', 8, async ({ elements }) => {
    const { x, y } = elements.find(({ name }) => name === 'Note 4')!.bounds;
    const text = `note${++changes}`;
    await desktop.run('xdotool', 'mousemove', `${x + 9}`, `${y + 9}`, 'click', '1', 'key', 'ctrl+a', 'type', text);
    return text;
  });
  const times = await inTurns(ROUNDS, {
    xa11y: () => baseline(desktop, process.execPath, here('xa11y-tree.mjs'), 'Chromium'),
    ours: () => treeAlone(desktop),
  });
  reportRatio('The tree alone', times.ours, 'xa11y', times.xa11y, 4);
});

test('Calc', async () => {
  const desktop = await freshDesktop();
  await openSheet(desktop);
  await measure('Calc', desktop, 'soffice', 5, async () => {
    const text = `${++changes}777`;
    await desktop.run('xdotool', 'type', `${text}\r`);
    return text;
  });
});

test('a 10,000-row list, and then its application frozen', async () => {
  const desktop = await freshDesktop();
  const app = await openFixture(desktop, 'gtk3', { rows: 10_000 });
  await awaitElement(desktop, { name: 'Row 1' });
  const slowest = async (says: string) => {
    const times: number[] = [];
    for (let round = 0; round < 3; round++) {
      const look = (observer: Observer) =>
        timed(async () => expect(fullText((await observer.observe(signal)).listing)).toContain(says));
      times.push(await withNewEyes(desktop, look));
    }
    return Math.max(...times);
  };
  reportLimit('Observing a 10,000-row list, at worst', await slowest('of 10,000'), 'ms', 2000);
  app.process.kill('SIGSTOP');
  reportLimit('Observing a frozen application, at worst', await slowest('not answering'), 'ms', 2000);
  app.process.kill('SIGCONT');
});

test('ten times the elements', async () => {
  const desktop = await freshDesktop();
  for (const count of [50, 500, 5000]) {
    const close = await openControls(desktop, count);
    const times = await inTurns(3, {
      observation: () => withNewEyes(desktop, (observer) => timed(() => observer.observe(signal))),
      tree: () => treeAlone(desktop),
      all: () => treeAlone(desktop, 'all'),
    });
    report(
      `${whole(count)} controls`,
      `observation ${whole(times.observation)} ms, tree ${whole(times.tree)} ms, with all that is scrolled away ${whole(times.all)} ms`,
    );
    await close();
  }
});
