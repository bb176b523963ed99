import type { Capture } from '../../ports/device';
import type { Guess, Phrase, Plane, TextReader } from '../../ports/pictures';
import { checkCapture, checkSize, PixelThread } from '../painter/pixel-thread';

export type Job = Capture | { line: Plane };

export function createTextReader(): TextReader {
  const thread = new PixelThread<Job, Phrase[] | Guess>('ocr');
  return {
    async read(capture, signal) {
      checkCapture(capture);
      // The caller keeps its pixels.
      const pixels = new Uint8Array(capture.pixels);
      return thread.run({ rect: capture.rect, pixels }, pixels.buffer, signal) as Promise<Phrase[]>;
    },
    async readLine(line, signal) {
      checkSize('line', line);
      const data = new Uint8Array(line.data);
      return thread.run({ line: { ...line, data } }, data.buffer, signal) as Promise<Guess>;
    },
    close: () => thread.close(),
  };
}
