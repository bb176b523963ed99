import { expect, test } from 'vitest';
import { keepsValue } from '../../../src-main/script/input/formatting';
import { firstDifference, hasArrived } from '../../../src-main/script/input/read-back';
import { dateOf, keysForParts } from '../../../src-main/screen/date-parts';

test.each([
  ['b', 'a', 'ab', true],
  ['b', 'ac', 'abc', true],
  ['new', 'an old one', 'an new one', true],
  ['a b', '', 'a\u00a0b\n', true],
  ['b', 'ab', 'ab', false],
  ['abc', '', 'ab', false],
  ['abc', '', 'ABC', false],
  ['abc', '', 'abcd', false],
])('typing %j into %j and finding %j is right: %s', (typed, before, after, isRight) => {
  expect(hasArrived(typed, before, after)).toBe(isRight);
});

test.each([
  ['12.50', '12.5', true],
  ['1200', '$1,200.00', true],
  ['007', '7', false],
  ['0', '', false],
])('%j shown as %j is the same number: %s', (typed, shown, isSame) => {
  expect(keepsValue(typed, shown)).toBe(isSame);
});

test('a fault late in a long text is shown with its neighbourhood', () => {
  const start = 'x'.repeat(500);
  expect(firstDifference(`${start}a`, `${start}b`)).toEqual([`…${'x'.repeat(30)}a`, `…${'x'.repeat(30)}b`]);
});

test.each([
  ['2027-03-04', ['Month', 'Day', 'Year'], ['03', '04', '2027']],
  ['2027-03-04', ['Tag', 'Monat', 'Jahr'], ['04', '03', '2027']],
  ['3/4/2027', ['Month', 'Day', 'Year'], ['03', '04', '2027']],
  ['00:05', ['Hours', 'Minutes', 'AM/PM'], ['12', '05', 'A']],
  ['14:05', ['Hours', 'Minutes'], ['14', '05']],
  ['14:05', ['Month', 'Day', 'Year'], undefined],
  ['March 4', ['Month', 'Day', 'Year'], undefined],
])('%j goes into the parts %j as %j', (text, parts, keys) => {
  expect(keysForParts(text, parts)).toEqual(keys);
});

test('a date reads in ISO form, and as empty until it is whole', () => {
  const parts = ['Month', 'Day', 'Year', 'Hours', 'Minutes', 'AM/PM'];
  expect(dateOf(parts, ['03', '04', '2027', '12', '05', 'AM'])).toBe('2027-03-04T00:05');
  expect(dateOf(parts, ['03', 'dd', '2027', '12', '05', 'AM'])).toBe('');
});
