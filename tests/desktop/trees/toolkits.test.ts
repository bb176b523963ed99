import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readSession } from '../../../src-main/devices/freedesktop/session';
import { connectTrees } from '../../../src-main/devices/trees/atspi';
import type { TreeNode } from '../../../src-main/ports/device';
import type { Role } from '../../../src-shared/elements';
import { type Fixture, openFixture, TOOLKITS } from '../../support/toolkits';
import { eventually, type Look, lookAt, nodesOf, signal, useDesktop } from '../../support/trees';

const stage = useDesktop();

const CONTROLS: [Role, string][] = [
  ['menuitem', 'File'],
  ['textbox', 'Name'],
  ['textbox', 'Password'],
  ['textbox', 'Notes'],
  ['checkbox', 'Subscribe'],
  ['combobox', 'Colour'],
  ['slider', 'Volume'],
  ['spinbutton', 'Copies'],
  ['button', 'Save'],
  ['text', 'Saved 0 times'],
  ['tab', 'Advanced'],
  ['tree', 'Foods'],
  ['treeitem', 'Fruit'],
  ['listbox', 'Rows'],
  ['option', 'Row 2'],
  ['table', 'People'],
  ['columnheader', 'Age'],
  ['cell', 'Alan'],
  ['button', 'Job 1'],
];

