import { expect, test } from 'vitest';
import { isMarked, MarkIds } from '../../../src-main/screen/mark-ids';
import type { TreeNode } from '../../../src-main/ports/device';
import { controlsOf, node, windowAt } from './scene';

const presences = (controls: ReturnType<typeof controlsOf>) =>
  Object.fromEntries(controls.filter(({ role }) => role === 'button').map(({ name, presence }) => [name, presence]));

test.each<[string, TreeNode, string]>([
  ['before it', node('text', 'Street:', [10, 50, 80, 20]), 'Street:'],
  ['above it', node('text', 'Street', [100, 25, 80, 20]), 'Street'],
  ['far away', node('text', 'Street', [100, 200, 80, 20]), ''],
  ['that is a status', node('text', 'Printing in progress...', [100, 25, 80, 20]), ''],
])('an unnamed field and a text %s', (_, text, name) => {
  expect(controlsOf([text, node('textbox', '', [100, 50, 200, 20])]).at(-1)!.name).toBe(name);
});

test("a paragraph is named by its text, without its field's name", () => {
  const children = [node('text', 'Company'), node('textbox', 'Company')];
  expect(controlsOf([node('paragraph', '', undefined, { children })])[1]!.name).toBe('Company');
});

test('of 200 icons, those behind a dialog get no mark', () => {
  const icons = Array.from({ length: 200 }, (_, n) =>
    node('button', `${n}`, [(n % 50) * 16, Math.floor(n / 50) * 16, 16, 16]),
  );
  const marked = controlsOf(icons, [windowAt('dialog', [160, 0, 320, 300])]).filter(isMarked);
  expect(marked).toHaveLength(120);
  expect(marked.filter(({ bounds }) => bounds.x >= 160 && bounds.x < 480)).toEqual([]);
});

test('a pane clips what it holds, and a half-covered control keeps its other half', () => {
  const children = [node('button', 'Half', [0, 0, 100, 20]), node('button', 'Out', [0, 120, 100, 20])];
  const pane = node('group', '', [0, 0, 100, 100], { states: ['scrollable'], children });
  const controls = controlsOf(
    [pane],
    [windowAt('other', [50, 0, 200, 50]), windowAt('away', [0, 0, 800, 600], { state: 'hidden' })],
  );
  expect(presences(controls)).toEqual({ Half: 'visible', Out: 'scrolled' });
  expect(controls[2]!.visible).toEqual({ x: 0, y: 0, width: 50, height: 20 });
});

test("a page's dialog covers the page, and the browser's own covers both", () => {
  const asked = node('dialog', '', [0, 0, 400, 100], {
    children: [node('button', 'Yes'), node('button', 'No', [200, 0, 80, 20])],
  });
  const page = node('document', '', [0, 0, 800, 600], { children: [node('button', 'Under', [0, 50, 80, 20]), asked] });
  const bubble = node('dialog', '', [190, 0, 200, 100], { children: [node('button', 'Never', [200, 0, 80, 20])] });
  expect(presences(controlsOf([page, bubble]))).toEqual({
    Under: 'covered',
    Yes: 'visible',
    No: 'covered',
    Never: 'visible',
  });
});

test('an id follows its control, and is not handed on when a row is recycled', () => {
  const ids = new MarkIds();
  const idOfButton = (person: string, y: number) => {
    const children = [node('cell', person), node('button', 'Remove', [90, y, 80, 20], { key: 'reused' })];
    return ids.idOf(controlsOf([node('row', '', undefined, { children })]).at(-1)!);
  };
  expect([idOfButton('Ada', 0), idOfButton('Ada', 40), idOfButton('Alan', 0), idOfButton('Ada', 0)]).toEqual([
    1, 1, 2, 1,
  ]);
});
