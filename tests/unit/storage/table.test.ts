import { expect, test } from 'vitest';
import { rowsOf } from '../../../src-main/documents/content';
import type { TableOptions } from '../../../src-shared/reading';
import { failure } from './scratch';

const rows = (text: string, options?: TableOptions) => rowsOf(Buffer.from(text), 'table.csv', options);

const SAVED = {
  commas: 'Name,Zip,Price\n"Lee, Ann",01067,"1,5"\nBo,00420,\n',
  semicolons: 'Name;Zip;Price\r\nLee, Ann;01067;1,5\r\nBo;00420;',
  tabs: 'Name\tZip\tPrice\nLee, Ann\t01067\t1,5\nBo\t00420\t\n',
  bars: 'Name|Zip|Price\nLee, Ann|01067|1,5\nBo|00420\n',
  'a sep= line': '\ufeffsep=:\nName:Zip:Price\nLee, Ann:01067:1,5\nBo:00420:\n',
  padding: ' Name , Zip, Price\n"Lee, Ann", 01067, "1,5"\nBo, 00420, \n',
  titles: 'Customers, by name\nExported;2024-01-31\n\nName;Zip;Price\nLee, Ann;01067;1,5\nBo;00420;\n',
  'padded titles': 'Customers;;\nBy:;Sales;\nName;Zip;Price\nLee, Ann;01067;1,5\nBo;00420;\n',
  'empty rows': '\n;;\nName;Zip;Price\n\nLee, Ann;01067;1,5\n ; ;\nBo;00420;\n\n',
  margins: ';Name;Zip;Price;\n;Lee, Ann;01067;1,5;\n;Bo;00420;;\n',
  'a code fence': '```csv\nName;Zip;Price\nLee, Ann;01067;1,5\nBo;00420;\n```\n',
};

test.each(Object.entries(SAVED))('the same rows come from a file with %s', async (_, text) => {
  expect(await rows(text)).toEqual([
    { Name: 'Lee, Ann', Zip: '01067', Price: '1,5' },
    { Name: 'Bo', Zip: '00420', Price: '' },
  ]);
});

test.each([
  ['a,a,,a 2\n1,2,3,4', [{ a: '1', 'a 3': '2', 'Column 3': '3', 'a 2': '4' }]],
  [',2023,2024\nSales,1,2', [{ 'Column 1': 'Sales', 2023: '1', 2024: '2' }]],
  ['a,b,\n1,2,remark', [{ a: '1', b: '2', 'Column 3': 'remark' }]],
  ['a,,,,e\n1,2,3,4,5', [{ a: '1', 'Column 2': '2', 'Column 3': '3', 'Column 4': '4', e: '5' }]],
  ['a,b\n" two\n""lines"" ",5" nail', [{ a: ' two\n"lines" ', b: '5" nail' }]],
  ['Name\nAnn\nLee, Bo\nCy', [{ Name: 'Ann' }, { Name: 'Lee, Bo' }, { Name: 'Cy' }]],
  ['Guests\n\nName\nAnn\nBo', [{ Name: 'Ann' }, { Name: 'Bo' }]],
  ['# Exported today\nName\nAnn', [{ Name: 'Ann' }]],
  ['__proto__,b\n1,2', [JSON.parse('{"__proto__":"1","b":"2"}')]],
  ['a,b,\nx,y,"two\nlines"', [{ a: 'x', b: 'y', 'Column 3': 'two\nlines' }]],
  ['a,b\n', []],
  ['', []],
])('%j', async (text, expected) => {
  expect(await rows(text)).toEqual(expected);
});

test.each([
  ['a,b\n1,2\n3,Lee, Ann\n5,6', '3 values on line 3'],
  ['a,b\nLee, Ann,2', '3 values on line 2'],
  ['a,b\n1,2\n3,"open\n5,6', 'starts on line 3'],
])('%j is refused, not guessed at', async (text, words) => {
  await expect(rows(text)).rejects.toMatchObject(failure('bad-table', words));
});

const HEAD = 'Town;Item;Amount\n';
const BODY = 'Leeds;Bolts;30\nYork;Nuts;45\nHull;Pins;12\n';
const ORDERS = HEAD + BODY;
const FOREIGN = 'Filiale;Ware;Erlös\n' + BODY;
const YEARS = 'Branch;2024;2025\nLeeds;30;34\nYork;45;41\nHull;12;19\n';
const PEOPLE = 'Name;Town;Team\nAnn;Leeds;Red\nBo;York;Blue\nCy;Hull;Green\n';
const PAIRS = 'Town;Amount\nLeeds;30\nYork;45\n';

