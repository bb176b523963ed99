import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { TreeReader } from '../../../src-main/devices/trees/native/tree-reader';
import type { WindowContext } from '../../../src-main/devices/trees/native/walk';
import { automationSource } from '../../../src-main/devices/trees/native/automation/source';
import type { TreeNode } from '../../../src-main/ports/device';
import { type Box, type Control, elementOf, titleBar, uia } from '../../support/windows/elements';
import { windowAt } from '../screen/scene';

const FRAME: Box = [0, 0, 800, 600];
const WHOLE = { kind: 'whole' };
const main = windowAt('1', FRAME, { title: 'Main', pid: 7 });
const flat = (node?: TreeNode): TreeNode[] => (node ? [node, ...node.children.flatMap(flat)] : []);

function readerOf(inside: Control['inside'], zoom = 1) {
  const top = () => ({ element: elementOf(uia('Window', 'Main', { bounds: FRAME, inside })), zoom });
  const start = () => new TreeReader(automationSource(async ({ id }) => (id === main.id ? top() : undefined)));
  const reader = start();
  const context: WindowContext = { window: main, popups: [], others: [] };
  const read = async (more: Partial<WindowContext> = {}, extent: 'showing' | 'all' = 'showing', goesOn = false) =>
    (await reader.read({ ...context, ...more }, extent, goesOn)).tree;
  const nodes = async (...args: Parameters<typeof read>) => flat((await read(...args)).root).slice(1);
  const lines = async () => (await nodes()).map(({ role, name, value, states }) => [role, name, value, states.join()]);
  return { reader, context, start, read, nodes, lines };
}

describe('roles and states', () => {
  test('of a form', async () => {
    const { nodes, lines } = readerOf([
      uia('Button', 'Save', { isEnabled: false, description: 'Ctrl+S', inside: [uia('Text', 'Save')] }),
      uia('CheckBox', 'Wrap', { canToggle: true, toggleState: 1 }),
      uia('Edit', 'Name', { value: '', hasFocus: true }),
      uia('Edit', 'Id', { value: '12', isReadOnly: true }),
      uia('Slider', 'Volume', { rangeValue: 40 }),
      uia('Hyperlink', 'Help', { value: 'https://example.com', inside: [uia('Text', 'Help')] }),
      uia('Tree', 'Folders', { inside: [uia('TreeItem', 'Music', { expandState: 0 })] }),
      uia('List', 'Fonts', { isFocusable: true, inside: [uia('ListItem', 'Arial', { isSelected: true })] }),
      uia('Text', '\u200e7/\u200e27/\u200e2026'),
    ]);
    expect(await lines()).toEqual([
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
      ['text', '7/27/2026', undefined, ''],
    ]);
    expect((await nodes())[0]).toMatchObject({ hint: 'Ctrl+S', bounds: { x: 100, y: 50, width: 200, height: 24 } });
  });

  test('of all that is on or off', async () => {
    const toggle = (type: string, name: string, toggleState?: number, more: Control = {}) =>
      uia(type, name, { canToggle: true, toggleState, ...more });
    const { lines } = readerOf([
      toggle('Button', 'Bold', 1),
      toggle('Button', 'Italic', 0),
      toggle('Button', 'Wi-Fi', 1, { className: 'ToggleSwitch' }),
      toggle('Button', 'Dark', 0, { ariaRole: 'switch' }),
      toggle('MenuItem', 'Ruler', 1),
      uia('MenuItem', 'Status Bar', { legacyState: 0x10 }),
      toggle('CheckBox', 'All', 2),
      toggle('Button', 'Silent'),
      uia('RadioButton', 'Details', { isSelected: true }),
    ]);
    expect((await lines()).map(([role, name, , states]) => `${role} ${name} ${states}`)).toEqual([
      'button Bold pressed',
      'button Italic ',
      'switch Wi-Fi checked',
      'switch Dark ',
      'menuitemcheckbox Ruler checked',
      'menuitemcheckbox Status Bar checked',
      'checkbox All mixed',
      'button Silent unreadable',
      'radio Details checked',
    ]);
  });

  test("of an editor's document, a page, and a field that is high only because the monitor is sharp", async () => {
    const inside = [
      uia('Document', 'Text editor', { className: 'RichEditD2DPT', value: 'a\rb' }),
      uia('Document', 'News', { value: 'https://example.com' }),
      uia('Edit', 'Search', { value: '', bounds: [100, 50, 200, 64] }),
      uia('Edit', 'Classic', { value: '', style: 0x4 }),
      uia('Edit', 'Silent'),
    ];
    expect(await readerOf(inside, 2).lines()).toEqual([
      ['textbox', 'Text editor', 'a\nb', 'editable,multiline'],
      ['document', 'News', undefined, 'scrollable'],
      ['textbox', 'Search', '', 'editable'],
      ['textbox', 'Classic', '', 'editable,multiline'],
      ['textbox', 'Silent', undefined, 'editable,unreadable'],
    ]);
  });

  test('of passwords, whose text is never asked for', async () => {
    const content = () => expect.fail();
    const inside = [
      uia('Edit', 'Classic', { isPassword: true, passwordLength: 2 }),
      uia('Edit', 'Modern', { isPassword: true, content }),
      uia('Edit', 'Given away', { isPassword: true, value: 'hunter2' }),
    ];
    const { nodes, reader, context } = readerOf(inside);
    const all = await nodes();
    expect(all.map(({ states, value }) => [states.includes('password'), value])).toEqual(
      Array(3).fill([true, undefined]),
    );
    expect(await reader.text(context, all[0]!.key)).toEqual({ text: '••', coverage: WHOLE });
    expect((await reader.text(context, (await readerOf(inside).read()).root!.key)).text).not.toContain('hunter2');
  });

  test('of a terminal, whose value is the end of its text', async () => {
    const text = `${'old\r\n'.repeat(400)}C:\\> dir   \r\n\r\n`;
    const { nodes, reader, context } = readerOf([uia('Text', 'PowerShell', { className: 'TermControl', text })]);
    const [terminal] = await nodes();
    expect(terminal).toMatchObject({ role: 'terminal', value: expect.stringMatching(/old\nC:\\> dir$/) });
    expect((await reader.text(context, terminal!.key)).text).toHaveLength(1608);
  });
});

