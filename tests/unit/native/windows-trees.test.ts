import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { TreeReader } from '../../../src-main/devices/native/tree-reader';
import type { Stage } from '../../../src-main/devices/native/walk';
import { elementOf, partOf } from '../../../src-main/devices/native/xa11y';
import { automationDialect } from '../../../src-main/devices/windows/automation';
import type { Field } from '../../../src-main/devices/windows/controls';
import type { TreeNode } from '../../../src-main/ports/device';
import { type Box, type Control, libraryOf } from '../../support/xa11y-element';
import { windowAt } from '../grounding/scene';

/** The role that xa11y's Windows provider gives each control type. */
const TYPES = {
  Button: [50000, 'button'],
  CheckBox: [50002, 'check_box'],
  ComboBox: [50003, 'combo_box'],
  Edit: [50004, 'text_field'],
  Hyperlink: [50005, 'link'],
  ListItem: [50007, 'list_item'],
  List: [50008, 'list'],
  Menu: [50009, 'menu'],
  MenuItem: [50011, 'menu_item'],
  ScrollBar: [50014, 'scroll_bar'],
  Slider: [50015, 'slider'],
  Text: [50020, 'static_text'],
  Tree: [50023, 'list'],
  TreeItem: [50024, 'tree_item'],
  DataGrid: [50028, 'table'],
  DataItem: [50029, 'table_row'],
  Document: [50030, 'web_area'],
  Window: [50032, 'window'],
  Pane: [50033, 'group'],
  Header: [50034, 'group'],
  HeaderItem: [50035, 'table_cell'],
} as const;

function uia(
  type: keyof typeof TYPES,
  name: string | null,
  more: Partial<Control> & { className?: string } = {},
): Control {
  const [id, role] = TYPES[type];
  return { role, name, box: [-900, 50, 200, 24], raw: { control_type_id: id, class_name: more.className }, ...more };
}

/** On a monitor to the left of the first. */
const FRAME: Box = [-1000, 0, 800, 600];
const main = windowAt('1', FRAME, { title: 'Main', pid: 7 });
const flat = (node?: TreeNode): TreeNode[] => (node ? [node, ...node.children.flatMap(flat)] : []);

function readerOf(inside: Control['inside'], { fields = [] as Field[], zoom = 1, before = [] as Control[] } = {}) {
  // UI Automation counts the invisible border.
  const library = libraryOf(() => [...before, uia('Window', 'Main', { box: [-1007, 0, 814, 607], inside })]);
  const start = () =>
    new TreeReader({
      async rootOf(window) {
        const element = await elementOf(library, window, 1);
        return element && partOf(element, automationDialect(fields, zoom));
      },
    });
  const reader = start();
  const stage: Stage = { window: main, popups: [], others: [] };
  const read = async (more: Partial<Stage> = {}, extent: 'showing' | 'all' = 'showing') =>
    (await reader.read({ ...stage, ...more }, extent)).tree;
  const nodes = async (...args: Parameters<typeof read>) => flat((await read(...args)).root).slice(1);
  return { reader, stage, start, read, nodes };
}

