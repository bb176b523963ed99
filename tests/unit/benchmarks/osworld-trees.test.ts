import { expect, test } from 'vitest';
import { descendants } from '../../../src-main/devices/trees/atspi/shape';
import { parseDump } from '../../../src-main/devices/osworld/dump';
import { WindowTree } from '../../../src-main/devices/osworld/window-tree';
import type { AppWindow } from '../../../src-main/ports/device';

const SHOWN = 'st:showing="true" st:visible="true" st:enabled="true"';
const node = (role: string, name: string, [x, y, width, height]: number[], inner = '', more = '') =>
  `<${role} name="${name}" ${SHOWN} cp:screencoord="(${x}, ${y})" cp:size="(${width}, ${height})" ${more}>${inner}</${role}>`;
const app = (name: string, inner: string) => `<application name="${name}">${inner}</application>`;
const WHOLE = [0, 0, 800, 600];

function read(xml: string, title: string, name: string, extent: 'showing' | 'all' = 'showing') {
  const bounds = { x: 0, y: 0, width: 800, height: 600 };
  const window: AppWindow = {
    id: '7',
    title,
    app: name,
    kind: 'normal',
    bounds,
    frame: bounds,
    state: 'focused',
    modal: false,
  };
  const tree = new WindowTree(parseDump(`<desktop-frame>${xml}</desktop-frame>`), window, [], extent);
  const nodes = tree.root ? descendants(tree.root) : [];
  return { tree, nodes, named: (wanted: string) => nodes.find((one) => one.name === wanted)! };
}

test('a window without a tree does not get that of another in the same place', () => {
  const xml = app('mousepad', node('frame', 'Notes', WHOLE, node('push-button', 'Save', [1, 1, 9, 9])));
  expect(read(xml, 'Notes', 'Mousepad').named('Save').role).toBe('button');
  expect(read(xml, 'Notes, renamed since', 'Mousepad').tree.root).toBeDefined();
  expect(read(xml, 'Picture', 'GIMP').tree.root).toBeUndefined();
});

test("a control keeps its key when others come before it, and is found again by today's indexes", () => {
  const button = (name: string) => node('push-button', name, [1, 1, 9, 9]);
  const [before, after] = [button('Save'), button('Delete') + button('Save')].map((inner) =>
    read(app('pad', node('frame', 'Pad', WHOLE, inner)), 'Pad', 'Pad'),
  );
  const { key } = before!.named('Save');
  expect(after!.named('Save').key).toBe(key);
  expect(after!.tree.origins.get(key)!.place).toMatchObject({ app: 'pad', path: [0, 1], name: 'Save' });
});

test('what is scrolled away is read only when asked for, a closed menu never, and a password has no value', () => {
  const away = (role: string, name: string) => `<${role} name="${name}" st:visible="true"/>`;
  const inner = [
    node('menu-bar', '', [0, 0, 800, 20], node('menu', 'File', [0, 0, 40, 20], away('menu-item', 'Quit'))),
    node('password-text', 'PIN', [0, 30, 90, 20], '1234'),
    node('entry', 'Name', [0, 60, 90, 20], 'A &amp; &lt;B&gt;'),
    away('link', 'Imprint'),
  ];
  const xml = app('pad', node('frame', 'Pad', WHOLE, inner.join('')));
  const all = read(xml, 'Pad', 'Pad', 'all');
  expect(all.nodes.flatMap(({ name }) => name || [])).toEqual(['File', 'PIN', 'Name', 'Imprint']);
  expect([all.named('PIN').value, all.named('Name').value]).toEqual([undefined, 'A & <B>']);
  expect(read(xml, 'Pad', 'Pad').named('Imprint')).toBeUndefined();
});

test("a sheet's cells lie below the menu bar that LibreOffice overlooks, and are found again by their address", () => {
  const sheet = node('table', 'Sheet', [0, 100, 800, 400], node('table-cell', 'B3', [80, 140, 80, 20], '42'));
  const pane =
    node('menu-bar', 'Flat', [0, 0, 800, 0]) + node('document-spreadsheet', 'Book', [0, 100, 800, 400], sheet);
  const box = node('text', 'Box', [0, 60, 80, 20], 'B3', 'attr:toolkit="gtk"');
  const frame = node('panel', '', [0, 25, 800, 575], node('root-pane', '', [0, 0, 800, 575], pane + box));
  const { tree, named } = read(app('soffice', node('frame', 'Book', WHOLE, frame)), 'Book', 'LibreOffice Calc');
  expect(named('B3')).toMatchObject({ role: 'cell', value: '42', bounds: { x: 80, y: 165 } });
  expect([named('Box').bounds.y, named('Flat')]).toEqual([60, undefined]);
  expect(tree.origins.get(named('B3').key)!.place).toMatchObject({ role: 'table', cell: [2, 1] });
});
