import sharp from 'sharp';
import { afterAll } from 'vitest';
import { createTextReader } from '../../../src-main/screen/ocr';

/** Gives the words in a picture that a model was sent. */
export function usePictureReader() {
  const reader = createTextReader();
  afterAll(() => reader.close());
  return async (picture: Buffer) => {
    // Grey pixels are the same in any order of channels.
    const grey = await sharp(picture).greyscale().png().toBuffer();
    const { data, info } = await sharp(grey)
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const rect = { x: 0, y: 0, width: info.width, height: info.height };
    const phrases = await reader.read({ rect, pixels: new Uint8Array(data) }, new AbortController().signal);
    return phrases.map(({ text }) => text).join('\n');
  };
}
