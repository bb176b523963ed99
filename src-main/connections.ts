import type { Environment } from './configuration';
import { driverFor } from './drivers';
import type { Device } from './ports/device';

/** The devices in use, by id. */
export class Connections {
  private readonly open = new Map<string, Promise<Device>>();

  constructor(
    private readonly env: Environment,
    private readonly home: string,
  ) {}

  /** Connects on first use, and again after the device was lost. */
  get(id: string): Promise<Device> {
    const previous = this.open.get(id);
    const connection = (async () => {
      const old = await previous?.catch(() => undefined);
      if (old && (await old.screen.windows().catch(() => undefined))) return old;
      await old?.close();
      return (await driverFor(id, this.env, this.home)).connect();
    })();
    this.open.set(id, connection);
    return connection;
  }

  /** The device for one run, which calls `release` when it ends. */
  async claim(id: string): Promise<{ device: Device; release: () => Promise<void> }> {
    return { device: await this.get(id), release: async () => {} };
  }

  async close(id: string): Promise<void> {
    const connection = this.open.get(id);
    this.open.delete(id);
    await (await connection?.catch(() => undefined))?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.open.keys()].map((id) => this.close(id)));
  }
}
