import { createHash } from 'node:crypto';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../../src-main/storage/documents/encoding';

const SAMPLES = {
  'windows-1252': [
    'Müller',
    'Größe;Maße\nFüße;Straße',
    'it’s “fine” – €5…',
    'name,city\nJoão,São Paulo\nConceição,INFORMAÇÃO',
    '«\u00a0Créée à Genève\u00a0»',
    '20°C ±½ £3',
    'Hyvää päivää, Šárka',
  ],
  gbk: [
    '姓名,城市\n张伟,北京',
    '你好',
    'id,name\n1,王芳\n2,刘洋',
    '请把PDF文件发给我，谢谢。',
    'sex\n男\n女',
    '陈鑫,朱镕基',
  ],
  shift_jis: [
    '名前,住所\n山田,東京',
    'テスト',
    'こんにちは',
    'id,name\n1,佐藤\n2,鈴木',
    'PDFを送ってください。',
    '氏名,カナ\n田中太郎,ﾀﾅｶﾀﾛｳ',
  ],
  'windows-1251': ['Пожалуйста, отправьте отчёт о продажах за прошлый месяц до конца недели.'],
  big5: ['請在本週結束之前把上個月的銷售報告寄給我，我們會在下星期一的會議上討論這些問題，謝謝你的幫忙。'],
  'euc-kr': ['이번 주가 끝나기 전에 지난달의 판매 보고서를 보내 주시기 바랍니다. 다음 주 회의에서 이야기하겠습니다.'],
};

test.each(Object.entries(SAMPLES).flatMap(([encoding, texts]) => texts.map((text) => [text, encoding])))(
  '%j is read from %s',
  (text, encoding) => {
    expect(decodeText(iconv.encode(text, encoding))).toBe(text);
  },
);

test.each(
  ['utf-8', 'utf-16le', 'utf-16be'].flatMap((encoding) => [true, false].map((addBOM) => ({ encoding, addBOM }))),
)('$encoding, byte order mark $addBOM', ({ encoding, addBOM }) => {
  expect(decodeText(iconv.encode('Zoë\t一 😀\r\nline\rlast\n', encoding, { addBOM }))).toBe('Zoë\t一 😀\nline\nlast\n');
});

test('an accent far into the file decides its encoding', () => {
  expect(decodeText(Buffer.from(`${'plain\n'.repeat(20_000)}café`, 'latin1'))?.slice(-4)).toBe('café');
});

test('UTF-8 that was cut off stays UTF-8', () => {
  expect(decodeText(Buffer.from('请把文件发给我').subarray(0, -1))).toBe('请把文件发给\ufffd');
});

test('a log with colours and a stray zero is text', () => {
  const log = `${'\x1b[32mok\x1b[0m started\n'.repeat(5)}\0`;
  expect(decodeText(Buffer.from(log))).toBe(log);
});

test('noise and zeros are not text', () => {
  const noise = Array.from({ length: 50 }, (_, seed) =>
    createHash('shake256', { outputLength: 512 }).update(`${seed}`).digest(),
  );
  const binaries = [
    ...noise,
    Buffer.alloc(100),
    Buffer.from([0, 1, 2, 3]),
    Buffer.from(new Uint16Array([1, 2, 3, 4, 5]).buffer),
  ];
  expect(binaries.map(decodeText).filter((text) => text !== undefined)).toEqual([]);
});
