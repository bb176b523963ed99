import type { AppWindow, Screen } from '../../ports/device';
import type { RawFile } from '../../ports/raw';
import { cutOut } from '../android/capture';
import { rectToCapture } from '../screens';

export async function stillScreen({ screen, picture }: RawFile, windows: AppWindow[]): Promise<Screen> {
  const { default: sharp } = await import('sharp');
  const image = sharp(Buffer.from(picture, 'base64')).toColourspace('srgb').ensureAlpha().raw();
  const { data, info } = await image.toBuffer({ resolveWithObject: true });
  if (info.width !== screen.width || info.height !== screen.height)
    throw new Error('its picture is not the size of its screen');
  return {
    bounds: async () => screen,
    windows: async () => windows,
    async capture(region) {
      const rect = rectToCapture(region, screen);
      const within = { ...rect, x: rect.x - screen.x, y: rect.y - screen.y };
      return { rect, pixels: cutOut({ ...info, data, isRedFirst: true }, screen, within).pixels };
    },
    activate: async () => {},
    exclude() {},
    onRedraw: () => () => {},
  };
}
