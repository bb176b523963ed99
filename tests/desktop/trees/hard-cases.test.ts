import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { readSession } from '../../../src-main/devices/freedesktop/session';
import { lacking } from '../../../src-main/ports/coverage';
import { connectTrees, diagnoseTrees } from '../../../src-main/devices/trees/atspi';
import { openChromium, root } from '../../support/desktop';
import { openFixture, type Toolkit } from '../../support/toolkits';
import { eventually, lookAt, nodesOf, signal, useDesktop } from '../../support/trees';

const stage = useDesktop();

async function open(toolkit: Toolkit, rows?: number) {
  const fixture = await openFixture(stage.desktop, toolkit, { rows });
  onTestFinished(() => fixture.stop());
  const look = lookAt(stage, fixture.title);
  await look.find('button', 'Save');
  return { fixture, look };
}

function openPage(title: string, body: string) {
  const file = path.join(stage.desktop.home, `${title}.html`);
  writeFileSync(file, `<!doctype html><meta charset="utf-8"><title>${title}</title>${body}`);
  const browser = openChromium(stage.desktop, pathToFileURL(file).href, { size: '900,700' });
  onTestFinished(() => void browser.kill('SIGKILL'));
  return lookAt(stage, title);
}

test('a frozen application is reported, holds up nobody, and is read again once it wakes', async () => {
  const frozen = await open('gtk3');
  const healthy = await open('qt');
  const { key } = await frozen.look.find('button', 'Save');
  frozen.fixture.process.kill('SIGSTOP');

  const order: string[] = [];
  const [stuck] = await Promise.all([
    frozen.look.read().finally(() => order.push('frozen')),
    healthy.look.find('button', 'Save').finally(() => order.push('healthy')),
  ]);
  expect(order).toEqual(['healthy', 'frozen']);
  expect(stuck).toEqual({
    absent: 'frozen',
    omissions: [expect.stringContaining('does not answer')],
    coverage: lacking('frozen'),
  });
  // Now that it is known, it is answered for before even a healthy window has been read.
  const winner = await Promise.race([healthy.look.read(), frozen.look.read()]);
  expect(winner.absent).toBe('frozen');
  await expect(stage.device.trees.refresh(key)).rejects.toMatchObject({ problem: { code: 'app-frozen' } });

  const newcomer = await connectTrees(readSession(stage.desktop.env));
  onTestFinished(() => newcomer.close());
  expect((await healthy.look.read('showing', newcomer)).root).toBeDefined();
  const stop = new AbortController();
  const reading = newcomer.read(await frozen.look.window(), [], 'showing', stop.signal);
  stop.abort(new Error('stopped'));
  await expect(reading).rejects.toThrow('stopped');

  frozen.fixture.process.kill('SIGCONT');
  expect((await frozen.look.find('button', 'Save')).key).toBe(key);
});

test.each(['gtk3', 'qt', 'chromium'] as const)('%s lists the visible part of 10,000 rows', async (toolkit) => {
  const { fixture, look } = await open(toolkit, 10_000);
  const rows = async () => {
    const { root: tree, omissions } = await look.read();
    return { names: nodesOf(tree).flatMap(({ role, name }) => (role === 'option' ? name : [])), omissions };
  };
  await expect.poll(rows).toMatchObject({ omissions: [expect.stringMatching(/^Only rows 1-\d of 10,000 .*"Rows"/)] });

  await look.pointAt('option', 'Row 2');
  await look.xdotool('click', '--repeat', 60, '--delay', 2, 5);
  const name = await eventually(async () => {
    const { names, omissions } = await rows();
    const numbers = names.map((each) => Number(each.slice('Row '.length)));
    expect(numbers[0]).toBeGreaterThan(50);
    expect(omissions).toEqual([`Only rows ${numbers[0]}-${numbers.at(-1)} of 10,000 are listed in "Rows".`]);
    expect(numbers.length).toBeLessThan(12);
    expect((await rows()).names).toEqual(names);
    return names[2]!;
  });
  expect((await look.read('all')).omissions.join()).toContain('of 10,000');
  const { text, coverage } = await stage.device.trees.passage((await look.find('listbox', 'Rows')).key, signal);
  expect(text).toMatch(/^Row 1\nRow 2\n/);
  expect(coverage.kind).toBe(text.endsWith('Row 10000') ? 'whole' : 'partial');
  await look.click('option', name);
  await expect.poll(() => fixture.last('Rows')).toBe(name);
});

