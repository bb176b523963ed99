import { moving } from '../../base/worker-calls';
import type { TextReader } from '../../ports/pictures';
import { checkCapture, checkSize, PixelThread } from '../pixel-thread';

export function createTextReader(): TextReader {
  const thread = new PixelThread<Omit<TextReader, 'close'>>('ocr');
  return {
    async read(capture, signal) {
      checkCapture(capture);
      // The caller keeps its pixels.
      const pixels = new Uint8Array(capture.pixels);
      return thread.running().call('read', moving({ rect: capture.rect, pixels }, pixels.buffer), signal);
    },
    async readLine(line, signal) {
      checkSize('line', line);
      const data = new Uint8Array(line.data);
      return thread.running().call('readLine', moving({ ...line, data }, data.buffer), signal);
    },
    close: () => thread.close(),
  };
}
