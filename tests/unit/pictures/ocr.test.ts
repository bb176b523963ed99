import path from 'node:path';
import sharp from 'sharp';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { createTextReader } from '../../../src-main/screen/ocr';
import { createReading } from '../../../src-main/screen/ocr/reading';
import type { Capture } from '../../../src-main/ports/device';
import { centre, contains } from '../../../src-shared/geometry';

const { signal } = new AbortController();

/** Part of a canvas that Chromium drew: one form, light on the left and dark from x = 450. */
async function form({ left = 0, top = 0, width = 450, height = 500, scale = 1 } = {}): Promise<Capture> {
  const rect = { x: 1000, y: -200, width: width * scale, height: height * scale };
  const pixels = await sharp(path.join(import.meta.dirname, 'form.png'))
    .extract({ left, top, width, height })
    .resize(rect.width, rect.height)
    .ensureAlpha()
    .raw()
    .toBuffer();
  for (let at = 0; at < pixels.length; at += 4) pixels.subarray(at, at + 3).reverse();
  return { rect, pixels };
}

describe('the text reader', () => {
  const reader = createTextReader();
  afterAll(() => reader.close());
  const texts = async (capture: Capture) => (await reader.read(capture, signal)).map(({ text }) => text);
  const menusAndButtons = [
    ['Order details'],
    ['File', 'Edit', 'View', 'Help', '文件', '编辑', '视图', '帮助'],
    ['Submit order', 'OK', '保存'],
    ['Cancel', '取消订单', 'Save as...'],
  ].flat();

  test.each([
    ['light', 0],
    ['dark', 450],
  ])('gives each label of a %s form once, in order, and nothing else', async (_, left) => {
    expect(await texts(await form({ left }))).toEqual([
      ...menusAndButtons,
      ...'Total: $1,284.50|请输入用户名和密码|导出为 PDF 文件|Small grey hint text|7|8|9|+'.split('|'),
      ...'Remember me|自动登录|Forgot password?|The quick brown fox jumps over the lazy dog.'.split('|'),
      'Start',
      'user@example.com',
    ]);
  });

  test('reads the lines around a block cursor that touches the one above', async () => {
    const image = sharp(path.join(import.meta.dirname, 'terminal.png')).toColourspace('srgb');
    const { data: pixels, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    expect(await texts({ rect: { x: 0, y: 0, width: info.width, height: info.height }, pixels })).toEqual(
      expect.arrayContaining(['Room (Oak, Elm or Ash): Elm', 'Day (Mon to Fri): Mon', 'For:']),
    );
  });

  test('reads the same at twice the size', async () => {
    expect(await texts(await form({ height: 180, scale: 2 }))).toEqual(menusAndButtons);
  });

  test('gives bounds on the screen, and leaves the pixels to the caller', async () => {
    const capture = await form();
    const label = (await reader.read(capture, signal)).find(({ text }) => text === 'Cancel')!;
    expect(contains({ x: 1026, y: -56, width: 46, height: 14 }, centre(label.bounds))).toBe(true);
    expect(label.bounds.width).toBeLessThan(55);
    expect(Buffer.compare(capture.pixels, (await form()).pixels)).toBe(0);
  });

  test('finds nothing in an empty window or a single pixel, and refuses a torn capture', async () => {
    expect(await texts(await form({ height: 10 }))).toEqual([]);
    const dot = await form({ width: 1, height: 1 });
    expect(await texts(dot)).toEqual([]);
    await expect(texts({ ...dot, pixels: new Uint8Array(3) })).rejects.toThrow('3 bytes');
  });

  test('an abort rejects without waiting for the thread, which reads on afterwards', async () => {
    const controller = new AbortController();
    const capture = await form({ height: 50 });
    const outcome = reader.read(capture, controller.signal).catch((error: unknown) => error);
    controller.abort('stopped');
    expect(await Promise.race([outcome, new Promise((resolve) => setImmediate(resolve, 'waiting'))])).toBe('stopped');
    await expect(reader.read(capture, controller.signal)).rejects.toBe('stopped');
    expect(await texts(capture)).toEqual(['Order details']);
  });
});

describe('reading again', () => {
  async function recognitions(captures: Capture[], capacity?: number) {
    const recognise = vi.fn(async () => 'text');
    const read = createReading(recognise, capacity);
    const counts = [];
    for (const capture of captures) {
      await read(capture, signal);
      counts.push(recognise.mock.calls.length);
      recognise.mockClear();
    }
    return counts;
  }

  test('recognises only a new line, and not what has scrolled', async () => {
    const [short, long] = [await form({ height: 380 }), await form({ height: 420 })];
    const counts = await recognitions([short, short, long, await form({ top: 50, height: 370 })]);
    expect(counts[0]).toBeGreaterThan(20);
    expect(counts.slice(1)).toEqual([0, 1, 0]);
  });

  test('a blinking caret costs nothing', async () => {
    const withCaret = await form();
    for (let y = 186; y < 204; y++) withCaret.pixels.fill(0, (y * 450 + 136) * 4, (y * 450 + 137) * 4);
    expect((await recognitions([await form(), withCaret]))[1]).toBe(0);
  });

  test('forgets the oldest text when its memory is full', async () => {
    const [title, sentence] = [await form({ height: 50 }), await form({ top: 380, height: 40 })];
    expect(await recognitions([title, sentence, sentence, title], 1)).toEqual([1, 1, 0, 1]);
  });
});
