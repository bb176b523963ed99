import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseListing } from '../../../src-main/devices/android/adb';
import { appsNamed } from '../../../src-main/devices/android/apps';
import { cutOut } from '../../../src-main/devices/android/capture';
import { parseDump, type View } from '../../../src-main/devices/trees/android/dump';
import { parseLayout } from '../../../src-main/devices/android/layout';
import { nameOfPackage } from '../../../src-main/devices/android/names';
import { mapViews } from '../../../src-main/devices/trees/android/nodes';
import { command } from '../../../src-main/devices/android/shell';
import { touchScripts } from '../../../src-main/devices/android/touches';
import { keyPieces } from '../../../src-main/devices/android/typing';
import { controlAt, type WindowView } from '../../../src-main/screen/control';
import { isMarked } from '../../../src-main/screen/mark-ids';
import { attribute } from '../../support/android/views';
import { controlsOf } from '../screen/scene';

const seed = 20261225;
const TRICKY = [
  ...'\'"\\$`!#~*?[]{}()<>|&;= \n\t%s-'.split(''),
  '&amp;',
  '&#10;',
  '</node>',
  '</hierarchy>',
  '😀',
  '谢',
];
const words = fc.string({ unit: fc.oneof(fc.constantFrom(...TRICKY), fc.string({ unit: 'grapheme', maxLength: 1 })) });

describe('commands', () => {
  test.each(['mksh', 'sh'])('any words reach a program unchanged through %s', (shell) => {
    const lists = fc.sample(fc.array(words, { maxLength: 30, size: 'max' }), { seed, numRuns: 60 });
    const input = lists.map((sent) => `{ ${command('printf', '%s\\0', 'first', ...sent)}\n}`).join('\n');
    const arrived = execFileSync(shell, { input, encoding: 'utf8' }).split('\0').slice(0, -1);
    expect(arrived).toEqual(lists.flatMap((sent) => ['first', ...sent]));
  });

  test('text is cut so that `input text` finds no %s in it', () => {
    const ascii = fc.string({ unit: fc.constantFrom(...'%%%sss a\\'.split('')), maxLength: 120, size: 'max' });
    const survives = (text: string) => {
      expect(
        keyPieces(text)
          .map((piece) => piece.replaceAll('%s', ' '))
          .join(''),
      ).toBe(text);
    };
    fc.assert(fc.property(ascii, survives), { seed });
  });

  test('a scroll from any point goes the whole way, clear of the edges, and is never a tap', () => {
    const layout = { screen: { x: 0, y: 0, width: 1080, height: 2400 }, dp: 2.625, windows: [] };
    const point = fc.record({ x: fc.nat(1079), y: fc.nat(2399) });
    const direction = fc.constantFrom('up' as const, 'down' as const);
    const gestures = fc.record({
      kind: fc.constant('scroll' as const),
      point,
      direction,
      amount: fc.integer({ min: 1, max: 30 }),
    });
    fc.assert(
      fc.property(gestures, (gesture) => {
        const strokes = touchScripts(gesture, layout).map((script) => script.split(' ').map(Number));
        const lengths = strokes.map(([, , , from, , to]) => (from! - to!) * (gesture.direction === 'down' ? 1 : -1));
        expect(Math.min(...lengths)).toBeGreaterThan(100);
        expect(lengths.reduce((sum, length) => sum + length) / (gesture.amount * 210)).toBeCloseTo(1, 1);
        for (const [, , , y] of strokes) expect(Math.min(y!, 2400 - y!)).toBeGreaterThan(140);
      }),
      { seed },
    );
  });
});

