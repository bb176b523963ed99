import sharp, { type Sharp } from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { Sandbox } from '../../src-main/script/sandbox';
import { createTextReader } from '../../src-main/screen/ocr';
import { openDocuments } from '../../src-main/documents/reader';
import { sample, saved, workbookWith } from '../support/documents';

const ocr = createTextReader();
const { readText, readTable } = openDocuments(ocr);
const { signal } = new AbortController();
afterAll(() => ocr.close());

const LINES = ['Acme Hardware Ltd', 'Receipt 58213', 'Hexagon bolts 12.50', 'Total 48.20'];
const PAPER = '#f4f1ea';

async function receipt() {
  const lines = LINES.map((line, at) => `<text x="80" y="${100 + 60 * at}">${line}</text>`).join('');
  const svg = `<svg width="700" height="400" font-family="DejaVu Sans" font-size="34" fill="#222">${lines}</svg>`;
  return sharp(await sharp(Buffer.from(svg)).flatten({ background: PAPER }).png().toBuffer());
}

test.each<[string, (picture: Sharp) => Sharp]>([
  ['a PNG', (picture) => picture.png()],
  [
    'a photo that its camera marked as turned',
    (picture) => picture.rotate(270).withMetadata({ orientation: 6 }).jpeg(),
  ],
  ['a photo on its side', (picture) => picture.rotate(90).jpeg()],
  ['a scan that is upside down and askew', (picture) => picture.rotate(174, { background: PAPER }).tiff()],
])('%s is read, and says that it was recognised', async (_, save) => {
  const text = await readText(await saved('download', await save(await receipt()).toBuffer()), signal);
  expect(text.split('\n')).toEqual([...LINES, expect.stringContaining('may have mistakes'), '']);
});

test("a scanner's black-and-white PDF is read", async () => {
  const text = await readText(sample('receipt.pdf'), signal);
  expect(text).toBe(`${LINES.join('\n')}\n[Page 1: text recognised in a picture, which may have mistakes.]\n`);
});

test('a picture without text is refused', async () => {
  const blank = sharp({ create: { width: 200, height: 200, channels: 3, background: PAPER } });
  await expect(readText(await saved('wall.png', await blank.png().toBuffer()), signal)).rejects.toThrow('no text');
});

test('an export of 120,000 rows reaches a script whole', async () => {
  const row = (...cells: string[]) =>
    `<row>${cells.map((cell) => `<c t="inlineStr"><is><t>${cell}</t></is></c>`).join('')}</row>`;
  const body = Array.from({ length: 120_000 }, (_, n) =>
    row(`A-${n + 1}`, `${'Galvanised washers, '.repeat(4)}lot ${n}`),
  );
  const value = await readTable(await workbookWith(row('Id', 'Item') + body.join('')), signal);
  const sandbox = new Sandbox();
  const script = "const rows = files.rows('a'); return [rows.length, rows.at(-1).Id]";
  const ending = await sandbox.run(script, null, async () => ({ value }), signal).finally(() => sandbox.close());
  expect(ending).toEqual({ value: [120_000, 'A-120000'] });
});
