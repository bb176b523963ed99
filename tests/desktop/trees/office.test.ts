import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { eventually, type Look, lookAt, nodesOf, signal, useDesktop } from '../../support/trees';

const stage = useDesktop();

async function openDocument(name: string, kind: string, body: string): Promise<Look> {
  const spaces = ['office', 'table', 'text'].map(
    (each) => `xmlns:${each}="urn:oasis:names:tc:opendocument:xmlns:${each}:1.0"`,
  );
  const file = path.join(stage.desktop.home, name);
  writeFileSync(
    file,
    `<?xml version="1.0"?><office:document ${spaces.join(' ')} office:version="1.2"
      office:mimetype="application/vnd.oasis.opendocument.${kind}">
      <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`,
  );
  await stage.device.apps.launch(await stage.device.apps.handlerOf(file), file);
  const look = lookAt(stage, name);
  await look.xdotool('windowsize', '--sync', (await look.window()).id, 1100, 700);
  return look;
}

describe('Calc', () => {
  const lines = Array.from({ length: 80 }, (_, row) => [`Item ${row + 1}`, String(row * 10)]);
  let look: Look;
  beforeAll(async () => {
    const cell = (text: string) =>
      `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
    const rows = lines.map((line) => `<table:table-row>${line.map(cell).join('')}</table:table-row>`);
    const far = `<table:table-row><table:table-cell table:number-columns-repeated="24"/>${cell('Far')}</table:table-row>`;
    rows.push('<table:table-row table:number-rows-repeated="40"><table:table-cell/></table:table-row>', far);
    look = await openDocument(
      'stock.fods',
      'spreadsheet',
      `<table:table table:name="Stock">${rows.join('')}</table:table>`,
    );
    await look.find('cell', 'J20');
  });
  const sheet = async () => nodesOf((await look.read()).root).find(({ role }) => role === 'table')!;
  const cursor = async () => (await sheet()).children.find(({ states }) => states.includes('focused'))?.name;

  test('lists only the cells in view, and says so', async () => {
    expect(await look.find('cell', 'B7')).toMatchObject({ value: '60', states: expect.arrayContaining(['editable']) });
    const { root, omissions } = await look.read();
    const cells = nodesOf(root).filter(({ role }) => role === 'cell');
    expect(omissions[0]).toContain(`Only the cells A1:${cells.at(-1)!.name} `);
    expect(cells.length).toBeLessThan(600);
  });

  test('a cell is where it is said to be, keeps its key, and shows what is typed or deleted', async () => {
    const { key } = await look.find('cell', 'D9');
    await look.click('cell', 'D9');
    await expect.poll(cursor).toBe('D9');
    await look.xdotool('type', 'fresh\r');
    await expect.poll(() => stage.device.trees.passage(key, signal)).toMatchObject({ text: 'fresh' });
    expect(await look.find('cell', 'D9')).toMatchObject({ key, value: 'fresh' });
    await expect.poll(async () => (await look.find('cell', 'D10')).states).toContain('focused');
    await look.xdotool('key', 'Up', 'Delete');
    await expect.poll(() => stage.device.trees.refresh(key)).toMatchObject({ name: 'D9', value: '' });
    expect((await look.find('cell', 'D9')).value).toBe('');
  });

  test('gives any cell by its place, and the used range as text', async () => {
    const { trees } = stage.device;
    const { key } = await sheet();
    expect(await trees.cell(key, 74, 1)).toMatchObject({
      name: 'B75',
      value: '740',
      states: expect.arrayContaining(['offscreen']),
    });
    expect(await trees.cell(key, 999_999, 27)).toMatchObject({ name: 'AB1000000', value: '' });
    expect(await trees.cell(key, 2_000_000, 0)).toBeUndefined();
    const text = [...lines.map((line) => line.join('\t')), ...Array(40).fill(''), `${'\t'.repeat(24)}Far`].join('\n');
    await expect.poll(() => trees.passage(key, signal)).toEqual({ text, coverage: { kind: 'whole' } });
  });

  test('follows scrolling', async () => {
    await look.pointAt('cell', 'C5');
    await look.xdotool('click', '--repeat', 20, '--delay', 5, 5);
    expect((await look.find('cell', 'A75')).value).toBe('Item 75');
    await expect.poll(async () => (await sheet()).children[0]?.name).toBe('A61');
    await look.click('cell', 'B70');
    await expect.poll(cursor).toBe('B70');
  });

  test('its menus and dialogs can be followed', async () => {
    await look.click('menuitem', 'Format');
    await look.click('menuitem', 'Cells...');
    const dialog = lookAt(stage, 'Format Cells');
    await dialog.find('tab', 'Numbers');
    await dialog.click('button', 'Cancel');
    await expect
      .poll(async () => (await stage.device.screen.windows()).map(({ title }) => title))
      .not.toContain('Format Cells');
  });
});

test('Writer shows its paragraphs, and reads as a whole', async () => {
  const lines = ['First', '', 'Third', ...Array.from({ length: 150 }, (_, index) => `Line ${index}`)];
  const look = await openDocument('letter.fodt', 'text', lines.map((line) => `<text:p>${line}</text:p>`).join(''));
  expect((await look.find('paragraph', 'Third')).states).toContain('editable');
  await eventually(async () => {
    const { key } = nodesOf((await look.read()).root).find(({ role }) => role === 'document')!;
    expect(await stage.device.trees.passage(key, signal)).toEqual({
      text: lines.join('\n'),
      coverage: { kind: 'whole' },
    });
  });
  expect((await look.read('all')).coverage).toMatchObject({ gaps: [{ why: 'too-large' }] });
  const { root, coverage } = await look.read('everything');
  expect(
    nodesOf(root).flatMap(({ role, name }) => (role === 'paragraph' && name.startsWith('Line') ? name : [])),
  ).toEqual(lines.slice(3));
  expect(coverage).toEqual({ kind: 'whole' });
});