describe('dumps', () => {
  const classes = ['TextView', 'EditText', 'ListView', 'Spinner', 'Switch'].map((name) => `android.widget.${name}`);
  const { view: views } = fc.letrec<{ view: View }>((tie) => ({
    view: fc.record({
      attributes: fc.record({ text: words, 'content-desc': words, class: fc.constantFrom(...classes) }),
      children: fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie('view'), { maxLength: 4 })),
    }),
  }));
  const written = ({ attributes, children }: View, splits: boolean): string => {
    const all = Object.entries(attributes).map(([name, value]) => attribute(name, value!, splits));
    const inner = children.map((child) => written(child, splits)).join('');
    return `<node${all.join('')}${inner ? `>${inner}</node>` : ' />'}`;
  };
  const dumpOf = (view: View, splits = false) =>
    `UI hierchary dumped to: x\n<?xml version='1.0' ?><hierarchy rotation="0">${written(view, splits)}</hierarchy>`;
  const mapped = (view: View) => mapViews(view, { token: 'a', dp: 2, inPopup: false, firstTexts: new Map() });
  const view = (kind: string, attributes = {}, ...children: View[]): View => ({
    attributes: { class: `android.widget.${kind}`, ...attributes },
    children,
  });

  test('any views are read back as they were written', () => {
    const same = (one: View, splits: boolean) => {
      expect(parseDump(dumpOf(one, splits))).toEqual(one);
    };
    fc.assert(fc.property(views, fc.boolean(), same), { seed, numRuns: 300 });
  });

  test('a dump that was cut short gives nothing', () => {
    const nothing = (one: View, at: number) => {
      const whole = dumpOf(one);
      expect(parseDump(whole.slice(0, at % whole.length))).toBeUndefined();
    };
    fc.assert(fc.property(views, fc.nat(), nothing), { seed });
  });

  test('every node has a key of its own', () => {
    const count = (node: { children: unknown[] }): number =>
      node.children.reduce((sum: number, child) => sum + count(child as typeof node), 1);
    const distinct = (one: View) => {
      expect(mapped(one).byKey.size).toBe(count(mapped(one).root));
    };
    fc.assert(fc.property(views, distinct), { seed });
  });

  test('a row keeps its key when the list scrolls, and the row in its place has another', () => {
    const keys = (...titles: string[]) => {
      const rows = titles.map((text, index) => view('LinearLayout', { index: `${index}` }, view('TextView', { text })));
      return mapped(view('ListView', {}, ...rows)).root.children.map(({ key }) => key);
    };
    const [before, after] = [keys('Ada', 'Alan'), keys('Alan', 'Grace')];
    expect(after[0]).toBe(before[1]);
    expect(before).not.toContain(after[1]);
  });

  test.each([
    ['Button', 'button'],
    ['RadioButton', 'radio'],
    ['CheckBox', 'checkbox'],
  ])("Compose's empty %s only says what the view around it is", (kind, role) => {
    const own = { class: 'android.view.View', clickable: 'true', checkable: String(role !== 'button') };
    const twin = view(kind, { clickable: 'false', bounds: '[11,11][89,39]' });
    const pressed = view('', { ...own, bounds: '[0,0][100,50]' }, view('TextView', { text: 'Send' }), twin);
    const controls = controlsOf([mapped(view('FrameLayout', {}, pressed)).root]);
    expect(controls.filter(isMarked)).toMatchObject([{ role, name: 'Send' }]);
    expect(controlAt({ controls } as WindowView, { x: 50, y: 25 })).toMatchObject({ role, name: 'Send' });
  });

  test("a row's own tick box, which the row takes the taps for, stays", () => {
    const box = view('CheckBox', { checkable: 'true', checked: 'true', clickable: 'false' });
    const row = view('LinearLayout', { clickable: 'true' }, view('TextView', { text: 'Wi-Fi' }), box);
    const [, kept] = mapped(view('FrameLayout', {}, row)).root.children[0]!.children;
    expect(kept).toMatchObject({ role: 'checkbox', name: 'Wi-Fi', states: ['checked'] });
  });

  test('a password that an application gives away is in neither a name nor a value', () => {
    const { root, byKey } = mapped(view('EditText', { password: 'true', text: 'hunter2' }));
    expect(JSON.stringify([root, [...byKey.values()]])).not.toContain('hunter2');
  });
});

