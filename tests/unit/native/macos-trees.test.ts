import { describe, expect, test } from 'vitest';
import { Elements } from '../../../src-main/devices/trees/native/ax/elements';
import { TreeReader } from '../../../src-main/devices/trees/native/tree-reader';
import { label } from '../../../src-main/screen/labels';
import { place } from '../../../src-main/screen/placement';
import { Redactor } from '../../../src-main/screen/redactor';
import { type Box, type Control, libraryOf } from '../../support/xa11y-element';
import { windowAt } from '../screen/scene';

const FRAME: Box = [0, 40, 800, 600];

/** `role` is the one that xa11y gives that of the system. */
function ax(native: string, role: string, more: Control | object = {}, raw = {}): Control {
  return { role, box: [10, 100, 200, 24], raw: { ax_role: native, ...raw }, ...more };
}

async function read(app: string, inside: Control[], before: Control[] = []) {
  const window = windowAt('1', FRAME, { title: 'Main', app, pid: 7, state: 'focused' });
  const bar = ax('AXMenuBar', 'menu_bar', { box: [0, 0, 800, 24] });
  bar.inside = [ax('AXMenuBarItem', 'menu_item', { name: 'File', box: [60, 0, 40, 24] })];
  const top = ax('AXWindow', 'window', { name: 'Main', box: FRAME, inside });
  const elements = new Elements(
    libraryOf(
      () => [...before, top],
      () => [7, bar],
    ),
  );
  const reader = new TreeReader({ rootOf: (one) => elements.rootOf(one, 1) });
  const context = { window, popups: [], others: [] };
  const { tree } = await reader.read(context, 'showing');
  const all = place(tree.root!, window, { stack: [window], screen: { ...window.frame, y: 0 } }, new Redactor([]));
  label(all);
  return { tree, controls: all.slice(3), text: (key: string) => reader.text(context, key) };
}

describe('a text area', () => {
  const area = ax('AXTextArea', 'text_area', { value: 'Last login\n$ ls\n\n', editable: true, focused: true });

  test.each(['Terminal', 'iTerm', 'kitty (terminal)'])('of %s is a terminal, whose text is read', async (app) => {
    const { controls, text } = await read(app, [area]);
    expect(controls).toMatchObject([{ role: 'terminal', value: 'Last login\n$ ls' }]);
    expect((await text(controls[0]!.key)).text).toBe('Last login\n$ ls');
  });

  test('of an editor is a field', async () => {
    expect((await read('TextEdit', [area])).controls).toMatchObject([{ role: 'textbox' }]);
  });
});

test('a window with no more than its title and the menu bar is read from its pixels, and keeps its menus', async () => {
  const { tree } = await read('Sublime Text', [ax('AXStaticText', 'static_text', { value: 'Main' })]);
  expect(tree.absent).toBe('off');
  expect(tree.root!.children).toMatchObject([
    { role: 'menubar' },
    { role: 'text' },
    { role: 'canvas', bounds: { height: 600 } },
  ]);
});

test('two windows in one place are told apart by their titles', async () => {
  const twin = ax('AXWindow', 'window', {
    name: 'Twin',
    box: FRAME,
    inside: [ax('AXButton', 'button', { name: 'Theirs' })],
  });
  expect((await read('Pad', [ax('AXButton', 'button', { name: 'Mine' })], [twin])).controls).toMatchObject([
    { name: 'Mine' },
  ]);
});

describe('a date field', () => {
  const field = (value: string | null, parts: Record<string, number>) =>
    ax('AXDateField', 'unknown', {
      name: 'When',
      value,
      inside: Object.entries(parts).map(([name, numericValue]) =>
        ax('AXIncrementor', 'spin_button', { name, numericValue }),
      ),
    });

  test.each([
    ['2008-09-01', { Month: 9, Day: 1, Year: 2008 }],
    ['2008-09-01T14:00', { Month: 9, Day: 1, Year: 2008, Hours: 2, Minutes: 0, 'AM/PM': 2 }],
    ['', { Month: 0, Day: 0, Year: 0 }],
  ])('of a page is read from its parts: %j', async (value, parts) => {
    const [own] = (await read('Google Chrome', [field(value || null, parts)])).controls;
    expect(own).toMatchObject({ role: 'textbox', value, states: ['editable'] });
  });

  test('of the system is unreadable, and not empty', async () => {
    const { controls, text } = await read('Calendar', [field(null, { stepper: 0 })]);
    expect(controls).toMatchObject([{ role: 'textbox', value: undefined, states: ['editable', 'unreadable'] }]);
    expect((await text(controls[0]!.key)).coverage).toMatchObject({ gaps: [{ why: 'unreadable' }] });
  });
});

test('a switch or tick box that is neither on nor off says so', async () => {
  const toggle = (raw: object) => ax('AXCheckBox', 'switch', { name: 'Wi-Fi' }, { ax_subrole: 'AXSwitch', ...raw });
  const all = ax('AXCheckBox', 'check_box', { name: 'All', checked: 'mixed' });
  const { controls } = await read('Settings', [toggle({ AXValue: 1 }), toggle({ AXValue: 0 }), toggle({}), all]);
  expect(controls.map(({ states }) => states.join())).toEqual(['checked', '', 'unreadable', 'mixed']);
});

test('a list that scrolls, with no row out of view, is partial', async () => {
  const list = ax('AXList', 'list', { inside: [ax('AXRow', 'table_row', { name: 'Ada' })] });
  const bar = ax('AXScrollBar', 'scroll_bar', { box: [300, 90, 15, 200] });
  const { tree } = await read('Photos', [ax('AXScrollArea', 'group', { box: [0, 90, 320, 200], inside: [list, bar] })]);
  expect(tree.coverage).toMatchObject({ gaps: [{ why: 'virtualised' }] });
});

test("a page is busy while its browser's Stop button shows", async () => {
  const page = ax('AXWebArea', 'web_area', { inside: [ax('AXLink', 'link', { name: 'Home' })] });
  const isBusy = async (description: string) => {
    const { controls } = await read('Google Chrome', [page, ax('AXButton', 'button', { name: 'Reload', description })]);
    return controls[0]!.states.includes('busy');
  };
  expect([await isBusy('Stop loading this page'), await isBusy('Reload this page')]).toEqual([true, false]);
});
