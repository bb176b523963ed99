import { deviceContract } from '../../support/contract';
import { gtkWindows } from '../../support/contract-gtk';
import { startGnome } from '../../support/gnome';
import { sharedDevice } from '../../support/gnome-person';

deviceContract('GNOME on Wayland', async () => {
  const gnome = await startGnome();
  const device = await sharedDevice(gnome);
  return { ...gtkWindows(gnome), device, stop: () => device.close().finally(() => gnome.stop()) };
});
