import type { DeviceDriver } from '../../ports/device';

type Env = Readonly<Record<string, string | undefined>>;

export function macosDriver(_env: Env): DeviceDriver {
  throw new Error('This device is not built yet.');
}