test('a GTK 4 list says that it hides its length, and a reused row gets a new key', async () => {
  const { look } = await open('gtk4', 10_000);
  const { key } = await look.find('option', 'Row 2');
  await expect.poll(async () => (await look.read()).omissions).toEqual([expect.stringContaining('"Rows"')]);
  await look.click('option', 'Row 2');
  await look.xdotool('key', 'End');
  await look.find('option', 'Row 10000');
  expect((await stage.device.trees.refresh(key))?.name ?? 'Row 2').toBe('Row 2');
});

test('a page reads as text, and what is pinned to it shows after its holder has scrolled away', async () => {
  const look = openPage(
    'Article',
    `<header style="height: 80px"><nav style="position: fixed; right: 9px"><a href="#">Pinned</a></nav></header>
    <h1>Heading</h1><p>Some <b>bold</b> and <a href="#">linked</a> words.</p>
    <div onclick="0"><span>Tile</span></div><div contenteditable aria-label="Editor"><p>one</p><p>two</p></div>
    <div style="height: 3000px"></div><button>Far</button>`,
  );
  const { trees } = stage.device;
  const far = await look.find('button', 'Far', 'all');
  expect(far.states).toContain('offscreen');
  const page = await look.find('document', 'Article');
  expect((await trees.passage(page.key, signal)).text).toBe(
    'Pinned\nHeading\nSome bold and linked words.\nTile\none\ntwo\nFar',
  );
  expect((await trees.passage((await look.find('textbox', 'Editor')).key, signal)).text).toBe('one\ntwo');
  const aroundTile = nodesOf(page).filter((node) => nodesOf(node).some(({ name }) => name === 'Tile'));
  expect(aroundTile.filter(({ states }) => states.includes('clickable'))).toHaveLength(1);

  expect(await trees.reveal(far.key)).toBe(true);
  await look.find('button', 'Far');
  expect(await look.named('heading', 'Heading')).toEqual([]);
  expect(await look.named('link', 'Pinned')).toHaveLength(1);
});

test('the page of a notebook that hides its tabs is read', async () => {
  const file = path.join(stage.desktop.home, 'note.txt');
  writeFileSync(file, 'hello');
  const editor = stage.desktop.spawn('mousepad', [file]);
  onTestFinished(() => void editor.kill());
  await expect.poll(() => lookAt(stage, 'note.txt').find('textbox', '')).toMatchObject({ value: 'hello' });
});

test('a terminal shows its last lines', async () => {
  const app = stage.desktop.spawn('/usr/bin/python3', [path.join(root, 'tests/fixtures/toolkits/terminal.py')]);
  onTestFinished(() => void app.kill());
  await expect
    .poll(() => lookAt(stage, 'Terminal fixture').find('terminal', 'Terminal'))
    .toMatchObject({ value: 'first line\nsecond line' });
});

test('a window without a process id is matched by title and place, and a stranger by nothing', async () => {
  const { look } = await open('gtk3');
  const window = await look.window();
  const read = (changes: object) => stage.device.trees.read({ ...window, ...changes }, [], 'showing', signal);
  expect((await read({ pid: undefined })).root?.name).toBe(window.title);
  expect(await read({ pid: undefined, title: 'Another' })).toEqual({
    absent: 'off',
    omissions: [],
    coverage: lacking('no-tree'),
  });
  expect(await read({ pid: process.pid })).toEqual({ absent: 'off', omissions: [], coverage: lacking('no-tree') });
});

test('keys that name nothing are harmless', async () => {
  const { trees } = stage.device;
  for (const key of ['', 'pixels:1', ':1.999/org/a11y/atspi/accessible/1']) {
    expect([await trees.refresh(key), await trees.focus(key), await trees.cell(key, 0, 0)]).toEqual([
      undefined,
      false,
      undefined,
    ]);
    await expect(trees.passage(key, signal)).rejects.toMatchObject({ problem: { code: 'element-gone' } });
  }
});

test('the doctor finds the bus, and nothing switches a screen reader on', async () => {
  expect((await diagnoseTrees(readSession(stage.desktop.env))).map(({ status }) => status)).toEqual(['ok', 'ok']);
  const call = '--print-reply --dest=org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties.Get';
  const subject = ['string:org.a11y.Status', 'string:ScreenReaderEnabled'];
  expect(await stage.desktop.run('dbus-send', ...call.split(' '), ...subject)).toContain('boolean false');
});

test('without a session bus, connecting fails with the remedy', async () => {
  for (const env of [{}, { DBUS_SESSION_BUS_ADDRESS: `unix:path=${stage.desktop.home}/no-bus` }]) {
    await expect(connectTrees(readSession(env))).rejects.toMatchObject({
      problem: { kind: 'setup', code: 'no-accessibility-bus' },
    });
    expect(await diagnoseTrees(readSession(env))).toMatchObject([
      { status: 'failed', remedy: expect.stringContaining('desktop session') },
    ]);
  }
});
