import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Fixture, openFixture } from '../../support/toolkits';
import { approvingAfter, json, useStage } from './stage';

const stage = useStage();
const home = (...parts: string[]) => path.join(stage.desktop.home, ...parts);
const contentOf = (name: string) => expect.poll(() => readFile(home(name), 'utf8').catch(() => undefined));

describe('a list of 10,000 rows', () => {
  let app: Fixture;
  beforeAll(async () => {
    app = await openFixture(stage.desktop, 'gtk3', { rows: 10_000 });
    await stage.ready(app.title, { role: 'button', name: 'Job 1' });
  });
  afterAll(() => app.stop());
  const pointOf = (name: string) => `(({ x, y }) => ({ x: x + 8, y: y + 8 }))(find(${json(name)}).bounds)`;

  test('says what was left out, and takes a click by coordinates', async () => {
    expect((await stage.assistant.observe()).text).toMatch(/Only rows 1-\d+ of 10,000/);
    await stage.run(`click(${pointOf('Row 3')})`);
    expect(app.last('Rows')).toBe('Row 3');
  });

  test('a row that the tree does not hold is leafed to, either way', async () => {
    await stage.run("click({ role: 'option', name: 'Row 150' })");
    expect(app.last('Rows')).toBe('Row 150');
    await stage.run("choose('Rows', 'Row 1')");
    expect(app.last('Rows')).toBe('Row 1');
  });

  test('its suspended application is said not to answer, and takes a click by coordinates', async () => {
    const point = await stage.value(pointOf('Row 4'));
    app.process.kill('SIGSTOP');
    try {
      expect((await stage.assistant.observe()).text).toContain('It is not answering');
      await stage.run(`click(${json(point)})`);
    } finally {
      app.process.kill('SIGCONT');
    }
    await expect.poll(() => app.last('Rows')).toBe('Row 4');
  });

  test('its minimised or covered window is brought up', async () => {
    await stage.xdotool('windowminimize', '--sync', (await stage.window(app.title)).id);
    await stage.run(`click({ name: 'Row 2', window: ${json(app.title)} })`);
    expect(app.last('Rows')).toBe('Row 2');
    const cover = stage.desktop.spawn('xterm', ['-T', 'Cover', '-geometry', '200x65+0+0']);
    onTestFinished(() => void cover.kill());
    await stage.run(`focus('Cover'); type('Ada', { into: { name: 'Name', window: ${json(app.title)} } })`);
    expect(app.last('Name')).toBe('Ada');
  });

  test('a mark is followed when its window moves while the approval waits', async () => {
    const { id } = await stage.window(app.title);
    await stage.run(`focus(${json(app.title)})`);
    await stage.run(
      "click(find('Row 5').id)",
      approvingAfter(() => stage.xdotool('windowmove', '--sync', id, 30, 47)),
    );
    expect(app.last('Rows')).toBe('Row 5');
  });

  test('a modal dialog is named as what is in the way, and what it covers has no mark', async () => {
    const message = await stage.failure("click('Ask'); click({ role: 'button', name: 'Save' })");
    expect(message).toMatch(/"Save" is behind a dialog. The dialog "Question" is showing \(buttons: "No", "Yes"\)/);
    expect(app.last('Save')).toBeUndefined();
    const { frame } = await stage.window('Question');
    const marks = (await stage.assistant.observe()).elements.filter(({ window }) => window === app.title);
    const isUnder = ({ x, y, width, height }: typeof frame) =>
      x + width / 2 > frame.x &&
      x + width / 2 < frame.x + frame.width &&
      y + height / 2 > frame.y &&
      y + height / 2 < frame.y + frame.height;
    expect(marks.length).toBeGreaterThan(10);
    expect(marks.filter(({ bounds, role }) => isUnder(bounds) && role !== 'listbox' && role !== 'table')).toEqual([]);
    await stage.run("click('No')");
  });

  test("OSCAR's own window is not read", async () => {
    const { screen } = await stage.assistant.device();
    screen.exclude([Number((await stage.window(app.title)).id)]);
    onTestFinished(() => screen.exclude([]));
    expect((await stage.assistant.observe()).text).not.toMatch(/Fixture|Subscribe/);
  });
});

