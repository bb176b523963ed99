import type { DeviceDriver } from '../../ports/device';
import type { DeviceChoice } from '../../../src-shared/devices';
type Env = Readonly<Record<string, string | undefined>>;

export function androidDriver(_env: Env, _serial?: string): DeviceDriver {
  throw new Error('This device is not built yet.');
}

/** Never rejects: without adb there are none. */
export async function listPhones(_env: Env): Promise<DeviceChoice[]> {
  return [];
}
