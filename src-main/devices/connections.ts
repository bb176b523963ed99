import type { DeviceChoice } from '../../src-shared/devices';
import { type Diagnosis, setupFailure } from '../../src-shared/failure';
import { tryLock } from '../base/lock';
import type { Device, DeviceDriver } from '../ports/device';
import type { Devices } from '../ports/parts';
import { KINDS, parseId, type Session } from './registry';

/** Keeps the devices that are in use. */
export class Connections implements Devices {
  private readonly open = new Map<string, Promise<Device | undefined>>();

  constructor(private readonly session: Session) {}

  async list(): Promise<DeviceChoice[]> {
    return (await Promise.all(KINDS.map(async (kind) => kind.list?.(this.session) ?? []))).flat();
  }

  get(id: string): Promise<Device> {
    const previous = this.open.get(id);
    const connection = (async () => {
      const old = await previous?.catch(() => undefined);
      if (old && (await old.screen.windows().catch(() => undefined))) return old;
      await old?.close();
      return (await this.driverOf(id)).connect();
    })();
    this.open.set(id, connection);
    return connection;
  }

  async claim(id: string): Promise<{ device: Device; release: () => Promise<void> }> {
    const { kind, address } = parseId(id);
    const release = await tryLock((await kind?.identity?.(this.session, address)) ?? id.replace(/\/+$/, ''));
    if (!release)
      throw setupFailure('busy', `Another run is using ${kind?.title ?? id}.`, 'Stop it, or wait for it to end.');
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
    return (await this.driverOf(id)).diagnose();
  }

  selfTestOf(id: string): ReturnType<Devices['selfTestOf']> {
    const { kind, address } = parseId(id);
    if (kind?.selfTest) return kind.selfTest.bind(kind, this.session, address);
    const remedy = giveOneOf(KINDS.flatMap((one) => (one.selfTest ? one.ids.slice(0, 1) : [])));
    throw setupFailure('no-self-test', `There is no self-test for ${id}.`, remedy);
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

  private async driverOf(id: string): Promise<DeviceDriver> {
    const { kind, address } = parseId(id);
    if (kind) return kind.driver(this.session, address);
    const remedy = giveOneOf(KINDS.flatMap(({ ids }) => ids));
    throw setupFailure('unknown-device', `There is no device ${JSON.stringify(id)}.`, remedy);
  }
}

function giveOneOf(ids: string[]): string {
  return `Give ${ids.slice(0, -1).join(', ')} or ${ids.at(-1)}.`;
}