describe('roles and states', () => {
  test('of a form', async () => {
    const { nodes } = readerOf([
      uia('Button', 'Save', { enabled: false, description: 'Ctrl+S', inside: [uia('Text', 'Save')] }),
      uia('CheckBox', 'Wrap', { checked: 'on' }),
      uia('Edit', 'Name', { editable: true, focused: true }),
      uia('Edit', 'Id', { value: '12' }),
      uia('Slider', 'Volume', { value: '40', numericValue: 40 }),
      uia('Hyperlink', 'Help', { value: 'https://example.com', inside: [uia('Text', 'Help')] }),
      uia('Tree', 'Folders', { inside: [uia('TreeItem', 'Music', { expanded: false })] }),
      uia('List', 'Fonts', {
        focusable: true,
        inside: [uia('ListItem', 'Arial', { selected: true, actions: ['select'] })],
      }),
    ]);
    const all = await nodes();
    expect(all.map(({ role, name, value, states }) => [role, name, value, states.join()])).toEqual([
      ['button', 'Save', undefined, 'disabled'],
      ['checkbox', 'Wrap', undefined, 'checked'],
      ['textbox', 'Name', '', 'focused,editable'],
      ['textbox', 'Id', '12', 'readonly'],
      ['slider', 'Volume', '40', ''],
      ['link', 'Help', undefined, ''],
      ['tree', 'Folders', undefined, ''],
      ['treeitem', 'Music', undefined, 'collapsed'],
      ['listbox', 'Fonts', undefined, 'focusable'],
      ['option', 'Arial', undefined, 'selected'],
    ]);
    expect(all[0]).toMatchObject({ hint: 'Ctrl+S', bounds: { x: -900, y: 50, width: 200, height: 24 } });
  });

  test("of an editor's document, a page, and a field that is high only because the monitor is sharp", async () => {
    const inside = [
      uia('Document', 'Text editor', { className: 'RichEditD2DPT', value: 'a\rb' }),
      uia('Document', 'News', { value: 'https://example.com' }),
      uia('Edit', 'Search', { editable: true, box: [-900, 50, 200, 64] }),
    ];
    expect(await readerOf(inside, { zoom: 2 }).nodes()).toMatchObject([
      { role: 'textbox', value: 'a\nb', states: ['editable', 'multiline'] },
      { role: 'document', states: ['scrollable'] },
      { role: 'textbox', states: ['editable'] },
    ]);
  });

  test('of passwords, which the library does not mark', async () => {
    const bounds = { x: -500, y: 9, width: 90, height: 20 };
    const fields: Field[] = [{ bounds, states: ['editable', 'password'], bullets: () => '••' }];
    const inside = [
      uia('Edit', 'Classic', { box: [-500, 9, 90, 20] }),
      uia('Edit', 'Modern', { className: 'PasswordBox', editable: true }),
      uia('Edit', 'In a page', { value: '•••', editable: true }),
      uia('Edit', 'Kennwort', { editable: true }),
      uia('Edit', 'Shipping', { editable: true }),
    ];
    const { nodes, reader, stage } = readerOf(inside, { fields });
    const all = await nodes();
    expect(all.map(({ states, value }) => [states.includes('password'), value])).toEqual([
      ...Array.from({ length: 4 }, () => [true, undefined]),
      [false, ''],
    ]);
    expect(await reader.text(stage, all[0]!.key)).toEqual({ text: '••', coverage: { kind: 'whole' } });
  });
});

