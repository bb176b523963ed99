import type { DeviceChoice } from '../../src-shared/devices';
import { type Diagnosis, Failure } from '../../src-shared/failure';
import { tryLock } from '../base/lock';
import type { Device } from '../ports/device';
import type { Devices } from '../ports/parts';
import { driverFor, listDevices, lockOf, selfTestOf, type Session } from './registry';

/** Keeps the devices that are in use. */
export class Connections implements Devices {
  private readonly open = new Map<string, Promise<Device | undefined>>();

  constructor(private readonly session: Session) {}

  list(): Promise<DeviceChoice[]> {
    return listDevices(this.session);
  }

  get(id: string): Promise<Device> {
    const previous = this.open.get(id);
    const connection = (async () => {
      const old = await previous?.catch(() => undefined);
      if (old && (await old.screen.windows().catch(() => undefined))) return old;
      await old?.close();
      return (await driverFor(id, this.session)).connect();
    })();
    this.open.set(id, connection);
    return connection;
  }

  async claim(id: string): Promise<{ device: Device; release: () => Promise<void> }> {
    const { identity, title } = await lockOf(id, this.session);
    const release = await tryLock(identity);
    if (!release)
      throw new Failure('setup', 'busy', `Another run is using ${title}.`, 'Stop it, or wait for it to end.');
    try {
      const device = await this.get(id);
      await device.obtainConsent?.();
      return { device, release };
    } catch (error) {
      await release();
      throw error;
    }
  }

  async diagnose(id: string): Promise<Diagnosis[]> {
    return (await driverFor(id, this.session)).diagnose();
  }

  selfTestOf(id: string): ReturnType<Devices['selfTestOf']> {
    return selfTestOf(id, this.session);
  }

  async close(id: string): Promise<void> {
    const connection = this.open.get(id);
    const closing = Promise.resolve(connection?.catch(() => undefined)).then(async (device) => {
      await device?.close();
      return undefined;
    });
    // It stays listed, so that a new connection waits until the old one has let go.
    this.open.set(id, closing);
    await closing;
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.open.keys()].map((id) => this.close(id)));
  }
}