test('an application without a tree says so, is driven by name, and gets its tree by a restart', async () => {
  stage.desktop.spawn('mousepad', [], { NO_AT_BRIDGE: '1' });
  await stage.run("waitFor({ name: 'Search', window: 'Mousepad' }, { timeout: 90000 }); focus('Mousepad')");
  expect((await stage.assistant.observe()).text).toContain('It has no accessibility tree');
  await stage.run(
    "menu('Help', 'About'); waitFor({ window: 'About' }); press('escape'); waitFor({ window: 'About' }, { gone: true })",
  );
  const restart = "launch('Mousepad', { restart: true }); type('谢谢', { into: { role: 'textbox' } })";
  expect((await stage.attempt(restart, { approver: 'nobody' })).ending.outcome).toBe('declined');
  expect((await stage.run(restart)).checks).toEqual(['passed', 'passed']);
  const status = [
    '--session',
    '--print-reply',
    '--dest=org.a11y.Bus',
    '/org/a11y/bus',
    'org.freedesktop.DBus.Properties.Get',
  ];
  expect(
    await stage.desktop.run('dbus-send', ...status, 'string:org.a11y.Status', 'string:ScreenReaderEnabled'),
  ).toContain('false');
});

test('Mousepad saves under a name that begins another, and prints to a file', async () => {
  await writeFile(home('notes.txt'), 'older');
  await stage.run(`
    launch('Mousepad');
    type('newer', { into: { role: 'textbox' }, replace: true });
    menu('File', 'Save As');
    type(${json(home('note'))}, { into: { role: 'textbox', name: 'Name' }, replace: true });
    click({ role: 'button', name: 'Save' });
    menu('File', 'Print');
    click('Print to File');
    click({ role: 'button', name: 'Print' });`);
  await contentOf('note').toBe('newer');
  await contentOf('notes.txt').toBe('older');
  await expect.poll(() => readdir(home())).toContainEqual(expect.stringMatching(/\.pdf$/));
});

test('Thunar is driven by name in its icon view and its list view', async () => {
  await mkdir(home('Inbox/Letters'), { recursive: true });
  await writeFile(home('Inbox/Letters/draft.txt'), 'lease');
  await stage.run(`
    open('~/Inbox', { with: 'Thunar' });
    menu('View', 'Icon View');
    click('Letters', { count: 2 });
    menu('View', 'List View');
    click('draft.txt', { button: 'right' });
    menu('Rename');
    type('lease.txt', { replace: true });
    press('enter');`);
  await contentOf('Inbox/Letters/lease.txt').toBe('lease');
});

test('keys wait for a dialog that keeps its application busy for 3 s, and its button is clicked once', async () => {
  const program = `
import gi, time
gi.require_version('Gtk', '3.0')
from gi.repository import Gtk
def ask(_):
    time.sleep(3)
    dialog, entry = Gtk.Dialog(title='Slow', transient_for=window, modal=True), Gtk.Entry()
    dialog.get_content_area().add(entry)
    dialog.add_buttons('Go', 1)
    dialog.connect('response', lambda *_: (print(entry.get_text(), file=open('slow.txt', 'a')), dialog.destroy()))
    dialog.show_all()
window, button = Gtk.Window(title='Busy'), Gtk.Button(label='Go')
button.connect('clicked', ask)
window.add(button)
window.show_all()
Gtk.main()`;
  const busy = stage.desktop.spawn('/usr/bin/python3', ['-c', program]);
  onTestFinished(() => void busy.kill());
  await stage.ready('Busy', { role: 'button', name: 'Go' });
  await stage.run("click('Go'); click('Go'); click('Go'); type('second'); click('Go')");
  await contentOf('slow.txt').toBe('\nsecond\n');
});

test('a terminal gets its text, and never a newline', async () => {
  stage.desktop.spawn('xterm', ['-T', 'Reader', '-e', 'sh', '-c', 'read -r line; printf %s "$line" > line.txt']);
  await stage.run("focus('Reader'); type('wrong'); type('Größe $(x) 谢谢', { replace: true })");
  expect(await stage.failure("type('a\\nb')")).toContain('has a newline');
  await stage.run("press('enter')");
  await contentOf('line.txt').toBe('Größe $(x) 谢谢');
});
