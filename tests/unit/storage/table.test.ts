import { expect, test } from 'vitest';
import { rowsOf } from '../../../src-main/storage/documents/content';
import { failure } from './scratch';

const rows = (text: string) => rowsOf(Buffer.from(text), 'table.csv');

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
