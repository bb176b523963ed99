import { expect, test } from 'vitest';
import { placesOf, reversibleTexts } from '../../../src-main/script/checks/parts';

const isSound = (part: string, text: string, ...accepts: string[]): boolean => {
  const places = placesOf(part, text);
  expect(places).not.toEqual([]);
  return reversibleTexts([places], accepts).length === 0;
};

test.each([
  ['Saved Birch', 'Saved Birch as record 17', true],
  ['Saved Birch', 'saved  birch.', true],
  ['Saved', '✓ Saved', true],
  ['12.50', '€12.50', true],
  ['Saved Birch', 'Not saved Birch', false],
  ['Saved Birch', 'Nicht gespeichert: Saved Birch', false],
  ['Saved Birch', 'Saved Birchwood', false],
  ['Saved Birch', 'Saved Birch-Jones', false],
  ['Saved Zoe', 'Saved Zoë Zoe, Saved Zoe', false],
  ['Paid 12', 'Paid 12.50', false],
  ['12.50', '-12.50', false],
  ['Saved', '✗ Saved', false],
  ['保存', '未保存', false],
  ['保存', '保存失败', false],
])('%j in %j cannot be reversed: %s', (part, text, expected) => {
  expect(isSound(part, text)).toBe(expected);
});

test.each([
  ['saved', 'Record 1044 saved', 'Record 1043 saved', true],
  ['saved', 'At 3:05 PM INV-A18 was saved', 'At 11:59 AM INV-A9 was saved', true],
  ['saved', '4 of 4 saved', '3 of 3 saved', true],
  ['Birch & Co', 'Customer "Birch & Co" is record 9', 'Customer "Alder" is record 8', true],
  ['Birch saved', 'Customer Birch saved', 'Customer Alder saved', true],
  ['saved', '0 records saved', '1 records saved', false],
  ['saved', 'With 1 errors saved', 'With 0 errors saved', false],
  ['saved', '2 of 3 saved', '3 of 3 saved', false],
  ['saved', '2/3 saved', '3/3 saved', false],
  ['saved', 'Record 7 not saved', 'Record 6 saved', false],
  ['saved', 'Not saved', 'Not sent but saved', false],
  ['Birch', 'Customer Birch was refused', 'Customer Alder was added', false],
  ['Birch', 'Customer Birchwood added', 'Customer Alder added', false],
  ['保存', '第3条未保存', '第3条已保存', false],
])('%j in %j, where %j was verified: %s', (part, text, accepted, expected) => {
  expect(isSound(part, text, accepted)).toBe(expected);
});
