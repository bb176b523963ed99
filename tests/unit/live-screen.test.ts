import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IDLE_MS, LiveScreen } from '../../src-main/hosts/electron/live-screen';
import type { Device, Gesture } from '../../src-main/ports/device';
import type { Handiwork } from '../../src-shared/devices';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const state = { isDriven: false, shade: 0, log: [] as unknown[], redraw: () => {} };
  const device = {
    screen: {
      capture: async () => ({ rect: { x: 0, y: 0, width: 1, height: 1 }, pixels: new Uint8Array(4).fill(state.shade) }),
      onRedraw: (listener: () => void) => ((state.redraw = listener), () => {}),
    },
    input: {
      async perform(gesture: Gesture) {
        if (gesture.kind === 'type' && gesture.text.includes('😀')) throw new Error('It cannot be typed.');
        state.log.push(gesture);
      },
    },
  } as unknown as Device;
  const screen = new LiveScreen(
    { device: async () => device, disconnect: async (id) => void state.log.push(`closed ${id}`) },
    {
      isDriven: () => state.isDriven,
      async takeOver() {
        if (state.isDriven) state.log.push('taken over');
        state.isDriven = false;
      },
      onBackground: () => {},
    },
  );
  return { screen, state };
}

const text = (typed: string): Handiwork => ({ kind: 'type', text: typed, into: 'unknown' });
const enter: Handiwork = { kind: 'press', chord: { modifiers: [], key: 'enter' } };

test('input arrives in order after the run has let go, and what had to wait is joined', async () => {
  const { screen, state } = setUp();
  state.isDriven = true;
  await Promise.all([text('a'), text('b'), text('c'), enter, text('d')].map((work) => screen.send('android', work)));
  expect(state.log).toEqual(['taken over', text('a'), text('bc'), enter, text('d')]);
});

test('Enter does not follow text that was refused, and later input works', async () => {
  const { screen, state } = setUp();
  const sending = Promise.all([text('😀'), enter].map((work) => screen.send('android', work)));
  await expect(sending).rejects.toThrow('cannot be typed');
  await screen.send('android', text('a'));
  expect(state.log).toEqual([text('a')]);
});

test('a picture comes with a redraw, and only when it differs', async () => {
  const { screen, state } = setUp();
  expect(await screen.next('virtual', true)).toBeDefined();
  state.redraw();
  expect(await screen.next('virtual', false)).toBeUndefined();
  const next = screen.next('virtual', false);
  await vi.advanceTimersByTimeAsync(1);
  state.shade = 9;
  state.redraw();
  expect((await next)?.pixels[0]).toBe(9);
});

test('the background desktop closes once it has been neither driven nor looked at for a while', async () => {
  const { screen, state } = setUp();
  state.isDriven = true;
  screen.noteUse('virtual');
  await vi.advanceTimersByTimeAsync(3 * IDLE_MS);
  state.isDriven = false;
  await vi.advanceTimersByTimeAsync(IDLE_MS - 1);
  await screen.next('virtual', true);
  await vi.advanceTimersByTimeAsync(IDLE_MS - 1);
  expect(state.log).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect([state.log, screen.isBackgroundOpen]).toEqual([['closed virtual'], false]);
});
