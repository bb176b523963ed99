import { expect, test } from 'vitest';
import { narrowed } from '../../../src-main/script/ranking';
import { match, nearness, type Pattern } from '../../../src-main/screen/query';
import { controlsOf, node } from './scene';

const controls = controlsOf([
  ...['Save', 'Save As…', 'Unsaved', 'Row 17', 'OK', 'ok', '保存(S)'].map((name) => node('button', name)),
  node('link', 'Help', undefined, { children: [node('text', 'Help')] }),
  node('cell', 'Ada'),
  node('combobox', 'Printer', undefined, { value: 'Print to File (PDF)' }),
  node('text', 'Sheetl', undefined, { key: 'pixels:1' }),
  node('text', 'Back ground', undefined, { key: 'pixels:2' }),
]);

test.each<[Pattern, string[], boolean]>([
  [{ name: 'save' }, ['button Save'], true],
  [{ name: 'Save as' }, ['button Save As…'], true],
  [{ name: 'Sav' }, ['button Save', 'button Save As…'], false],
  [{ name: 'saved' }, [], false],
  [{ name: 'Row 1' }, [], false],
  [{ name: 'ok' }, ['button ok'], true],
  [{ name: '保存' }, ['button 保存(S)'], true],
  [{ name: 'Help' }, ['link Help'], true],
  [{ role: 'link', name: 'Save' }, [], false],
  [{ role: 'option', name: 'Ada' }, ['cell Ada'], true],
  [{ name: 'Print to File' }, ['combobox Printer'], false],
  [{ role: 'tab', name: 'Sheet1' }, ['text Sheetl'], true],
  [{ name: 'Background' }, ['text Back ground'], true],
])('%j finds %j', (pattern, found, exact) => {
  const matches = match(controls, pattern);
  expect([matches.controls.map(({ role, name }) => `${role} ${name}`), matches.exact]).toEqual([found, exact]);
});

test('the purpose decides between controls of one name', () => {
  const [, ...rivals] = controlsOf([node('text', 'Size'), node('textbox', 'Size'), node('listbox', 'Size')]);
  const meant = (purpose: 'type' | 'choose') => narrowed({ controls: rivals }, purpose).map(({ role }) => role);
  expect([meant('type'), meant('choose')]).toEqual([['textbox'], ['listbox']]);
});

test("what is on the anchor's line is nearer than what is just above it", () => {
  const [, anchor, above, beside] = controlsOf([
    node('text', 'Ada', [0, 30, 80, 20]),
    node('button', 'Edit', [0, 5, 80, 20]),
    node('button', 'Edit', [200, 30, 80, 20]),
  ]);
  expect(nearness(beside!, anchor!)).toBeLessThan(nearness(above!, anchor!));
});