test.each(['fl=#81812500', '\n      fl=81812500'])(
  'reads numbered types and flags (%j), on the own display',
  (flags) => {
    const window = (token: string, title: string, attributes: string, frame: string, display = 0) => `
  Window #1 Window{${token} u0 ${title}}:
    mDisplayId=${display} stackId=1 mSession=Session{ea 188:u0a135}
    mOwnerUid=135 mShowToOwnerOnly=true package=com.acme.bank appop=NONE
    mAttrs=WM.LayoutParams{(0,0)(fillxfill) sim=#20 ${attributes} wanim=0x103}
    mFrame=${frame} last=${frame}
    isOnScreen=true`;
    const layout = parseLayout(`
  Display: mDisplayId=2
    init=800x600 160dpi cur=800x600 app=800x600
  Display: mDisplayId=0
    init=1440x2560 640dpi base=1080x1920 480dpi cur=1920x1080 app=1920x1080${[
      window('c3', 'Cast', 'ty=1 fl=#0', '[0,0][800,600]', 2),
      window('d4', 'InputMethod', 'ty=2011 fl=#108', '[0,60][1920,1080]'),
      window('b2', 'ty=1 package=com.other', 'ty=2 fl=#1820002', '[400,200][1500,900]'),
      window('a1', 'com.acme.bank/com.acme.bank.MainActivity', `ty=1 ${flags}`, '[0,0][1920,1080]'),
    ].join('')}
  mCurrentFocus=Window{b2 u0 Question}`);
    expect(layout).toMatchObject({ screen: { width: 1920, height: 1080 }, dp: 3 });
    expect(layout.windows).toMatchObject([
      { kind: 'dialog', state: 'focused', owner: 'com.acme.bank', package: 'com.acme.bank', isSecure: false },
      { kind: 'normal', state: 'shown', title: 'Bank: Main', isSecure: true },
    ]);
  },
);

test.each([' type=1 ', ' type=1', ' EXITING', ''])("a screen's name is found before the ending %j", (ending) => {
  const { windows } = parseLayout(`
  Display: mDisplayId=0
    init=1080x1920 480dpi cur=1080x1920 app=1080x1920
  Window #1 Window{a1 u0 com.acme.bank/com.acme.bank.PaymentsActivity${ending}}:
    mDisplayId=0 stackId=1
    mOwnerUid=135 package=com.acme.bank appop=NONE
    mAttrs={(0,0)(fillxfill) ty=BASE_APPLICATION
    mFrame=[0,0][1080,1920]
    isOnScreen=true
  mCurrentFocus=Window{a1 u0 com.acme.bank/com.acme.bank.PaymentsActivity${ending}}`);
  expect(windows).toMatchObject([{ title: 'Bank: Payments', state: 'focused' }]);
});

test("reads adb's list of devices", () => {
  const listing = `* daemon started successfully
List of devices attached
emulator-5554          device product:sdk_gphone64 model:sdk_gphone64_x86_64 device:emu64x transport_id:1
0A1B2C                 no permissions (user in plugdev group); see [http://example.com] usb:1-2 transport_id:2
adb-R5C-x (2)._adb-tls-connect._tcp device product:a54 model:SM_A546B device:a54x transport_id:3\r
ZY22                   unauthorized usb:1-3 transport_id:4
`;
  expect(parseListing(listing)).toEqual([
    { serial: 'emulator-5554', state: 'device', model: 'sdk gphone64 x86 64' },
    { serial: '0A1B2C', state: 'no permissions' },
    { serial: 'adb-R5C-x (2)._adb-tls-connect._tcp', state: 'device', model: 'SM A546B' },
    { serial: 'ZY22', state: 'unauthorized' },
  ]);
});

test.each([
  ['Gmail', ['com.google.android.gm']],
  ['微信', ['com.tencent.mm']],
  ['google maps', ['com.google.android.apps.maps']],
  ['YouTube', ['com.google.android.youtube']],
  ['YouTube Music', ['com.google.android.apps.youtube.music']],
  ['Chase', ['com.chase.sig.android']],
  ['calendar', ['com.google.android.calendar', 'com.samsung.android.calendar']],
  ['', []],
])('finds the application %j by its package', (name, found) => {
  const ids = ['gm', 'apps.maps', 'youtube', 'apps.youtube.music', 'calendar'].map(
    (end) => `com.google.android.${end}`,
  );
  const apps = [...ids, 'com.tencent.mm', 'com.chase.sig.android', 'com.samsung.android.calendar'].map((id) => {
    return { id, name: nameOfPackage(id), aliases: id === 'com.tencent.mm' ? ['微信'] : [], isTerminal: false };
  });
  expect(appsNamed(apps, name).map(({ id }) => id)).toEqual(found);
});

test('a picture that is larger than the screen is scaled to it', () => {
  const data = Buffer.from(Array.from({ length: 16 }, (_, pixel) => [pixel, 0, 200, 255]).flat());
  const { pixels } = cutOut(
    { width: 4, height: 4, data, isRedFirst: true },
    { width: 2, height: 2 },
    { x: 0, y: 1, width: 2, height: 1 },
  );
  expect([...pixels]).toEqual([200, 0, 8, 0, 200, 0, 10, 0]);
});
