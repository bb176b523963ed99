import { execFileSync } from 'node:child_process';
import { readFile, truncate } from 'node:fs/promises';
import path from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDocuments } from '../../../src-main/documents/reader';
import { showNumber } from '../../../src-main/documents/cell-format';
import { changed, inThread, sample, saved, workbookWith } from '../../support/documents';
import { failure, scratchFolder } from './scratch';

const { readText: readDocument, readTable } = inThread;
const inWorker = openDocuments({ read: async () => [] });
const { signal } = new AbortController();

test('text comes back as it is, whatever its extension claims', async () => {
  expect(await readDocument(await saved('export.xls', '\ufeffa;b\r\n 01;é\r\n'), signal)).toBe('a;b\n 01;é\n');
  expect(await readDocument(await saved('empty.txt', ''), signal)).toBe('');
});

test('a workbook is CSV, with cells as they are shown, even without an extension', async () => {
  expect(await readDocument(await saved('download', await readFile(sample('customers.xlsx'))), signal))
    .toBe(`# Sheet: Customers
"Customers, 2024",,,,,,
,,,,,,
Name,Zip,Since,Price,Discount,Net,Account
"Müller, Söhne & Co",01067,29.02.2024,"1,234.50",10%,"1,111.05",123456789012
,,,,,,
"东方 ""East""
Trading",00420,31.12.1999,-3.00,0%,0.3,n/a

# Sheet: Cities
City,Country
Zürich,CH
`);
});

test.each([
  [0.1 + 0.2, 'General', '0.3'],
  [-5, '#,##0.00_);[Red](#,##0.00)', '-5.00'],
  [-250.5, '0.00;[Red]0.00', '-250.50'],
  [250.5, '-0.00;0.00', '250.5'],
  [-3, '0;;', '-3'],
  [42, ';;;', '42'],
  [0, '#,##0.00;-#,##0.00;"-"', '0'],
  [123456789012, '0.00E+00', '123456789012'],
  [1e-7, 'General', '0.0000001'],
  [1.005, '0.00', '1.005'],
  [0.04, '0.0', '0.04'],
  [12000, '#,##0,"K"', '12000'],
  [0.125, '0%', '12.5%'],
  [0.07, '0.0%', '7.0%'],
  [0.3, '# ?/?', '0.3'],
  [1067, '00000', '01067'],
  [5550123, '000-0000', '555-0123'],
  [45351, 'd-mmm', '2024-02-29'],
  [45351, 'mmm-yy', '2024-02-29'],
  [45352, 'mmm-yy', 'Mar-24'],
  [9133, 'dd.mm.yy', '1925-01-01'],
  [1.5, 'h:mm', '36:00:00'],
  [1234.5, '#,##0.00\\ [$€-407]', '1,234.50 €'],
  [1234.5, '_("$"* #,##0.00_)', '$1,234.50'],
  [45351, 'yyyy"年"m"月"d"日"', '2024年2月29日'],
  [45351, '[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', 'Thursday, February 29, 2024'],
  [1.5, '[h]:mm', '36:00'],
])('%d in the format %s shows as %s', (value, pattern, shown) => {
  expect(showNumber(value, pattern, false)).toBe(shown);
});

test('rows come from the first sheet, or from the one that is named', async () => {
  const file = sample('customers.xlsx');
  expect(await readTable(file, signal)).toMatchObject([
    { Zip: '01067', Net: '1,111.05' },
    { Name: '东方 "East"\nTrading' },
  ]);
  expect(await readTable(file, signal, { sheet: 'cities' })).toEqual([{ City: 'Zürich', Country: 'CH' }]);
  await expect(readTable(file, signal, { sheet: 'Towns' })).rejects.toThrow('"Customers", "Empty", "Cities"');
});

test('a hidden sheet is passed over, and dates may count from 1904', async () => {
  expect(await readTable(sample('dates-1904.xlsx'), signal)).toEqual([
    { Day: '2024-01-02', Moment: '2024-01-02 3:04:05', Time: '9:30:00', Flag: 'TRUE' },
  ]);
});

