import type { Sharp } from 'sharp';
import type { Rect, Size } from '../../../src-shared/geometry';
import type { Painter, PictureOrder } from '../../ports/pictures';
import { drawMarks } from './marks';
import { serve } from './pixel-thread';
import { type Box, type Colour, fill, type Raster, toRaster } from './raster';

const MASK: Colour = [64, 64, 64];

// Electron's GLib collides with the one inside native sharp. sharp has no switch for its wasm build, but falls
// back to it on a processor that it has no binary for. This `process` is the thread's own.
if (process.versions.electron && process.platform === 'linux') {
  Object.defineProperty(process, 'arch', { value: 'wasm32' });
}
const { default: sharp } = await import('sharp');
// No picture comes twice, and the cache would hold on to each.
sharp.cache(false);

function open({ rgb, width, height }: Raster): Sharp {
  return sharp(rgb, { raw: { width, height, channels: 3 } });
}

/** The wasm build gives a view of its shared heap, which the next picture would overwrite. */
async function bytesOf(pipeline: Sharp): Promise<Uint8Array> {
  const bytes = await pipeline.toBuffer();
  return bytes.buffer instanceof SharedArrayBuffer ? new Uint8Array(bytes) : bytes;
}

async function scale(raster: Raster, { width, height }: Size): Promise<Raster> {
  if (raster.width === width && raster.height === height) return raster;
  return { width, height, rgb: await bytesOf(open(raster).resize(width, height, { fit: 'fill' }).raw()) };
}

function encode(raster: Raster): Promise<Uint8Array> {
  // Colour at full resolution keeps thin boxes and coloured text sharp.
  return bytesOf(open(raster).jpeg({ quality: 85, chromaSubsampling: '4:4:4', optimiseCoding: false }));
}

/** Rounds outwards, so that no part of a secret is left. */
function maskBox(mask: Rect, origin: Rect): Box {
  const x = Math.floor(mask.x - origin.x);
  const y = Math.floor(mask.y - origin.y);
  const width = Math.ceil(mask.x + mask.width - origin.x) - x;
  return { x, y, width, height: Math.ceil(mask.y + mask.height - origin.y) - y };
}

async function paint({ capture, image, masks, marks }: PictureOrder): ReturnType<Painter['paint']> {
  const source = toRaster(capture);
  for (const mask of masks) fill(source, maskBox(mask, capture.rect), MASK);
  const raster = await scale(source, image);
  if (!marks) return { plain: await encode(raster) };
  const encodeMarked = async (): Promise<Uint8Array> => {
    // sharp is still reading the original, on another thread.
    const copy = { ...raster, rgb: new Uint8Array(raster.rgb) };
    drawMarks(copy, { screen: capture.rect, image }, marks);
    return encode(copy);
  };
  const [plain, marked] = await Promise.all([encode(raster), encodeMarked()]);
  return { plain, marked };
}

// libvips sets its operations up on first use, which is slow in wasm.
const rect = { x: 0, y: 0, width: 64, height: 64 };
await paint({ capture: { rect, pixels: new Uint8Array(64 * 64 * 4) }, image: { width: 40, height: 40 }, masks: [] });
serve(paint);
