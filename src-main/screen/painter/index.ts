import { moving } from '../../base/worker-calls';
import type { Painter } from '../../ports/pictures';
import { checkCapture, checkSize, PixelThread } from '../pixel-thread';

export function createPainter(): Painter {
  const thread = new PixelThread<Pick<Painter, 'paint'>>('painter');
  thread.running();
  return {
    async paint(order) {
      checkCapture(order.capture);
      checkSize('picture', order.image);
      const pixels = movable(order.capture.pixels);
      const moved = { ...order, capture: { rect: order.capture.rect, pixels } };
      return thread.running().call('paint', moving(moved, pixels.buffer as ArrayBuffer));
    },
    close: () => thread.close(),
  };
}

/** Copies only pixels that share their memory with something else, or cannot be read as 32-bit words. */
function movable(pixels: Uint8Array): Uint8Array {
  const alone = pixels.buffer instanceof ArrayBuffer && pixels.length * 2 > pixels.buffer.byteLength;
  return alone && pixels.byteOffset % 4 === 0 ? pixels : new Uint8Array(pixels);
}
