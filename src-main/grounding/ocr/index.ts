import type { Capture } from '../../ports/device';
import type { Phrase, TextReader } from '../../ports/pictures';
import { checkCapture, PixelThread } from '../painter/pixel-thread';

export function createTextReader(): TextReader {
  const thread = new PixelThread<Capture, Phrase[]>('ocr');
  return {
    async read(capture, signal) {
      checkCapture(capture);
      // The caller keeps its pixels.
      const pixels = new Uint8Array(capture.pixels);
      return thread.run({ rect: capture.rect, pixels }, pixels.buffer, signal);
    },
    close: () => thread.close(),
  };
}
