import type { DeviceDriver } from '../../ports/device';

export function osworldDriver(_url: string): DeviceDriver {
  throw new Error('This device is not built yet.');
}