test.each([
  ['Open orders;;Printed today\n', ORDERS],
  ['Open orders;2026-03-02;\n', ORDERS],
  ['Open orders;March\n', FOREIGN],
  ['Acme Ltd;Open orders;Page one\n', ORDERS],
  ['Acme Ltd\nOpen orders;;2 March 2026\nFor:;Sales\n', ORDERS],
  ['Account;Main;EUR\nFrom;2026-03-01;2026-03-31\n\n', ORDERS],
  ['Sales by branch;in thousands;\n', YEARS],
  ['Sales by branch;;in thousands\n', YEARS],
  ['Staff list;March;\n', PEOPLE],
  ['Open orders;March\n', PAIRS],
  ['Exported;2026-03-02\n\n', PAIRS],
])('the title %j is passed over', async (title, table) => {
  const clean = await rows(table);
  expect(clean).toHaveLength(table.trim().split('\n').length - 1);
  expect(await rows(title + table)).toEqual(clean);
});

test.each([
  ['Town;Amount;\n;Net;Tax\n', ['Town', 'Amount Net', 'Amount Tax']],
  ['Town;Amount;Amount\nTown;Net;Tax\n', ['Town', 'Amount Net', 'Amount Tax']],
  ['Town;2024;;2025;\n;Net;Tax;Net;Tax\n', ['Town', '2024 Net', '2024 Tax', '2025 Net', '2025 Tax']],
  [';Plan;;Real;\nTown;Net;Tax;Net;Tax\n', ['Town', 'Plan Net', 'Plan Tax', 'Real Net', 'Real Tax']],
])('the header %j is joined', async (header, names) => {
  const figures = (value: number) => `;${value}`.repeat(names.length - 1);
  const got = await rows(`${header}Leeds${figures(30)}\nYork${figures(45)}\n`);
  expect(got.map(Object.keys)).toEqual([names, names]);
});

test.each([
  ['no header', BODY, 'none', 3],
  ['no header above codes', 'ORD-1;Leeds\nORD-2;York\n', 'none', 2],
  ['no header above addresses', 'Ann;ann@example.com\nBo;bo@example.com\n', 'none', 2],
  ['no header above a list', '1001\n1007\n1009\n', 'none', 3],
  ['no header above repeated words', 'Ann;Leeds\nBo;York\nCy;Leeds\n', 'none', 3],
  ['no header above round figures', 'Ann;10;20;30\nBo;4;9;2\nCy;7;7;1\n', 'none', 3],
  ['names among its records', 'Field;Answer\nName;Ann\nAge;30\nHeight;170\n', 1, 3],
  ['one record alone', 'Leeds;Bolts;30\n', 'none', 1],
  ['a line of units', `${HEAD};;EUR\n${BODY}`, '1-2', 3],
  ['a title as wide as its table', 'Umsatz;März\nFiliale;Erlös\nLeeds;30\nYork;45\n', 2, 2],
  ['a title above unknown words', 'Liste;März;\nWer;Wo;Was\nAnn;Leeds;Rot\nBo;York;Blau\n', 2, 2],
])('a file with %s is refused, until its header is named', async (_, text, header, count) => {
  await expect(rows(text)).rejects.toMatchObject(failure('bad-header', 'header'));
  expect(await rows(text, { header })).toHaveLength(count);
});

test.each([
  'Total;;87',
  'TOTAL:;;87,00',
  ';Total;87',
  ';;87',
  'Total;all items;87',
  'Total (3 orders);;87',
  'Gesamtsumme;;87',
  'Итого;;87',
  '合计;;87',
  '\nGrand total;;€ 87.00\nPrinted by the stock system on Monday',
  '\nSource: the stock system',
  HEAD,
])('the closing line %j is no record', async (line) => {
  expect(await rows(ORDERS + line)).toEqual(await rows(ORDERS));
});

test('subtotals, and a total at the top, are no records', async () => {
  const grouped = 'Leeds;Bolts;30\nYork;Nuts;45\nNorth total;;75\nHull;Pins;12\nSubtotal;;12\nTotal;;87';
  expect(await rows(HEAD + grouped)).toEqual(await rows(ORDERS));
  expect(await rows(`${HEAD}Total;;87\n${BODY}`)).toEqual(await rows(ORDERS));
  expect(await rows(`${PAIRS}Total;75`)).toEqual(await rows(PAIRS));
});