test('rows are refused where they would be a guess', async () => {
  await expect(readTable(sample('dates-1904.xlsx'), signal, { sheet: 1 })).rejects.toMatchObject(
    failure('not-calculated', 'A2'),
  );
  const covered = await workbookWith('<row><c t="inlineStr"><is><t>Exported today</t></is></c></row>');
  await expect(readTable(covered, signal)).rejects.toMatchObject(failure('unknown-sheet', 'cover'));
  await expect(readTable(sample('letter.docx'), signal)).rejects.toMatchObject(failure('not-a-table'));
});

test('a long table arrives whole and in order', async () => {
  const numbers = Array.from({ length: 25_000 }, (_, index) => `${index}`);
  const rows = await inWorker.readTable(await saved('long.csv', `n,m\n${numbers.join(',x\n')},x`), signal);
  expect(rows.map(({ n }) => n)).toEqual(numbers);
});

test('a docx has its header, table, list numbers and notes, but not what was deleted', async () => {
  expect(await readDocument(sample('letter.docx'), signal)).toBe(`Example Ltd

Your order is ready.[1]
谢谢
Item\tCount\tPrice
Café table\t2\t€ 80.00
Chair\t\t€ 15.50
1. Pay
  a) by card
2. Collect

[1]\tUntil Friday.
`);
});

test.each(['ods', 'xls'])('an %s reads as the xlsx that it was saved from', async (kind) => {
  const [other, xlsx] = [sample(`customers.${kind}`), sample('customers.xlsx')];
  expect(await inWorker.readText(other, signal)).toBe(await readDocument(xlsx, signal));
  expect(await readTable(other, signal)).toEqual(await readTable(xlsx, signal));
  expect(await readTable(other, signal, { sheet: 'Cities' })).toEqual([{ City: 'Zürich', Country: 'CH' }]);
});

/** The sample spreadsheet with nothing but these rows. */
function spreadsheetWith(rows: string) {
  return changed('customers.ods', 'content.xml', () => `<spreadsheet><table name="One">${rows}</table></spreadsheet>`);
}

test('an ods spells out repeated cells, rows and spaces, and leaves out comments', async () => {
  const file = await spreadsheetWith(`
    <table-row number-rows-repeated="2">
      <table-cell number-columns-repeated="2"><annotation><p>Why?</p></annotation><p>a <s c="2"/>b</p></table-cell>
      <covered-table-cell/><table-cell value="7"/><table-cell number-columns-repeated="16380"/>
    </table-row>
    <table-row number-rows-repeated="1048574"><table-cell number-columns-repeated="16384"/></table-row>`);
  expect(await readDocument(file, signal)).toBe('a   b,a   b,,7\n'.repeat(2));
});

test('an odt has its table and notes, but not what was deleted', async () => {
  expect(await readDocument(sample('letter.odt'), signal)).toBe(
    'Your order is ready.[1]\n谢谢\nItem\tCount\tPrice\nCafé table\t2\t€ 80.00\nChair\t\t€ 15.50\nPay\nby card\nCollect\nUntil Friday.\n',
  );
});

test('a PDF is read column by column, and its table row by row', async () => {
  const text = await readDocument(sample('columns.pdf'), signal);
  const column = (side: string) =>
    [1, 2, 3].map((line) => `The ${side} column goes on with its line ${line}.`).join(' ');
  expect(text.replaceAll('\n', ' ')).toContain(`below it ${column('left')} ${column('right')} Item`);
  expect(text).toContain('\nCafé table\t2\t€ 80.00\n');
});

test('a PDF that was drawn out of order is read from the top, with its form and a word on its scanned page', async () => {
  expect(await readDocument(sample('form.pdf'), signal)).toBe(
    'Invoice\t4711\nName\tExample Ltd\nPaid\t[x]\nThank you\n\n[Page 2 has no text that could be read.]\n',
  );
});

