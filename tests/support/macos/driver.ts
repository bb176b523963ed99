import { macosProfile } from '../../../src-main/devices/macos';
import { macosSystem } from '../../../src-main/devices/macos/system';
import { nativeDriver } from '../../../src-main/devices/native/device';
import type { Helper } from '../../../src-main/devices/native/helper';
import { servicesOf } from '../../../src-main/devices/native/services';
import { installFrameworks } from './frameworks';
import type { Mac } from './mac';

/** The macOS device on a Mac in memory. Its helpers run in this process. */
export function driverOn(mac: Mac) {
  installFrameworks(mac);
  return nativeDriver(macosProfile({ HOME: '/Users/me' }), (): Helper => {
    const services = servicesOf(macosSystem(process.env, async () => mac.library));
    return {
      call: async (name, ...args) =>
        structuredClone(await Reflect.apply(services[name], services, structuredClone(args))),
      renew() {},
      close: () => services.tidy(),
    };
  });
}
