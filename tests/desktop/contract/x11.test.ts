import { x11Driver } from '../../../src-main/devices/x11/index';
import { deviceContract } from '../../support/contract';
import { gtkWindows } from '../../support/contract-gtk';
import { startDesktop } from '../../support/desktop';

deviceContract('X11', async () => {
  const desktop = await startDesktop();
  const device = await x11Driver(desktop.env).connect();
  return { ...gtkWindows(desktop), device, stop: () => device.close().finally(() => desktop.stop()) };
});
