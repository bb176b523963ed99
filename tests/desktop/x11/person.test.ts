import { expect, onTestFinished, test } from 'vitest';
import type { PersonInput } from '../../../src-main/ports/device';
import { click, failure, press, type, useDevice } from '../../support/x11';

const bench = useDevice();
const STOP = 'ctrl+shift+backspace';
const chord = (name: string) => ({ kind: 'chord', chord: name });

/** Ends with a chord of the person's, so that whatever was going to be reported has been. */
async function allOf(heard: PersonInput[]): Promise<PersonInput[]> {
  await bench.xdotool('key F9');
  await expect.poll(() => heard.at(-1)).toEqual(chord('f9'));
  return heard.slice(0, -1);
}

test('hears chords and function keys, and nothing of what is typed', async () => {
  await bench.openPad();
  const heard = bench.listen();
  await bench.xdotool('type Secret1!');
  await bench.xdotool('key Return shift+Tab ctrl+shift+space super+k alt+Return F5 ctrl');
  expect(await allOf(heard)).toEqual(['ctrl+shift+space', 'super+k', 'alt+enter', 'f5'].map(chord));
});

test.each([
  ['ru', 0],
  ['us,ru', 1],
  ['ru,us', 0],
])('names chords in Latin under %s', async (layout, group) => {
  await bench.setLayout(layout, { group });
  onTestFinished(() => bench.setLayout('us'));
  const heard = bench.listen();
  await bench.xdotool('keydown 37 key 39 keyup 37');
  expect(await allOf(heard)).toEqual([chord('ctrl+s')]);
});

test('hears the stop chord while a menu has grabbed the keyboard', async () => {
  await bench.openPad({ menu: true });
  await bench.perform(click({ x: 200, y: 200 }, { button: 'right' }));
  await bench.window(({ kind }) => kind === 'popup');
  const heard = bench.listen();
  await bench.xdotool('key ctrl+shift+BackSpace');
  expect(await allOf(heard)).toEqual([chord(STOP)]);
});

test('a held hotkey counts once, and queued input waits until it is let go', async () => {
  const pad = await bench.openPad();
  const heard = bench.listen();
  await bench.xdotool('keydown ctrl+shift+Return');
  const typed = bench.perform(type('5'));
  await expect.poll(() => pad.received('key').length).toBeGreaterThan(5);
  await bench.xdotool('keyup ctrl+shift+Return');
  await typed;
  await expect
    .poll(() => pad.received('key').filter(({ key }) => key !== 'Return'))
    .toMatchObject([{ key: '5', holding: [] }]);
  expect(await allOf(heard)).toEqual([chord('ctrl+shift+enter')]);
});

test('gives up when the person does not let go', async () => {
  await bench.xdotool('keydown shift');
  await expect(bench.perform(press('5'))).rejects.toMatchObject(failure('script', 'key-held'));
  await bench.xdotool('keyup shift');
});

test.each([
  ['mousemove 300 310', { x: 300, y: 310 }],
  ['mousemove_relative 5 7', { x: 255, y: 257 }],
  ['click 1', { x: 250, y: 250 }],
])('hears the pointer: %s', async (command, point) => {
  await bench.openPad();
  await bench.perform({ kind: 'move', point: { x: 250, y: 250 } });
  const heard = bench.listen();
  await bench.xdotool(command);
  await expect.poll(() => heard.at(-1)).toEqual({ kind: 'pointer', point });
});

test('never reports its own input, the stop chord included', async () => {
  const pad = await bench.openPad();
  const heard = bench.listen();
  for (let round = 0; round < 20; round++) {
    const point = { x: 110 + round * 15, y: 200 };
    await bench.perform(press(STOP));
    await bench.perform(click(point, { holding: ['ctrl'] }));
    await bench.perform({ kind: 'scroll', point, direction: 'down', amount: 3 });
    await bench.perform(type('Some Text!'));
  }
  await bench.perform(press('ctrl+f20'));
  await bench.perform({ kind: 'drag', from: { x: 120, y: 120 }, to: { x: 400, y: 300 }, holding: ['ctrl'] });
  expect(await allOf(heard)).toEqual([]);
  expect(pad.received('key').filter(({ key }) => key === 'BackSpace')).toHaveLength(20);
});

test.each([
  ['typing', type('Typing, With Shift! '.repeat(3))],
  ['a paste that is not taken', type('long '.repeat(1000))],
  ['a Shift-drag', { kind: 'drag', from: { x: 120, y: 120 }, to: { x: 400, y: 300 }, holding: ['shift'] }],
] satisfies [string, Parameters<typeof bench.perform>[0]][])(
  'is stopped by the person during %s',
  async (_, gesture) => {
    const pad = await bench.openPad();
    const heard = bench.listen();
    const stop = new AbortController();
    onTestFinished(bench.device.input.onPerson(() => stop.abort(new Error('stopped'))));
    const endless = async () => {
      for (;;) await bench.perform(gesture, stop.signal);
    };
    const stopped = expect(endless()).rejects.toThrow('stopped');
    await expect.poll(() => pad.received('key', 'down').length).toBeGreaterThan(0);
    await bench.xdotool('key ctrl+shift+BackSpace');
    await stopped;
    expect(await allOf(heard)).toEqual([chord(STOP)]);
  },
);
