import type { DeviceDriver } from '../../ports/device';

type Env = Readonly<Record<string, string | undefined>>;

export function virtualDriver(_env: Env, _home: string): DeviceDriver {
  throw new Error('This device is not built yet.');
}
