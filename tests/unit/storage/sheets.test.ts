import { describe, expect, test } from 'vitest';
import { changed, inThread, sample, saved, workbookWith } from '../../support/documents';
import { failure } from './scratch';

const { readText, readTable } = inThread;
const { signal } = new AbortController();

describe.each(['xlsx', 'xls', 'ods'])('an untidy %s', (kind) => {
  const file = sample(`untidy.${kind}`);

  test('gives the records of the sheet that was left open, with their true values', async () => {
    expect(await readTable(file, signal)).toEqual([
      { Town: 'Leeds', Item: 'Bolts', 'Amount Net': '-250.50', 'Amount Tax': '1.005', Due: '2026-03-02' },
      { Town: 'Leeds', Item: 'Nuts', 'Amount Net': '45', 'Amount Tax': '9', Due: '2026-03-09' },
      { Town: 'Łódź', Item: 'Pins', 'Amount Net': '123456789012', 'Amount Tax': '2', Due: '2026-04-01' },
    ]);
  });

  test('is refused for hidden rows until they are settled, and a hidden column yields its name', async () => {
    const sheet = 'Filtered';
    await expect(readTable(file, signal, { sheet })).rejects.toMatchObject(failure('hidden-rows', 'York'));
    expect(await readTable(file, signal, { sheet, hiddenRows: 'skip' })).toEqual([
      { Town: 'Leeds', 'Price 2': '1', Price: '30' },
      { Town: 'Hull', 'Price 2': '3', Price: '12' },
    ]);
    expect(await readTable(file, signal, { sheet, hiddenRows: 'include' })).toHaveLength(3);
    expect(await readText(file, signal)).toContain('Hull,3,12\n# Hidden rows: 3\n');
  });

  test('is refused for a row that is struck out', async () => {
    const sheet = 'Cancelled';
    await expect(readTable(file, signal, { sheet })).rejects.toMatchObject(failure('hidden-rows', 'struck out'));
    expect(await readTable(file, signal, { sheet, hiddenRows: 'skip' })).toMatchObject([
      { Town: 'Leeds' },
      { Town: 'Hull' },
    ]);
    expect((await readTable(file, signal, { sheet, hiddenRows: 'include' }))[1]).toEqual({ Town: 'York', Price: '45' });
  });
});

test('a workbook that was left open at an empty sheet does not choose between the others', async () => {
  const file = await changed('customers.xlsx', 'xl/workbook.xml', (xml) =>
    xml.replace('activeTab="0"', 'activeTab="1"'),
  );
  await expect(readTable(file, signal)).rejects.toMatchObject(failure('unknown-sheet', 'empty sheet "Empty"'));
});

test('a power and a struck-out part of a cell keep their meaning', async () => {
  const cell = (runs: string) => `<c t="inlineStr"><is>${runs}</is></c>`;
  const file = await workbookWith(
    `<row>${cell('<t>Count</t>')}${cell('<t>Price</t>')}</row>
    <row>${cell('<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>')}
    ${cell('<r><rPr><strike/></rPr><t>90 </t></r><r><t>75</t></r>')}</row>`,
  );
  expect(await readTable(file, signal)).toEqual([{ Count: '10³', Price: '~~90~~ 75' }]);
});

test('a value that an ods rounds is written out with the decimal comma of its neighbours', async () => {
  const row = (value: number, shown: string) =>
    `<table-row><table-cell value-type="float" value="${value}"><p>${shown}</p></table-cell></table-row>`;
  const xml = `<spreadsheet><table>${row(1234.5, '1.234,50')}${row(1.005, '1,01')}</table></spreadsheet>`;
  const file = await changed('customers.ods', 'content.xml', () => xml);
  expect(await readTable(file, signal, { header: 'none' })).toEqual([
    { 'Column 1': '1.234,50' },
    { 'Column 1': '1,005' },
  ]);
});

test.each([
  [
    'HTML',
    `<html><body><table><tr><th>Town</th><th>Zip</th><th>Day</th></tr>
    <tr><td>Köln &amp; Bonn</td><td>01067</td><td>01/02/2026</td></tr></table></body></html>`,
  ],
  [
    'XML',
    `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
    xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="One"><Table>${[
      ['Town', 'Zip', 'Day'],
      ['Köln &amp; Bonn', '01067', '01/02/2026'],
    ]
      .map((row) => `<Row>${row.map((text) => `<Cell><Data ss:Type="String">${text}</Data></Cell>`).join('')}</Row>`)
      .join('')}</Table></Worksheet></Workbook>`,
  ],
])('an .xls that is %s inside gives its cells as they are written', async (_, text) => {
  expect(await readTable(await saved('export.xls', text), signal)).toEqual([
    { Town: 'Köln & Bonn', Zip: '01067', Day: '01/02/2026' },
  ]);
});