test('a PDF in a Chinese font that is not embedded is read', async () => {
  expect(await readDocument(sample('cjk.pdf'), signal)).toBe('Invoice\n电子发票 金额 100\n');
});

async function halfOf(name: string) {
  const bytes = await readFile(sample(name));
  return saved(name, bytes.subarray(0, bytes.length / 2));
}

const REFUSED: [string, string, () => string | Promise<string>][] = [
  ['a locked PDF', 'file-encrypted', () => sample('locked.pdf')],
  ['a locked workbook', 'file-encrypted', () => sample('locked.xlsx')],
  ['half an old workbook', 'file-damaged', () => halfOf('customers.xls')],
  ['a scan without text', 'file-scanned', () => sample('scan.pdf')],
  ['half a workbook', 'file-damaged', () => halfOf('customers.xlsx')],
  ['half a PDF', 'file-damaged', () => halfOf('columns.pdf')],
  ['an empty docx', 'file-damaged', () => saved('a.docx', '')],
  ['an archive', 'file-unsupported', () => saved('a.zip', zipSync({ 'a.txt': strToU8('a') }))],
  ['a program', 'file-binary', async () => saved('a.txt', await readFile('/bin/sh'))],
  ['a folder', 'not-a-file', scratchFolder],
  ['a device', 'not-a-file', () => '/dev/zero'],
  [
    'a pipe',
    'not-a-file',
    async () => {
      const pipe = path.join(await scratchFolder(), 'pipe');
      execFileSync('mkfifo', [pipe]);
      return pipe;
    },
  ],
  ['a missing file', 'file-missing', () => sample('missing.txt')],
  [
    'a huge file',
    'file-too-large',
    async () => {
      const file = await saved('huge.txt', '');
      await truncate(file, 2 ** 32);
      return file;
    },
  ],
  [
    'a small zip that unpacks to too much',
    'file-too-large',
    () => {
      const zip = Buffer.from(zipSync({ 'xl/big.xml': new Uint8Array(100) }, { level: 0 }));
      zip.writeUInt32LE(401 * 2 ** 20, zip.indexOf('PK\x01\x02', 0, 'latin1') + 24);
      return saved('big.xlsx', zip);
    },
  ],
  [
    'one value repeated in every cell',
    'file-too-large',
    () =>
      spreadsheetWith(
        '<table-row number-rows-repeated="1048576"><table-cell number-columns-repeated="16384" value="1"/></table-row>',
      ),
  ],
  [
    'a value in the last of all cells',
    'file-too-large',
    () => workbookWith('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
  ],
];

test.each(REFUSED)('%s is refused as %s, by name', async (_, code, make) => {
  const file = await make();
  await expect(readDocument(file, signal)).rejects.toMatchObject(failure(code, file));
});

test('reading can be aborted', async () => {
  const controller = new AbortController();
  const reading = inWorker.readText(sample('columns.pdf'), controller.signal);
  controller.abort(new Error('Stopped'));
  await expect(reading).rejects.toBe(controller.signal.reason);
});

test('the time limit begins anew after each picture, and names the file', async () => {
  const file = sample('receipt.pdf');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const slowOcr = openDocuments({ read: async () => (vi.advanceTimersByTime(61_000), []) });
  await expect(slowOcr.readText(file, signal)).rejects.toMatchObject(failure('file-scanned', file));

  const reading = inWorker.readText(file, signal);
  vi.advanceTimersByTime(61_000);
  await expect(reading).rejects.toMatchObject(failure('file-too-large', `${file} took more than 60 seconds to read.`));
});

test('a fault of the OCR is not taken for a damaged file', async () => {
  const fault = new Error('No engine');
  const { readText } = openDocuments({ read: () => Promise.reject(fault) });
  await expect(readText(sample('receipt.pdf'), signal)).rejects.toBe(fault);
});
