import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { json, useStage } from './stage';

const stage = useStage('1100x700');

beforeAll(async () => {
  const profile = path.join(stage.desktop.home, '.config/libreoffice/4/user');
  await mkdir(profile, { recursive: true });
  await writeFile(
    path.join(profile, 'registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
      <prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item></oor:items>`,
  );
});

/** Opens an empty document that is stored as plain XML, and gives the way to save it and read its body. */
async function openEmpty(name: string, kind: 'spreadsheet' | 'text', body: string) {
  const spaces = ['office', 'table', 'text'].map(
    (each) => `xmlns:${each}="urn:oasis:names:tc:opendocument:xmlns:${each}:1.0"`,
  );
  const file = path.join(stage.desktop.home, name);
  await writeFile(
    file,
    `<?xml version="1.0"?><office:document ${spaces.join(' ')} office:version="1.2"
      office:mimetype="application/vnd.oasis.opendocument.${kind}">
      <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`,
  );
  const { logs } = await stage.run(`log(open(${json(file)}).title)`);
  expect(logs[0]).toContain(name);
  return async () => {
    const before = await readFile(file, 'utf8');
    await stage.run(`focus(${json(name)}); menu('File', 'Save')`);
    await expect
      .poll(() => readFile(file, 'utf8').then((now) => now !== before && now.endsWith('</office:document>')))
      .toBe(true);
    return (await readFile(file, 'utf8')).split('<office:body>')[1]!;
  };
}

const paragraphsOf = (xml: string) =>
  [...xml.matchAll(/<text:p\b[^>]*>(.*?)<\/text:p>/g)].map(([, text]) => text!.replace(/<[^>]*>/g, ''));

describe('Calc', () => {
  let saved: () => Promise<string>;
  beforeAll(async () => void (saved = await openEmpty('sums.fods', 'spreadsheet', '<table:table table:name="Sums"/>')));

  test('an empty sheet says what was left out, and takes a click by coordinates', async () => {
    await stage.ready('sums.fods', { role: 'cell', name: 'C4' });
    expect((await stage.assistant.observe()).text).toMatch(/Only the cells A1:\w+ of the sheet are listed/);
    await stage.run("const { x, y } = find('C4').bounds; click({ x: x + 9, y: y + 9 }); type('here')");
    expect(await stage.value("read('C4')")).toBe('here');
  });

  test('cells take exactly what is typed, near and far, and the sheet reads as a table', async () => {
    const cells = { A1: 'teh apples -- teh', A2: 'teh', B1: '12.50', B2: '=B1*2', C1: "'007", C2: 'one\ntwo', C4: '' };
    const { logs } = await stage.run(`
      for (const [name, text] of Object.entries(${json(cells)})) type(text, { into: { role: 'cell', name } });
      log(read({ role: 'table' }));
      type('far 谢谢', { into: 'AZ5000' });
      log(read('B2'), read('AZ5000'));
      type('back', { into: 'A3' });`);
    expect(logs).toEqual(['teh apples -- teh\t12.5\t007\nteh\t25\tone two', '25 far 谢谢']);
    const xml = await saved();
    expect(paragraphsOf(xml)).toEqual([
      'teh apples -- teh',
      '12.5',
      '007',
      'teh',
      '25',
      'one',
      'two',
      'back',
      'far 谢谢',
    ]);
    expect(xml).toContain('table:formula="of:=[.B1]*2"');
    expect(xml).toMatch(/number-columns-repeated="51"\/>\s*<table:table-cell[^>]*>\s*<text:p>far/);
  });

  test('what the sheet would change is kept, and what it cannot work out is reported', async () => {
    expect((await stage.run("type('007', { into: 'D1' }); log(read('D1'))")).logs).toEqual(['007']);
    const { events } = await stage.attempt("type('=NOPE(1)', { into: 'D2' })");
    expect(events.find((event) => event.type === 'step.finished')?.result?.observed).toMatch(/error|#NAME/);
  });

  test('a dialog with tabs, lists and spin buttons is driven by query', async () => {
    await stage.run(`
      click('B2');
      menu('Format', 'Cells');
      click({ role: 'tab', name: 'Numbers' });
      choose('Category', 'Percent');
      choose('Decimal places', 1);
      click({ role: 'tab', name: 'Alignment' });
      choose('Horizontal', 'Center');
      click({ role: 'button', name: 'OK' });`);
    expect(paragraphsOf(await saved())).toContain('2500.0%');
  });
});

test('Writer takes text exactly, added or replacing', async () => {
  const saved = await openEmpty('letter.fodt', 'text', '<text:p>Old words</text:p>');
  const { checks } = await stage.run(`
    type('teh first -- line\\n1. second 谢谢', { into: { role: 'document' }, replace: true });
    type(' (c) more');
    type('\\nthird', { into: { role: 'document' } });`);
  expect(checks).toEqual(['passed', 'passed', 'passed']);
  expect(paragraphsOf(await saved())).toEqual(['teh first -- line', '1. second 谢谢 (c) more', 'third']);
});
