import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import type { Device, Gesture, PersonInput } from '../../../src-main/ports/device';
import { parseChord } from '../../../src-shared/keys';
import type { FakeDesktop } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';
import { driverOn } from '../../support/macos/driver';
import { unreleased } from '../../support/macos/frameworks';
import { FLAGS, LAYOUTS, Mac, type MacWindow, SWATCH } from '../../support/macos/mac';
import { type Box, libraryOf } from '../../support/xa11y-element';

const never = new AbortController().signal;
const refused = (code: string) => ({ problem: { code } });
let mac: Mac;
let window: MacWindow;

beforeEach(() => {
  mac = new Mac();
  window = mac.open('Letter');
});

async function connect() {
  const device = await driverOn(mac).connect();
  onTestFinished(() => device.close());
  const perform = (gesture: Gesture) => device.input.perform(gesture, never);
  return {
    ...device,
    perform,
    press: (chord: string) => perform({ kind: 'press', chord: parseChord(chord) }),
    click: (x: number, y: number, count = 1) =>
      perform({ kind: 'click', point: { x, y }, button: 'left', count, holding: [] }),
  };
}

/** Runs a script through the real agent, grounding and gate. */
function run(device: Device, script: string, more = {}) {
  const desktop = { releases: 0, device: (): Device => ({ ...device, input }) };
  const input = Object.assign(Object.create(null), {
    perform: device.input.perform.bind(device.input),
    onPerson: device.input.onPerson.bind(device.input),
    release: () => (desktop.releases++, device.input.release()),
  });
  return runOn(desktop as unknown as FakeDesktop, { script, mode: 'auto', ...more });
}

test('a page and a link tell their addresses, unless a frame of another site has just the place of the page', async () => {
  const { x, y, width, height } = window.place;
  const whole: Box = [x, y + 40, width, height - 40];
  const small: Box = [x + 10, y + 50, 80, 20];
  const native = (role: string, box: Box, url: string, ...children: object[]) => ({
    attributes: {
      AXRole: role,
      AXPosition: box.slice(0, 2),
      AXSize: box.slice(2),
      AXURL: new URL(url),
      AXChildren: children,
    },
  });
  const show = (url: string, ...inside: object[]) =>
    Object.assign(window, { attributes: { AXChildren: [native('AXWebArea', whole, url, ...inside)] } });
  const link = { role: 'link', name: 'Help', box: small, raw: { ax_role: 'AXLink' } };
  const field = { role: 'text_field', box: small, raw: { ax_role: 'AXTextField', ax_subrole: 'AXSearchField' } };
  const page = { role: 'web_area', name: 'Home', box: whole, raw: { ax_role: 'AXWebArea' }, inside: [link, field] };
  const top = { role: 'window', name: 'Letter', box: [x, y, width, height] as Box, inside: [page] };
  Object.assign(mac, { library: libraryOf(() => [top]) });
  const { trees, screen } = await connect();
  const letter = (await screen.windows()).find(({ title }) => title === 'Letter')!;
  const read = async () => (await trees.read(letter, [], 'all', never)).root!.children[0]!;
  const before = unreleased();

  show('https://a.example/', native('AXLink', small, 'https://a.example/help'));
  const { key, children } = await read();
  expect(await trees.addressOf!(key)).toBe('https://a.example/');
  expect(await trees.addressOf!(children[0]!.key)).toBe('https://a.example/help');
  expect(children[1]!.states).toContain('search');
  show('https://b.example/');
  expect(await trees.addressOf!(key)).toBeUndefined();
  expect(await trees.addressOf!((await read()).key)).toBe('https://b.example/');
  show('https://b.example/', native('AXWebArea', whole, 'https://c.example/'));
  expect(await trees.addressOf!((await read()).key)).toBeUndefined();
  expect(unreleased()).toBe(before);
});

describe('permissions', () => {
  test('are explained by the doctor without a prompt, and asked for on connecting', async () => {
    mac.allowed = { accessibility: false, recording: false };
    const failed = (await driverOn(mac).diagnose()).filter(({ status }) => status === 'failed');
    expect(failed.map(({ name }) => name)).toEqual(['Accessibility', 'Screen Recording']);
    expect(failed[1]!.remedy).toMatch(/Privacy & Security > Screen Recording.*Privacy_ScreenCapture/);
    expect(mac.prompts).toEqual([]);
    await expect(driverOn(mac).connect()).rejects.toMatchObject({
      problem: { kind: 'setup', remedy: expect.stringMatching(/> Accessibility.*> Screen Recording/) },
    });
    expect(mac.prompts.sort()).toEqual(['accessibility', 'recording']);
  });

  test('once given leave nothing to mend', async () => {
    expect((await driverOn(mac).diagnose()).map(({ status }) => status)).toEqual(Array(6).fill('ok'));
  });
});