test.each(['Total;;90', 'Total;Diesel;80', 'All towns;;87', 'Average;;29', 'Total;;87\nVAT;;17.40', '\nBath'])(
  'the closing line %j is refused, until it is settled',
  async (line) => {
    await expect(rows(ORDERS + line)).rejects.toMatchObject(failure('unclear-total', line.match(/\w+(?=[^\n]*$)/)![0]));
    expect(await rows(ORDERS + line, { totals: 'skip' })).toHaveLength(3);
    expect(await rows(ORDERS + line, { totals: 'include' })).toHaveLength(3 + line.trim().split('\n').length);
  },
);

test.each([
  `${ORDERS}Totnes;Pins;87`,
  `${ORDERS}Total Tools;Pins;8`,
  `${ORDERS}Bath;;8`,
  'Id;Count;Note\n1;5;a\n2;6;b\n3;9;',
  'Id;Name;Town\n1;Ann;Leeds\n2;Bo;York\n3;Total Tools;',
  'Name;Count;Note\nAnn;1;a\nBo;1;b\nCy;2;',
  'Date;Text;Debit;Credit\n2026-03-01;Rent;80;\n2026-03-02;Fee;5;\n2026-03-03;Refund;;85',
  `${ORDERS}Bath;;`,
  `${HEAD}Total;Diesel;80\n${BODY}`,
  `${HEAD}Bath;Pins;n/a\n${BODY}`,
  `${HEAD}Bath;;\n${BODY}`,
  `${HEAD};Pins;8\n${BODY}`,
  'Name;Size\nAnn;M\nBo;38\nCy;40',
  'Model;36;38;40\nBoot;3;0;7\nShoe;1;2;9',
  'Branch;Jan 2026;Feb 2026\nLeeds;3;4\nYork;5;6',
  'Branch;2026-01-31;2026-02-28\nLeeds;3;4\nYork;5;6',
  'Town;2024\nLeeds;30\nYork;45',
  'Who;Q1;Q2\nAnn;3;4\nBo;5;6',
  ';Name;Town\n0;Ann;Leeds\n1;Bo;York',
  'Name;Town;Mail\nAnn;Leeds;\nBo;York;bo@example.com\nCy;Hull;cy@example.com',
  'Name;Address\nAnn;Rose Cottage\nBo;2 High St\nCy;14 Low Rd',
  'Wer;Wo\nAnn;Rose Cottage\nBo;2 High St\nCy;14 Low Rd',
  'Metric;Value\nTotal assets;90\nTotal debts;40\nStaff;7',
])('every line of %j below the first is a record', async (text) => {
  expect(await rows(text)).toHaveLength(text.trim().split('\n').length - 1);
});

test.each([
  ['Name;Hours\nAnn;1:30\nBo;2:15\nTotal;3:45', 'Total'],
  [`${PAIRS}Summe;75\nMwSt;14\nGesamt;89`, 'MwSt'],
  [`${HEAD}North;;\n${BODY}South;;\nBath;Nuts;45`, 'North'],
])('%j is refused for its line %s', async (text, word) => {
  await expect(rows(text)).rejects.toMatchObject(failure('unclear-total', word));
});

test.each([
  'Thanks;;;\n;for reading;;',
  'Approved;;;by Ann',
  ';Figures are provisional;;\nEnd;;;',
  ';;to be;continued',
])('the remarks %j right below the records are refused, and can be left out', async (remarks) => {
  const table = 'Name;Job;Age;Born\nAnn;actor;69;1947-01-08\nBo;author;60;1956-10-21\nCy;coach;90;1926-10-18\n';
  await expect(rows(table + remarks)).rejects.toMatchObject(failure('unclear-total', 'line 5'));
  expect(await rows(table + remarks, { totals: 'skip' })).toEqual(await rows(table));
  expect(await rows(`${table}Di;actor;;`)).toHaveLength(4);
});

test('a second table below the first is refused', async () => {
  await expect(rows(`${ORDERS}\nReturns\nName;Date;Count\nAnn;2026-03-02;1\nBo;2026-03-04;2`)).rejects.toMatchObject(
    failure('bad-table', 'second table'),
  );
});