describe.each(TOOLKITS)('%s', (toolkit) => {
  const isBrowser = toolkit === 'chromium' || toolkit === 'firefox';
  let fixture: Fixture;
  let look: Look;
  beforeAll(async () => {
    fixture = await openFixture(stage.desktop, toolkit);
    look = lookAt(stage, fixture.title);
    await look.find('button', 'Job 1');
  });
  afterAll(() => fixture.stop());

  const receives = (control: string, value: unknown) => expect.poll(() => fixture.last(control)).toEqual(value);

  /** Later versions of GTK 4 expose only the rows that they draw, and the tree must then say so. */
  const hidesRows = async () =>
    toolkit === 'gtk4' && (await look.read()).omissions.some((each) => each.includes('"Rows"'));

  /** Makes a change, waits until a reader with no memory sees it, and gives the usual reader one try to agree. */
  async function expectNothingStale(change: () => Promise<unknown>, isDone: (nodes: TreeNode[]) => boolean) {
    const listed = (root?: TreeNode) =>
      nodesOf(nodesOf(root).find(({ role }) => role === 'document') ?? root)
        .filter(({ role }) => role !== 'scrollbar')
        .map((node) => ({ ...node, children: [] }));
    const afresh = async () => {
      const trees = await connectTrees(readSession(stage.desktop.env));
      return look
        .read('showing', trees)
        .then(({ root }) => listed(root))
        .finally(() => trees.close());
    };
    await look.read();
    await change();
    const [remembered, truth] = await eventually(async () => {
      const before = await afresh();
      expect(isDone(before)).toBe(true);
      const { root } = await look.read();
      expect(await afresh()).toEqual(before);
      return [listed(root), before];
    });
    expect(remembered).toEqual(truth);
  }
  const has = (wanted: Partial<TreeNode>) => (nodes: TreeNode[]) =>
    nodes.some((node) => Object.entries(wanted).every(([key, value]) => node[key as keyof TreeNode] === value));

  test('each control answers to the same role and name, once', async () => {
    const nodes = nodesOf((await look.read()).root);
    const countOf = ([role, name]: [Role, string]) => nodes.filter((n) => n.role === role && n.name === name).length;
    expect(CONTROLS.filter((control) => countOf(control) !== 1)).toEqual([]);
    expect(new Set(nodes.map(({ key }) => key)).size).toBe(nodes.length);
    expect((await look.find('button', 'Delete')).states).toContain('disabled');
    expect((await look.find('textbox', 'Notes')).states).toEqual(expect.arrayContaining(['editable', 'multiline']));
    expect((await look.find('tab', 'General')).states).toContain('selected');
    expect((await look.find('treeitem', 'Fruit')).states).toContain('collapsed');
  });

  test('what is scrolled away is listed only on request, and what is closed never', async () => {
    const names = async (extent: 'showing' | 'all') => nodesOf((await look.read(extent)).root).map(({ name }) => name);
    const wanted = ['Row 90', 'Job 30', 'As PDF', 'Green', 'Reset', 'Apple'];
    const showing = await names('showing');
    expect(wanted.filter((name) => showing.includes(name))).toEqual([]);
    await eventually(async () => {
      const all = await names('all');
      expect(wanted.filter((name) => all.includes(name))).toEqual(
        (await hidesRows()) ? ['Job 30'] : ['Row 90', 'Job 30'],
      );
    });
  });

  test('a field gives its exact text, and a password field only its length', async () => {
    const { trees } = stage.device;
    await look.click('textbox', 'Password');
    await look.xdotool('type', 'hunter2');
    await receives('Password', 'hunter2');
    await look.click('textbox', 'Notes');
    await look.xdotool('type', ' a  b', '\r', 'c ');
    await receives('Notes', ' a  b\nc ');
    const [notes, password] = [await look.find('textbox', 'Notes'), await look.find('textbox', 'Password')];
    await expect.poll(() => trees.passage(notes.key, signal)).toMatchObject({ text: ' a  b\nc ' });
    expect(password.states).toContain('password');
    expect(password.value).toBeUndefined();
    expect((await trees.passage(password.key, signal)).text).toBe('•••••••');
    const { root } = await look.read();
    expect(JSON.stringify(root) + (await trees.passage(root!.key, signal)).text).not.toContain('hunter2');
  });

  test('tables and lists read as lines, scrolled-out rows included', async () => {
    const textOf = async (role: Role, name: string) =>
      (await stage.device.trees.passage((await look.find(role, name)).key, signal)).text;
    expect(await textOf('table', 'People')).toBe('Person\tAge\nAda\t36\nAlan\t41');
    const rows = Array.from({ length: 100 }, (_, index) => `Row ${index + 1}`);
    const expected = (await hidesRows())
      ? /^Row 1\nRow 2\n.*scroll for the rest.]$/s
      : new RegExp(`^${rows.join('\n')}$`);
    await expect.poll(() => textOf('listbox', 'Rows')).toMatch(expected);
  });

  test('open menus are inside their entries, each in its own popup', async () => {
    await look.click('menuitem', 'File');
    await look.click('menuitem', 'Export');
    await look.find('menuitem', 'As text');
    const inside = nodesOf(await look.find('menuitem', 'File'));
    expect(inside.filter(({ role }) => role === 'menuitem').map(({ name }) => name)).toEqual([
      'File',
      'New',
      'Export',
      'As PDF',
      'As text',
    ]);
    const popups = (await look.popups()).map(({ id }) => id).reverse();
    expect([...new Set(inside.flatMap(({ popup }) => popup ?? []))]).toEqual(isBrowser ? [] : popups);
    await look.click('menuitem', 'As text');
    await receives('Menu', 'As text');
    await expect.poll(() => look.named('menuitem', 'New')).toEqual([]);
  });

  test('a combo box holds its options while open, and its value is the choice', async () => {
    expect((await look.find('combobox', 'Colour')).value).toBe('Red');
    await look.click('combobox', 'Colour');
    await eventually(async () => {
      const inside = nodesOf(await look.find('combobox', 'Colour'));
      expect(inside.filter(({ role }) => role === 'option').map(({ name }) => name)).toEqual(['Red', 'Green', 'Blue']);
      expect(inside.map(({ popup }) => popup)).toContain((await look.popups())[0]!.id);
    });
    // Qt ignores a click that follows the opening too closely.
    await eventually(async () => {
      if (fixture.last('Colour') === undefined && (await look.named('option', 'Blue'))[0])
        await look.click('option', 'Blue');
      expect(fixture.last('Colour')).toBe('Blue');
    });
    await expect.poll(() => look.find('combobox', 'Colour')).toMatchObject({ value: 'Blue', children: [] });
  });

  test('a slider can be set, and read again alone', async () => {
    const { key, bounds } = await look.find('slider', 'Volume');
    await expectNothingStale(() => stage.device.trees.setValue(key, 55), has({ name: 'Volume', value: '55' }));
    await receives('Volume', 55);
    expect(await stage.device.trees.refresh(key)).toMatchObject({ key, name: 'Volume', value: '55', bounds });
    expect(await stage.device.trees.setValue((await look.find('button', 'Save')).key, 1)).toBe(false);
  });

  test('a change of text or state is told of, and is never missed', async () => {
    let changes = 0;
    const stop = stage.device.trees.onChange(() => changes++);
    await expectNothingStale(() => look.click('button', 'Save'), has({ name: 'Saved 1 times' }));
    await expectNothingStale(() => look.click('button', 'Save'), has({ name: 'Saved 2 times' }));
    await expectNothingStale(
      () => look.click('checkbox', 'Subscribe'),
      (nodes) => nodes.some(({ name, states }) => name === 'Subscribe' && states.includes('checked')),
    );
    stop();
    expect(changes).toBeGreaterThan(0);
  });

  test('a page that was left is gone', async () => {
    await expectNothingStale(() => look.click('tab', 'Advanced'), has({ name: 'Reset' }));
    await expect.poll(() => look.named('text', 'General settings')).toEqual([]);
  });

  test('keys last and bounds follow when the layout shifts and the window moves', async () => {
    const before = await look.find('button', 'Save');
    const moved = (axis: 'x' | 'y') => (nodes: TreeNode[]) =>
      nodes.some(({ key, bounds }) => key === before.key && bounds[axis] !== before.bounds[axis]);
    await expectNothingStale(() => look.click('button', 'Banner'), moved('y'));
    const { id, frame } = await look.window();
    await expectNothingStale(() => look.xdotool('windowmove', '--sync', id, frame.x + 60, frame.y + 30), moved('x'));
    await look.click('textbox', 'Name');
    await look.xdotool('type', 'moved');
    await receives('Name', 'moved');
  });

  test('scrolling brings the right rows, at their true places', async () => {
    const { key } = await look.find('option', 'Row 2');
    const scroll = (role: Role, name: string) => async () => {
      await look.pointAt(role, name);
      await look.xdotool('click', '--repeat', 100, '--delay', 2, 5);
    };
    await expectNothingStale(scroll('option', 'Row 2'), has({ name: 'Row 100' }));
    await expectNothingStale(scroll('button', 'Job 2'), has({ name: 'Job 30' }));
    expect(nodesOf((await look.read()).root).map((node) => node.key)).not.toContain(key);
    await look.click('option', 'Row 98');
    await receives('Rows', 'Row 98');
    await look.click('button', 'Job 29');
    await receives('Job 29', true);
  });

  test.runIf(toolkit !== 'gtk4' && toolkit !== 'qt')('a row that is out of view can be revealed', async () => {
    for (const [role, name] of [
      ['option', 'Row 40'],
      ['button', 'Job 9'],
    ] as const) {
      expect(await stage.device.trees.reveal((await look.find(role, name, 'all')).key)).toBe(true);
      await look.click(role, name);
    }
    await receives('Rows', 'Row 40');
    await receives('Job 9', true);
  });

  test('a dialog has a tree of its own, and its controls go with it', async () => {
    await look.click('button', 'Ask');
    const dialog = isBrowser ? look : lookAt(stage, 'Question');
    const { key } = await dialog.find('button', 'Yes');
    if (!isBrowser) expect(await look.named('button', 'Yes')).toEqual([]);
    // GTK 4 cannot be asked to move the keyboard.
    if (toolkit === 'gtk4') await dialog.click('button', 'Yes');
    else {
      expect(await stage.device.trees.focus(key)).toBe(true);
      await expect.poll(async () => (await stage.device.trees.refresh(key))?.states).toContain('focused');
      await look.xdotool('key', 'space');
    }
    await receives('Question', 'Yes');
    await expect.poll(() => stage.device.trees.refresh(key)).toBeUndefined();
  });

  test('a context menu joins the tree of its window', async () => {
    await look.click('textbox', 'Name', 3);
    await eventually(async () => {
      const [popup] = await look.popups();
      const drawn = nodesOf((await look.read()).root).filter((node) => node.popup === popup!.id);
      const inside = drawn.flatMap(nodesOf).map(({ role, name }) => `${role} ${name}`);
      // GTK 4 before 4.12 does not expose it, which leaves its pixels to be read.
      expect(inside.join('\n')).toMatch(toolkit === 'gtk4' ? /^(canvas $|menuitem Paste)/m : /^menuitem Paste/m);
    });
    await look.xdotool('key', 'Escape');
  });
});