describe('what is listed', () => {
  test('leaves out what is scrolled away, unless all is asked for', async () => {
    const rows = [
      uia('Button', 'In'),
      uia('Button', 'Below', { box: [-900, 300, 50, 20] }),
      uia('Button', 'Off', { visible: false }),
    ];
    const { nodes, read } = readerOf([
      uia('Pane', 'Jobs', { box: [-900, 40, 300, 100], inside: [...rows, uia('ScrollBar', '')] }),
    ]);
    expect((await nodes()).map(({ name }) => name)).toEqual(['Jobs', 'In', '']);
    expect((await nodes({}, 'all')).map(({ name }) => name)).toEqual(['Jobs', 'In', 'Below', 'Off', '']);
    expect((await read()).coverage).toEqual({ kind: 'partial', gaps: [{ why: 'scrolled' }] });
    expect((await readerOf([uia('Button', 'In')]).read()).coverage).toEqual({ kind: 'whole' });
  });

  test('puts an open list in its popup, and leaves a popup without a tree to the pixels', async () => {
    const box: Box = [-900, 580, 200, 90];
    const list = uia('List', null, { box, inside: [uia('ListItem', 'Red', { box: [-900, 640, 200, 20] })] });
    const { nodes } = readerOf([uia('ComboBox', 'Colour', { value: 'Blue', expanded: true, inside: [list] })]);
    const popups = [
      windowAt('2', box, { kind: 'popup', pid: 7 }),
      windowAt('3', [0, 0, 90, 90], { kind: 'popup', pid: 7 }),
    ];
    expect(await nodes({ popups })).toMatchObject([
      { role: 'combobox', value: 'Blue' },
      { role: 'listbox', popup: '2' },
      { role: 'option', name: 'Red' },
      { role: 'canvas', popup: '3' },
    ]);
  });

  test("reads a dialog that hangs in its owner's tree as a window of its own", async () => {
    const box: Box = [-800, 100, 300, 200];
    const ok = uia('Button', 'OK', { box: [-700, 200, 50, 20] });
    const { nodes } = readerOf([uia('Window', 'Font', { box, inside: [ok] }), uia('Button', 'Mine')]);
    const dialog = windowAt('2', box, { kind: 'dialog', title: 'Font', pid: 7 });
    expect((await nodes({ others: [dialog.frame] })).map(({ name }) => name)).toEqual(['Mine']);
    expect((await nodes({ window: dialog })).map(({ name }) => name)).toEqual(['OK']);
  });

  test('tells two maximised windows apart by their titles', async () => {
    const before = [uia('Window', 'Twin', { box: FRAME, inside: [uia('Button', 'Theirs')] })];
    expect(await readerOf([uia('Button', 'Mine')], { before }).nodes()).toMatchObject([{ name: 'Mine' }]);
  });

  test('gives a table as lines and tabs, and a cell by its place', async () => {
    const cell = (value: string) => uia('DataItem', value, { role: 'table_cell', value });
    const header = uia('Header', null, { inside: [uia('HeaderItem', 'Name'), uia('HeaderItem', 'Age')] });
    const row = uia('DataItem', null, { visible: false, inside: [cell('Ada'), cell('36')] });
    const { nodes, reader, stage } = readerOf([uia('DataGrid', 'People', { inside: [header, row] })]);
    const { key } = (await nodes())[0]!;
    expect(await reader.text(stage, key)).toEqual({ text: 'Name\tAge\nAda\t36', coverage: { kind: 'whole' } });
    expect(await reader.cell(stage, key, 1, 1)).toMatchObject({ name: '36' });
  });
});

test('a key stays with its control when rows before it go, and in a new process', async () => {
  const row = (name: string) => uia('ListItem', name, { inside: [uia('Button', 'Delete', { description: name })] });
  let rows = ['Ada', 'Alan'];
  const { nodes, reader, start, stage } = readerOf(() => rows.map(row));
  const [, ada, , alan] = await nodes();
  rows = ['Alan'];
  expect(await start().refresh(stage, alan!.key)).toMatchObject({ hint: 'Alan' });
  expect(await nodes()).toContainEqual(alan);
  expect(await reader.refresh(stage, ada!.key)).toBeUndefined();
  await expect(reader.text(stage, ada!.key)).rejects.toMatchObject({ problem: { code: 'element-gone' } });
});

describe('the walk is bounded', () => {
  const silent = () => new Promise<Control[]>(() => {});
  async function inTime<T>(work: Promise<T>) {
    await vi.advanceTimersByTimeAsync(2000);
    return work;
  }

  test('in time, keeping what did answer', async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    expect(await inTime(readerOf(silent).read())).toMatchObject({ absent: 'frozen' });
    const tree = await inTime(readerOf([uia('Pane', 'Stuck', { inside: silent }), uia('Button', 'Fine')]).read());
    expect(flat(tree.root).map(({ name }) => name)).toEqual(['Main', 'Stuck', 'Fine']);
    expect(tree.omissions).toHaveLength(1);
  });

  test('in size and depth, when a tree has no end', async () => {
    const endless = (width: number) => (): Control[] =>
      Array.from({ length: width }, () => uia('Pane', null, { inside: endless(width) }));
    for (const width of [1, 30]) {
      const tree = await readerOf(endless(width)).read();
      expect(flat(tree.root).length).toBeLessThanOrEqual(5000);
      expect(tree.omissions).toHaveLength(1);
    }
  });
});
