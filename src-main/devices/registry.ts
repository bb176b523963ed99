import { DESKTOP, type DeviceChoice, isWayland } from '../../src-shared/devices';
import { Failure } from '../../src-shared/failure';
import type { Variables } from '../base/environment';
import type { DeviceDriver } from '../ports/device';

/** `home` is the folder of what OSCAR stores. A driver is loaded on demand, as some need their own system's libraries. */
export async function driverFor(id: string, env: Variables, home: string): Promise<DeviceDriver> {
  const [, kind, address] = /^([^:]*)(?::(.+))?$/s.exec(id) ?? [];
  if (id === DESKTOP) return desktopDriver(env, home);
  if (id === 'virtual') return (await import('./virtual')).virtualDriver(env, home);
  if (kind === 'android') return (await import('./android')).androidDriver(env, address);
  if (kind === 'osworld' && address) return (await import('./osworld')).osworldDriver(address);
  if (kind === 'raw' && address) return rawFileDriver(address);
  throw new Failure(
    'setup',
    'unknown-device',
    `There is no device ${JSON.stringify(id)}.`,
    'Give desktop, virtual, android, android:SERIAL, osworld:URL or raw:FILE.',
  );
}

async function rawFileDriver(file: string): Promise<DeviceDriver> {
  const [{ rawDriver }, { readRawFile, damagedRawFile }] = await Promise.all([import('./raw'), import('./raw/file')]);
  return rawDriver(
    () => readRawFile(file),
    (cause) => damagedRawFile(file, cause),
  );
}

async function desktopDriver(env: Variables, home: string): Promise<DeviceDriver> {
  if (process.platform === 'win32') return (await import('./windows')).windowsDriver(env);
  if (process.platform === 'darwin') return (await import('./macos')).macosDriver(env);
  if (isWayland(env)) return (await import('./wayland')).waylandDriver(env, home);
  return (await import('./x11')).x11Driver(env);
}

export async function listDevices(env: Variables): Promise<DeviceChoice[]> {
  const background: DeviceChoice[] =
    process.platform === 'linux' ? [await (await import('./virtual')).backgroundChoice(env)] : [];
  const phones = await (await import('./android')).listPhones(env);
  return [{ id: DESKTOP, kind: 'desktop' }, ...background, ...phones];
}
