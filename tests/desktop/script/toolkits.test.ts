import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Fixture, openFixture, TOOLKITS } from '../../support/toolkits';
import { json, useStage } from './stage';

const stage = useStage();
const MIXED = 'a_b+c@x.io "<{|}>" Größe Привет 谢谢谢 😀';

describe.each(TOOLKITS)('%s', (toolkit) => {
  let app: Fixture;
  beforeAll(async () => {
    app = await openFixture(stage.desktop, toolkit);
    await stage.ready(app.title, { role: 'button', name: 'Job 1' });
  });
  afterAll(() => app.stop());
  const got = (control: string) => expect.poll(() => app.last(control), { timeout: 10_000 });
  const all = (control: string) => app.received().flatMap((one) => (one.control === control ? [one.value] : []));

  test('menus', async () => {
    await stage.run("menu('File', 'New'); menu('File', 'Export', 'As text'); menu('View', 'Grid')");
    await got('Grid').toBe(true);
    expect(all('Menu')).toEqual(['New', 'As text']);
    expect(await stage.failure("menu('File', 'Quit')")).toContain('There are: "New", "Export"');
    await stage.run("click({ role: 'menuitem', name: 'File' }); menu('Export', 'As PDF')");
    await got('Menu').toBe('As PDF');
  });

  test('a dialog is answered, and a file is picked', async () => {
    const file = path.join(stage.desktop.home, `Größe ${toolkit}.txt`);
    await writeFile(file, '');
    // Chromium makes Cancel the default, and GTK 4's Open ignores a typed path among recent files.
    const accept = toolkit === 'chromium' ? "click({ role: 'button', name: 'Open' })" : "press('enter')";
    await stage.run(`
      click('Ask');
      click({ role: 'button', name: 'Yes' });
      click('Browse');
      waitFor({ role: 'button', name: 'Cancel' }, { timeout: 30000 });
      press('ctrl+l');
      type(${json(file)});
      ${accept};`);
    await got('File').toBe(toolkit === 'chromium' || toolkit === 'firefox' ? path.basename(file) : file);
    expect(all('Question')).toEqual(['Yes']);
  });

  test('fields take any text, added or replacing, named or focused', async () => {
    const { checks } = await stage.run(`
      type('one', { into: 'Name' });
      type('first\\n\\tsecond', { into: 'Notes' });
      type(' two', { into: 'Name' });
      type(${json(MIXED)});
      type(' third', { into: 'Notes' });`);
    expect(checks).toEqual(Array(5).fill('passed'));
    await got('Notes').toBe('first\n\tsecond third');
    expect(app.last('Name')).toBe(`one two${MIXED}`);

    await stage.run(`
      type('', { into: 'Notes', replace: true });
      type('same', { into: 'Name', replace: true });
      type('same', { replace: true });
      type('pä55 w0rd', { into: 'Password' });
      type(12, { into: 'Copies', replace: true });
      type('other', { into: 'Password', replace: true });`);
    await got('Password').toBe('other');
    expect(['Notes', 'Name', 'Copies'].map((name) => app.last(name))).toEqual(['', 'same', 12]);
  });

  test('choices, toggles and ranges', async () => {
    const { logs } = await stage.run(`
      choose('Colour', 'Blue');
      choose('Colour', 'Green');
      choose('Colour', 'Green');
      choose('Volume', 75);
      choose('Copies', 7);
      click('Subscribe');
      click('Large');
      log(find('Colour').value, read('Volume'), read('Copies'), find('Subscribe').states.includes('checked'));`);
    await got('Size').toBe('Large');
    expect(all('Colour')).toEqual(['Blue', 'Green']);
    expect(['Volume', 'Copies', 'Subscribe'].map((name) => app.last(name))).toEqual([75, 7, true]);
    expect(logs).toEqual(['Green 75 7 true']);
    expect(await stage.failure("choose('Colour', 'Pink')")).toContain('"Red", "Green", "Blue"');
    expect(await stage.failure("choose('Volume', 500)")).toContain('It is at');
  });

  test('tabs', async () => {
    await stage.run(`
      click({ role: 'tab', name: 'Advanced' });
      click({ role: 'button', name: 'Reset' });
      choose({ role: 'tablist', near: 'Advanced' }, 'General');
      waitFor('General settings');`);
    await got('Tab').toBe('General');
    expect(all('Reset')).toEqual([true]);
  });

  test('trees and tables', async () => {
    const { logs } = await stage.run(`
      choose('Foods', 'Fruit > Pear');
      choose('Foods', 'Vegetables > Carrot');
      choose('Foods', 'Fruit > Apple');
      click({ role: 'cell', name: 'Alan' });
      log(read({ role: 'table', name: 'People' }));`);
    await got('People').toBe('Alan');
    expect(all('Foods').filter((name) => name !== 'Fruit' && name !== 'Vegetables')).toEqual([
      'Pear',
      'Carrot',
      'Apple',
    ]);
    expect(logs).toEqual(['Person\tAge\nAda\t36\nAlan\t41']);
  });

  test('what is scrolled away is scrolled to', async () => {
    await stage.run(`
      click({ role: 'option', name: 'Row 87' });
      choose('Rows', 'Row 9');
      click({ role: 'button', name: 'Job 28' });
      click({ role: 'button', name: 'Job 2' });`);
    await got('Job 2').toBe(true);
    expect(all('Rows')).toEqual(['Row 87', 'Row 9']);
    expect(app.received().flatMap(({ control }) => control.match(/^Job.*/) ?? [])).toEqual(['Job 28', 'Job 2']);
  });

  test('a click follows a control that the last click has shifted', async () => {
    const before = app.received().length;
    await stage.run("click('Banner'); click('Save'); click('Banner'); click('Save'); waitFor('Saved 2 times')");
    await expect.poll(() => app.received().length).toBe(before + 4);
    expect(
      app
        .received()
        .slice(before)
        .map(({ control }) => control),
    ).toEqual(['Banner', 'Save', 'Banner', 'Save']);
  });
});