test('a locked Mac is neither seen nor typed into', async () => {
  const { screen, press } = await connect();
  mac.isLocked = true;
  await expect(screen.capture()).rejects.toMatchObject(refused('screen-locked'));
  await expect(press('a')).rejects.toMatchObject(refused('screen-locked'));
  expect(mac.posted).toEqual([]);
});

describe('points and pixels', () => {
  test('are one scale apart on every display, left of the main one too', async () => {
    const { screen, click } = await connect();
    expect(await screen.bounds()).toEqual({ x: -600, y: 0, width: 1600, height: 800 });
    expect(await screen.windows()).toMatchObject([{ app: 'Pad', frame: { x: -400, y: 240, width: 800, height: 480 } }]);
    await click(-301, 500, 2);
    const presses = mac.posted.filter(({ kind }) => kind === 1);
    expect(presses.map(({ place, fields }) => [place, fields[1]])).toEqual(
      [1, 2].map((nth) => [{ x: -150.5, y: 250 }, nth]),
    );
    await expect(click(-300, 100)).rejects.toThrow(/between monitors/);
  });

  test('agree in a capture that begins and ends inside a point', async () => {
    const { screen } = await connect();
    const { pixels } = await screen.capture({ x: -401, y: 239, width: 2, height: 4 });
    const reds = pixels.filter((_, at) => at % 4 === 2);
    expect([...reds]).toEqual([0, 0, 0, SWATCH[0], 0, SWATCH[0], 0, SWATCH[0]]);
  });

  test('follow a display that is unplugged', async () => {
    const { screen } = await connect();
    mac.displays = [{ place: { x: 0, y: 0, width: 300, height: 300 }, scale: 1 }];
    expect((await screen.capture()).rect).toEqual({ x: 0, y: 0, width: 300, height: 300 });
  });
});

describe('windows', () => {
  test('include a sheet, which has the keyboard, and a minimised one, which comes back', async () => {
    const away = mac.open('Away', undefined, { isShown: false });
    mac.open('', undefined, { isShown: false });
    mac.open('', { x: -100, y: 150, width: 200, height: 100 });
    const { screen } = await connect();
    expect(await screen.windows()).toMatchObject([
      { kind: 'dialog', state: 'focused', modal: true, owner: String(window.id) },
      { title: 'Letter', kind: 'normal', state: 'shown' },
      { title: 'Away', state: 'hidden' },
    ]);
    await screen.activate(String(away.id), never);
    expect(mac.front).toBe(away);
  });

  test("of OSCAR's own are seen through, and get no input", async () => {
    mac.open('OSCAR', { x: 0, y: 120, width: 100, height: 50 }, { pid: process.ppid, level: 3 });
    const { screen, click } = await connect();
    const colour = async () =>
      Array.from((await screen.capture({ x: 20, y: 260, width: 1, height: 1 })).pixels.slice(0, 3));
    expect(await colour()).toEqual([255, 0, 255]);
    screen.exclude([1]);
    expect(await colour()).toEqual(SWATCH.toReversed());
    expect((await screen.windows()).map(({ title }) => title)).toEqual(['Letter']);
    await expect(click(20, 260)).rejects.toMatchObject(refused('own-window-covers'));
  });

  test('have their trees switched on, and a frozen one says so', async () => {
    const { screen, trees } = await connect();
    const read = async () => trees.read((await screen.windows())[0]!, [], 'showing', never);
    await expect.poll(read).toHaveProperty('root');
    expect([...mac.woken]).toEqual([window.pid]);
    mac.frozen.add(window.pid);
    expect(await read()).toMatchObject({ absent: 'frozen' });
  });
});