describe('what is listed', () => {
  test('leaves out what is scrolled away, unless all is asked for', async () => {
    const rows = [
      uia('Button', 'In'),
      uia('Button', 'Below', { bounds: [100, 300, 50, 20] }),
      uia('Button', 'Off', { isOffscreen: true }),
    ];
    const { nodes, read } = readerOf([
      uia('Pane', 'Jobs', { bounds: [100, 40, 300, 100], inside: [...rows, uia('ScrollBar', '')] }),
    ]);
    expect((await nodes()).map(({ name }) => name)).toEqual(['Jobs', 'In', '']);
    expect((await nodes({}, 'all')).map(({ name }) => name)).toEqual(['Jobs', 'In', 'Below', 'Off', '']);
    expect((await read()).coverage).toEqual({ kind: 'partial', gaps: [{ why: 'scrolled' }] });
    expect((await readerOf([uia('Button', 'In')]).read()).coverage).toEqual(WHOLE);
  });

  const bar = uia('ScrollBar', '', { bounds: [380, 40, 17, 100] });
  const [seen, unseen] = [uia('ListItem', 'Ada'), uia('ListItem', 'Zoe', { isOffscreen: true })];
  test.each([
    ['scrolls, and has no row out of view', { inside: [seen, bar] }, true],
    ['makes its rows as they are needed', { inside: [seen, unseen], scrollsDown: true, isItemContainer: true }, true],
    ['counts more rows than it has', { inside: [seen, unseen], scrollsDown: true, rowCount: 9 }, true],
    ['has the rows that are out of view', { inside: [seen, unseen, bar], scrollsDown: true }, false],
    ['has a scroll bar that it does not need', { inside: [seen, { ...bar, isEnabled: false }] }, false],
    ['says that all of it shows', { inside: [seen, bar], scrollsDown: false, isItemContainer: true }, false],
  ])('tells whether rows are missing from a list that %s', async (_what, list, isPartial) => {
    const tree = await readerOf([uia('List', 'People', { bounds: [100, 40, 300, 100], ...list })]).read({}, 'all');
    const { key, states } = tree.root!.children[0]!;
    expect([states.includes('partial'), tree.omissions.length, tree.coverage]).toEqual(
      isPartial ? [true, 1, { kind: 'partial', gaps: [{ why: 'virtualised', key }] }] : [false, 0, WHOLE],
    );
  });

  test('puts an open list in its popup, and leaves a popup without a tree to the pixels', async () => {
    const bounds: Box = [100, 580, 200, 90];
    const list = uia('List', '', { bounds, inside: [uia('ListItem', 'Red', { bounds: [100, 640, 200, 20] })] });
    const { nodes } = readerOf([uia('ComboBox', 'Colour', { value: 'Blue', expandState: 1, inside: [list] })]);
    const popups = [windowAt('2', bounds, { kind: 'popup' }), windowAt('3', [900, 0, 90, 90], { kind: 'popup' })];
    expect(await nodes({ popups })).toMatchObject([
      { role: 'combobox', value: 'Blue' },
      { role: 'listbox', popup: '2' },
      { role: 'option', name: 'Red' },
      { role: 'canvas', popup: '3' },
    ]);
  });

  test("leaves out a dialog that hangs in its owner's tree, as it is a window of its own", async () => {
    const bounds: Box = [200, 100, 300, 200];
    const { nodes } = readerOf([
      uia('Window', 'Font', { bounds, inside: [uia('Button', 'OK')] }),
      uia('Button', 'Mine'),
    ]);
    expect(await nodes({ others: [windowAt('2', bounds).frame] })).toMatchObject([{ name: 'Mine' }]);
  });

  test('gives a table as lines and tabs', async () => {
    const cell = (value: string) => uia('DataItem', value, { value });
    const header = uia('Header', '', { inside: [uia('HeaderItem', 'Name'), uia('HeaderItem', 'Age')] });
    const row = uia('DataItem', '', { isOffscreen: true, inside: [cell('Ada'), cell('36')] });
    const { nodes, reader, context } = readerOf([uia('DataGrid', 'People', { inside: [header, row] })]);
    expect(await reader.text(context, (await nodes())[0]!.key)).toEqual({
      text: 'Name\tAge\nAda\t36',
      coverage: WHOLE,
    });
  });
});

