import { expect, onTestFinished, test } from 'vitest';
import type { Gesture } from '../../../src-main/ports/device';
import { parseChord } from '../../../src-shared/keys';
import { driverOn } from '../../support/macos/driver';
import { Mac } from '../../support/macos/mac';

const type = (text: string, more = {}): Gesture => ({ kind: 'type', text, into: 'field', ...more });

async function connect() {
  const mac = new Mac();
  const [thief, letter] = [mac.open('Chat'), mac.open('Letter')];
  const device = await driverOn(mac).connect();
  onTestFinished(() => device.close());
  return { mac, thief, letter, perform: (one: Gesture) => device.input.perform(one, new AbortController().signal) };
}

test('a window of the same application that takes the keyboard gets none of the text', async () => {
  const { mac, thief, letter, perform } = await connect();
  mac.onKey = () => letter.text.length === 3 && mac.raise(thief);
  await expect(perform(type('Harbour Road'))).rejects.toThrow('only 3 of 12 characters were typed');
  expect([letter.text, thief.text]).toEqual(['Har', '']);
});

test('no key, text or paste goes to a window that it is not meant for', async () => {
  const { mac, thief, perform } = await connect();
  const window = String(thief.id);
  const erase: Gesture = { kind: 'press', chord: parseChord('backspace'), window };
  for (const gesture of [erase, type('short', { window }), type('two\nlines', { window })])
    await expect(perform(gesture)).rejects.toMatchObject({ problem: { code: 'focus-lost' } });
  expect(mac.posted).toEqual([]);
});

test('text gets past an input method as written', async () => {
  const { mac, letter, perform } = await connect();
  mac.hasInputMethod = true;
  await perform(type('san diego'));
  expect(letter.text).toBe('san diego');
});
