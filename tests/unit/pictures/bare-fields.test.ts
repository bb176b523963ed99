import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { judge } from '../../../src-main/script/input/ocr-match';
import { fieldsOf } from '../../../src-main/screen/bare/boxes';
import { type Content, contentOf } from '../../../src-main/screen/bare/content';
import { fieldOfLabel } from '../../../src-main/screen/bare/label-field';
import { Snapshot } from '../../../src-main/screen/bare/snapshot';
import { createTextReader } from '../../../src-main/screen/ocr';
import type { Phrase } from '../../../src-main/ports/pictures';

interface Part {
  svg: string;
  phrase?: Phrase;
}

/** Every character is 9 pixels wide. */
const words = (text: string, x: number, y: number): Part => ({
  svg: `<text x="${x}" y="${y + 12}" font-family="DejaVu Sans Mono" font-size="15">${text}</text>`,
  phrase: { text, bounds: { x, y, width: 9 * text.length, height: 13 } },
});
const box = (x: number, y: number, { width = 150, height = 26, fill = '#fff', radius = 0 } = {}): Part => ({
  svg: `<rect x="${x - 0.5}" y="${y - 0.5}" width="${width}" height="${height}" rx="${radius}" fill="${fill}" stroke="#777"/>`,
});

async function draw(parts: Part[], ground = '#ddd'): Promise<Snapshot> {
  const rect = { x: 0, y: 0, width: 640, height: 200 };
  const body = `<rect width="100%" height="100%" fill="${ground}"/>${parts.map(({ svg }) => svg).join('')}`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${rect.width}" height="${rect.height}">${body}</svg>`;
  return new Snapshot({ rect, pixels: new Uint8Array(await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer()) });
}

describe('the field of a label', () => {
  const label = words('Town', 20, 26);
  const unread = { svg: words('Customer', 100, 26).svg };
  const button = [box(100, 20, { width: 74, fill: '#eee' }), words('Delete', 110, 26)];

  test.each<[string, Part[], [x: number, y: number] | undefined]>([
    ['beside it', [box(100, 20), box(100, 60), words('Street', 20, 66)], [100, 20]],
    ['the nearer of two columns', [box(100, 20), words('Street', 300, 26), box(400, 20)], [100, 20]],
    ['past a mark', [words('*', 62, 26), box(100, 20)], [100, 20]],
    ['below it', [box(20, 46), words('Street', 300, 26), box(300, 46)], [20, 46]],
    [
      'below it, though a tall field reaches past',
      [box(20, 46), box(300, 4, { height: 150 }), words('Notes', 240, 6)],
      [20, 46],
    ],
    ['the one that it is the hint of', [box(14, 20), box(180, 20)], [14, 20]],
    [
      "in a table's next cell",
      [box(10, 14, { width: 80, height: 40 }), box(90, 14, { width: 200, height: 40 }), box(100, 20)],
      [100, 20],
    ],
    ['none, when the next on its line has a label', [words('Street', 100, 26), box(200, 20)], undefined],
    ['none, when OCR has missed that label', [unread, box(200, 20)], undefined],
    ["none, when the one below is the next line's", [words('Street', 20, 56), box(90, 50)], undefined],
    ['none, when a button is beside it', [...button, box(200, 20)], undefined],
    ['none, when a tick box is beside it', [box(100, 26, { width: 14, height: 14 })], undefined],
  ])('is %s', async (_, parts, corner) => {
    const phrases = [label, ...parts].flatMap(({ phrase }) => phrase ?? []);
    for (const ground of ['#ddd', '#fff']) {
      const found = fieldOfLabel(await draw([...parts, label], ground), label.phrase!.bounds, phrases);
      expect(found && [found.x, found.y], ground).toEqual(corner);
    }
  });
});

describe('what a field shows', () => {
  const reader = createTextReader();
  afterAll(() => reader.close());
  const caret = (x: number): Part => ({ svg: `<rect x="${x}" y="23" width="1" height="19"/>` });
  async function shown(...parts: Part[]): Promise<Content> {
    const snapshot = await draw([box(20, 20, { width: 200, radius: 4 }), ...parts]);
    const field = fieldsOf(snapshot).find(({ isFramed }) => isFramed)!;
    return (await contentOf(reader, snapshot, field, undefined, new AbortController().signal))!;
  }

  test('is read without its caret, and without an arrow at its end', async () => {
    expect(await shown(words('250', 28, 26), caret(56), words('v', 204, 26))).toMatchObject({ text: '250', marks: 3 });
  });

  test('keeps the stems of its letters', async () => {
    expect((await shown(words('Tower', 28, 26))).text).toBe('Tower');
  });

  test('proves nothing of a password', async () => {
    expect(judge('correct horse', await shown(words('•'.repeat(13), 28, 26)))).toBe('unknown');
  });
});

describe('a reading', () => {
  const reading = (text: string, more: Partial<Content> = {}): Content => ({
    text,
    confidence: 95,
    marks: text.replaceAll(' ', '').length,
    isFull: false,
    isEven: false,
    ...more,
  });

  test.each<[string, string, Content, string?]>([
    ['passed', '250', reading('250')],
    ['passed', '5550123', reading('(555) 01-23')],
    ['passed', ' Lane', reading('Mill Lane'), 'Mill'],
    ['failed', '250', reading('25075')],
    ['failed', '250', reading('2501')],
    ['failed', '2.50', reading('250')],
    ['failed', 'Leeds', reading('Leed')],
    ['failed', 'Leeds', reading('Bristol')],
    ['failed', 'Leeds', reading('York'), 'York'],
    ['failed', 'the long and winding road', reading('something else entire', { isFull: true })],
    ['unknown', '250', reading('25075', { confidence: 40 })],
    ['unknown', '250', reading('250', { marks: 4 })],
    ['unknown', '250', reading('-250')],
    ['unknown', '250', reading('2.50')],
    ['unknown', '2.50', reading('250', { marks: 4 })],
    ['unknown', 'AB10 5S', reading('ABIO 55')],
    ['unknown', 'corner', reading('comer')],
    ['unknown', 'Привет', reading('Mpuser')],
    ['unknown', '50', reading('2505'), '250'],
    ['unknown', 'the long and winding road', reading('g and winding road', { isFull: true })],
  ])('is %s for %j: %j', (status, typed, content, old) => {
    expect(judge(typed, content, old)).toBe(status);
  });
});
