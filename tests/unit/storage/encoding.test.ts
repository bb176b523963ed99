import { createHash } from 'node:crypto';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../../src-main/documents/encoding';

const table = (names: string) => `Name;Count\n${names.replaceAll(' ', ';1\n')};1\n`;

const SAMPLES = {
  'windows-1252': [
    'Müller',
    'Größe;Maße\nFüße;Straße',
    'it’s “fine” – €5…',
    'name,city\nJoão,São Paulo\nConceição,INFORMAÇÃO',
    'Nom;Ville\nHélène Lefèvre;Besançon\nFrançois;Nîmes',
    'Item,Price\nBolts,£5\nNuts,£6',
    'Hyvää päivää, Šárka',
    `Customers of March;\nCOMPANY NAME;number\n${'Société 1;00001\n'.repeat(12)}`,
  ],
  gbk: ['姓名,城市\n张伟,北京', '你好', 'id,name\n1,王芳\n2,刘洋', '请把PDF文件发给我，谢谢。', 'sex\n男\n女'],
  shift_jis: ['名前,住所\n山田,東京', 'テスト', 'こんにちは', '氏名,カナ\n田中太郎,ﾀﾅｶﾀﾛｳ'],
  'windows-1251': ['Пожалуйста, отправьте отчёт о продажах за прошлый месяц до конца недели.', table('Иван Ольга')],
  'windows-1253': [table('Αθήνα Πάτρα')],
  big5: ['請在本週結束之前把上個月的銷售報告寄給我，我們會在下星期一的會議上討論這些問題，謝謝你的幫忙。'],
  'euc-kr': ['이번 주가 끝나기 전에 지난달의 판매 보고서를 보내 주시기 바랍니다.', table('대구 인천')],
};

test.each(Object.entries(SAMPLES).flatMap(([encoding, texts]) => texts.map((text) => [text, encoding])))(
  '%j is read from %s',
  (text, encoding) => {
    expect(decodeText(iconv.encode(text, encoding))).toBe(text);
  },
);

test.each([
  ['PDFを送ってください。', 'shift_jis'],
  [table('Plzeň Třebíč Děčín'), 'windows-1250'],
  ['Town;Amount\nGyőr;10\nPécs;10\n', 'windows-1250'],
  [table('İzmir Muğla Eskişehir'), 'windows-1254'],
  [table('ｻﾄｳ ｽｽﾞｷ ｷｮｳﾄ'), 'shift_jis'],
  ['陈鑫,朱镕基', 'gbk'],
])('%j in %s fits other encodings too, and is refused until one is named', (text, encoding) => {
  const bytes = iconv.encode(text, encoding);
  expect(() => decodeText(bytes)).toThrow('its encoding is unclear');
  expect(decodeText(bytes, encoding)).toBe(text);
});

test('an encoding that does not exist is refused by name', () => {
  expect(() => decodeText(Buffer.from('a'), 'klingon')).toThrow('"klingon"');
});

test.each(
  ['utf-8', 'utf-16le', 'utf-16be'].flatMap((encoding) => [true, false].map((addBOM) => ({ encoding, addBOM }))),
)('$encoding, byte order mark $addBOM', ({ encoding, addBOM }) => {
  expect(decodeText(iconv.encode('Zoë\t一 😀\r\nline\rlast\n', encoding, { addBOM }))).toBe('Zoë\t一 😀\nline\nlast\n');
});

test.each([
  ['latin1', 20_000],
  ['utf8', 50_000],
] as const)('an accent far into a file in %s is read', (encoding, lines) => {
  expect(decodeText(Buffer.from(`${'plain\n'.repeat(lines)}café\n`, encoding))?.slice(-5)).toBe('café\n');
});

test('UTF-8 that was cut off stays UTF-8', () => {
  expect(decodeText(Buffer.from('请把文件发给我').subarray(0, -1))).toBe('请把文件发给\ufffd');
});

test('a log with colours and a stray zero is read once its encoding is named', () => {
  const log = `${'\x1b[32mok\x1b[0m started\n'.repeat(5)}\0`;
  expect(decodeText(Buffer.from(log), 'utf-8')).toBe(log);
});

test('noise and zeros are not text', () => {
  const noise = Array.from({ length: 50 }, (_, seed) =>
    createHash('shake256', { outputLength: 512 }).update(`${seed}`).digest(),
  );
  const binaries = [...noise, Buffer.alloc(100), Buffer.from([0, 1, 2, 3])];
  expect(binaries.map((bytes) => decodeText(bytes)).filter((text) => text !== undefined)).toEqual([]);
});
