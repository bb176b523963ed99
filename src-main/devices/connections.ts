import path from 'node:path';
import { BACKGROUND, DESKTOP, isPhone, isWayland } from '../../src-shared/devices';
import { Failure } from '../../src-shared/failure';
import type { Variables } from '../base/environment';
import { driverFor, listDevices } from './registry';
import { tryLock } from '../base/lock';
import type { Device } from '../ports/device';

/** The devices in use, by id. */
export class Connections {
  private readonly open = new Map<string, Promise<Device | undefined>>();

  constructor(
    private readonly env: Variables,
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

  /** The device for one run, which calls `release` when it ends. No other run, of any process, gets it meanwhile. */
  async claim(id: string): Promise<{ device: Device; release: () => Promise<void> }> {
    const release = await tryLock(await this.identityOf(id));
    if (!release) {
      const what = id === DESKTOP ? 'this desktop' : id === BACKGROUND ? 'the background desktop' : id;
      throw new Failure('setup', 'busy', `Another run is using ${what}.`, 'Stop it, or wait for it to end.');
    }
    try {
      const device = await this.get(id);
      await device.obtainConsent?.();
      return { device, release };
    } catch (error) {
      await release();
      throw error;
    }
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

  /** The same for every way of naming one device. */
  private async identityOf(id: string): Promise<string> {
    const { env } = this;
    if (id === BACKGROUND) return `virtual ${path.resolve(this.home)}`;
    if (id === DESKTOP) {
      if (process.platform !== 'linux') return `desktop ${env.SESSIONNAME ?? ''}`;
      if (isWayland(env))
        return `wayland ${path.resolve(env.XDG_RUNTIME_DIR ?? '/', env.WAYLAND_DISPLAY ?? 'wayland-0')}`;
      return `x11 ${env.DISPLAY?.replace(/^unix:/, ':').replace(/\.\d+$/, '')}`;
    }
    if (!isPhone(id)) return id.replace(/\/+$/, '');
    const phone = id === 'android' ? await this.onlyPhone() : id;
    return `${phone} ${env.ADB_SERVER_SOCKET ?? env.ANDROID_ADB_SERVER_PORT ?? ''}`;
  }

  private async onlyPhone(): Promise<string | undefined> {
    if (this.env.ANDROID_SERIAL) return `android:${this.env.ANDROID_SERIAL}`;
    return (await listDevices(this.env)).find(({ kind, unusable }) => kind === 'android' && !unusable)?.id;
  }
}
