import { expect, test } from 'vitest';
import { formatChord, parseChord } from '../../src-shared/keys';

test.each([
  ['Return', 'enter'],
  ['Enter', 'enter'],
  ['ctrl+shift+T', 'ctrl+shift+t'],
  ['Shift + Control + t', 'ctrl+shift+t'],
  ['super', 'super'],
  ['Page_Down', 'pagedown'],
  ['BackSpace', 'backspace'],
  ['ctrl++', 'ctrl++'],
  ['ctrl+plus', 'ctrl++'],
  ['+', '+'],
  ['A', 'shift+a'],
  [' ', 'space'],
  ['ArrowLeft', 'left'],
])('%j is %j', (written, meant) => {
  expect(formatChord(parseChord(written))).toBe(meant);
});

test.each(['', 'hello', 'a+b', 'ctrl+', 'ctrl+nothing', 'constructor'])('%j is refused', (written) => {
  expect(() => parseChord(written)).toThrow('is not a key or a chord');
});