describe('keys', () => {
  test('of a shortcut follow the layout, so that Select All does not quit in France', async () => {
    mac.layout = LAYOUTS.french;
    const { press } = await connect();
    for (const chord of ['cmd+a', 'cmd+1']) await press(chord);
    expect(mac.got.commands).toEqual(['cmd+a', 'cmd+1']);
    expect(mac.posted.at(-1)).toMatchObject({ kind: 12, flags: 0 });
    await expect(press('printscreen')).rejects.toMatchObject(refused('no-such-key'));
  });

  test("of the person's are heard when they are a chord, and OSCAR's are not", async () => {
    const { input, press } = await connect();
    const heard: PersonInput[] = [];
    input.onPerson((one) => heard.push(one));
    await press('cmd+shift+backspace');
    const stop = { kind: 10, flags: FLAGS.cmd | FLAGS.shift };
    mac.post({ kind: 10, flags: FLAGS.shift, fields: { 9: 1 } });
    mac.post({ ...stop, fields: { 9: 0x33 } });
    mac.post({ ...stop, fields: { 9: 0x33, 8: 1 } });
    mac.post({ kind: 5, flags: 0, fields: {}, place: { x: -10, y: 150.5 } });
    await expect
      .poll(() => heard, { timeout: 30_000 })
      .toEqual([
        { kind: 'chord', chord: 'shift+super+backspace' },
        { kind: 'pointer', point: { x: -20, y: 301 } },
      ]);
  });

  test('paste nothing when stopped while the clipboard was being saved', async () => {
    const stop = new AbortController();
    const item = new Map([['public.png', Buffer.from([1])]]);
    mac.clipboard = [Object.assign(new Map(item), { get: (name: string) => (stop.abort(), item.get(name)) })];
    const { input } = await connect();
    await expect(input.perform({ kind: 'type', text: 'a\nb', into: 'field' }, stop.signal)).rejects.toThrow(/aborted/);
    await input.release();
    expect(mac.posted).toEqual([]);
    expect(mac.clipboard).toEqual([item]);
  });

  test('paste lines, put every item of the clipboard back, and release all that they create', async () => {
    const items = () => [new Map([['public.png', Buffer.from([0, 1])]]), new Map([['public.url', Buffer.from('x:')]])];
    mac.clipboard = items();
    const { perform, screen, input } = await connect();
    const stamp = await input.clipboardStamp!();
    const before = unreleased();
    await perform({ kind: 'type', text: 'a\n\tb', into: 'field' });
    await Promise.all([screen.capture(), screen.windows(), screen.activate(String(window.id), never)]);
    expect(window.text).toBe('a\n\tb');
    expect(mac.clipboard).toEqual(items());
    expect(unreleased()).toBe(before);
    expect(await input.clipboardStamp!()).toBe(stamp);
    mac.clipboard = items();
    expect(await input.clipboardStamp!()).not.toBe(stamp);
  });
});

test.each([
  ['/Users/me/Evil.app', 'is-program'],
  ['/Users/me/run.command', 'is-program'],
  ['/Users/me/run.sh', 'is-program'],
  ['/Users/me/what.qzxv', 'no-handler'],
  ['ssh://host', 'bad-target'],
])('%s is not opened', async (target, code) => {
  const { apps } = await connect();
  expect((await apps.handlerOf('/Users/me/a #b?.txt')).name).toBe('Pad');
  await expect(apps.handlerOf(target)).rejects.toMatchObject(refused(code));
});

describe('a script', () => {
  test('replaces a text with Cmd, and reaches the menu bar outside the window', async () => {
    Object.assign(window, { text: 'old', caret: 3 });
    const script = `type('new', { into: { role: 'textbox' }, replace: true }); menu('File', 'Save'); click({ name: 'Count' })`;
    const { outcome, summary } = await run(await connect(), script);
    expect(outcome, summary).toBe('ran');
    expect(window.text).toBe('new');
    expect(mac.got).toMatchObject({ commands: ['cmd+a', 'Save'], clicks: 1 });
  });

  test('is asked before it types into a terminal, and sends no line with its text', async () => {
    mac.bundles.set(50, '/Applications/kitty.app/Contents/quick-access.app/Contents/MacOS/quick-access');
    const answers = [{ kind: 'skip' }, { kind: 'skip' }];
    const ran = await run(await connect(), `type('ls'); press('enter'); type('ls\\n')`, { answers });
    expect(ran.requests).toMatchObject([{ risk: { kind: 'terminal' } }, { risk: { kind: 'terminal' } }]);
    expect([ran.summary, mac.posted]).toEqual([expect.stringContaining('not a multi-line field'), []]);
  });

  test('is asked before it sends with Cmd and Enter', async () => {
    const { requests } = await run(await connect(), `press('cmd+enter')`, { answers: [{ kind: 'skip' }] });
    expect(requests).toMatchObject([{ risk: { kind: 'send' } }]);
    expect(mac.posted).toEqual([]);
  });
});