describe('what draws itself', () => {
  const pane = (bounds: Box, ...inside: Control[]) => uia('Pane', '', { bounds, inside });

  test('is read from its pixels, below the title bar that every window has', async () => {
    const views = pane(FRAME, { ...pane(FRAME, pane(FRAME), pane(FRAME)), name: 'Main' });
    const tree = await readerOf([titleBar(FRAME), views]).read();
    expect(tree).toMatchObject({ absent: 'off', coverage: { gaps: [{ why: 'no-tree' }] } });
    expect(tree.root!.children).toMatchObject([
      { children: [{ name: 'Close' }] },
      { role: 'canvas', bounds: { x: 0, y: 30, width: 800, height: 570 } },
    ]);
    expect(await readerOf([views]).read()).not.toHaveProperty('root');
  });

  test('is a canvas among other controls, unless it only lies over those', async () => {
    const [drawing, form]: Box[] = [
      [0, 100, 400, 500],
      [400, 100, 400, 500],
    ];
    const field = uia('Edit', 'Name', { value: '', bounds: [410, 110, 100, 20] });
    const { read } = readerOf([pane(drawing!), pane(drawing!), pane(form!, field), pane(form!), pane([0, 0, 800, 40])]);
    const tree = await read();
    expect(tree.absent).toBeUndefined();
    expect(tree.root!.children.map(({ role }) => role)).toEqual(['canvas', 'group', 'group', 'group', 'group']);
  });
});

test('a key stays with its control when rows before it go, and in a new process', async () => {
  const row = (name: string) => uia('ListItem', name, { inside: [uia('Button', 'Delete', { description: name })] });
  let rows = ['Ada', 'Alan'];
  const { nodes, reader, start, context } = readerOf(() => rows.map(row));
  const [, ada, , alan] = await nodes();
  rows = ['Alan'];
  expect(await start().refresh(context, alan!.key)).toMatchObject({ hint: 'Alan' });
  expect(await nodes()).toContainEqual(alan);
  expect(await reader.refresh(context, ada!.key)).toBeUndefined();
  await expect(reader.text(context, ada!.key)).rejects.toMatchObject({ problem: { code: 'element-gone' } });
});

describe('the walk is bounded', () => {
  const silent = () => new Promise<Control[]>(() => {});
  const lacking = (why: string) => ({
    omissions: [expect.stringMatching(/too large or too slow/)],
    coverage: { gaps: [{ why }] },
  });
  async function inTime<T>(work: () => Promise<T>) {
    if (!vi.isFakeTimers()) onTestFinished(() => void vi.useRealTimers());
    if (!vi.isFakeTimers()) vi.useFakeTimers();
    const result = work();
    await vi.advanceTimersByTimeAsync(1700);
    return result;
  }

  test('in time, keeping what did answer', async () => {
    expect(await inTime(readerOf(silent).read)).toMatchObject({ absent: 'frozen' });
    const tree = await inTime(readerOf([uia('Pane', 'Stuck', { inside: silent }), uia('Button', 'Fine')]).read);
    expect(flat(tree.root).map(({ name }) => name)).toEqual(['Main', 'Stuck', 'Fine']);
    expect(tree).toMatchObject(lacking('out-of-time'));
  });

  test('and a second reading goes on where the first ran out of time, while a new one begins anew', async () => {
    const slow = (depth: number) => async (): Promise<Control[]> => {
      await new Promise((resolve) => setTimeout(resolve, 500));
      return [depth === 0 ? uia('Button', 'Deepest') : uia('Pane', '', { inside: slow(depth - 1) })];
    };
    const { read } = readerOf(slow(4));
    expect(await inTime(read)).toMatchObject(lacking('out-of-time'));
    expect(await inTime(read)).toMatchObject(lacking('out-of-time'));
    const tree = await inTime(() => read({}, 'showing', true));
    expect([flat(tree.root).at(-1)?.name, tree.coverage]).toEqual(['Deepest', WHOLE]);
  });

  test('and a part that refuses to answer is not taken for empty', async () => {
    const refusing = uia('Pane', 'Busy', { inside: () => Promise.reject(new Error('The call was rejected.')) });
    expect(await readerOf([refusing, uia('Button', 'Fine')]).read()).toMatchObject(lacking('out-of-time'));
  });

  test('in size and depth, when a tree has no end', async () => {
    const endless = (width: number) => (): Control[] =>
      Array.from({ length: width }, () => uia('Pane', '', { inside: endless(width) }));
    for (const width of [1, 30]) {
      const tree = await inTime(readerOf(endless(width)).read);
      expect(flat(tree.root).length).toBeLessThanOrEqual(5000);
      expect(tree).toMatchObject(lacking('too-large'));
    }
  });
});
