import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Device } from '../../../src-main/ports/device';
import type { Role } from '../../../src-shared/elements';
import { centre, intersect } from '../../../src-shared/geometry';
import { gtkWindows } from '../../support/contract-gtk';
import { type Gnome, soon, startGnome } from '../../support/gnome';
import { colourAt, sharedDevice } from '../../support/gnome-person';
import { openFixture, TOOLKITS } from '../../support/toolkits';
import { lookAt, signal } from '../../support/trees';

const DOUBLED = ['org.gnome.desktop.interface', 'scaling-factor', '2'];
const FEATURES = ['org.gnome.mutter', 'experimental-features'];

/** Clicks, through the device, where the tree says that things are. */
function clickerOf(desktop: Gnome, device: Device, title: string) {
  const look = lookAt({ desktop, device }, title);
  return async (role: Role, name: string) => {
    const point = await soon(async () => {
      const { bounds } = await look.find(role, name);
      await device.screen.capture();
      expect((await look.find(role, name)).bounds).toEqual(bounds);
      // Qt's options are wider than their list.
      const [list] = role === 'option' ? await look.popups() : [];
      return centre((list && intersect(list.bounds, bounds)) ?? bounds);
    });
    await device.input.perform({ kind: 'click', point, button: 'left', count: 1, holding: [] }, signal);
  };
}

describe('what a toolkit says of its controls becomes a place on the screen', () => {
  let gnome: Gnome;
  let device: Device;
  beforeAll(async () => {
    gnome = await startGnome({ monitors: ['1280x900'] });
    gnome.env.QT_QPA_PLATFORM = 'wayland';
    device = await sharedDevice(gnome);
  });
  afterAll(async () => {
    await device?.close();
    await gnome?.stop();
  });

  test.each(TOOLKITS)('%s: a button, a submenu and a drop-down list', async (toolkit) => {
    const app = await openFixture(gnome, toolkit);
    onTestFinished(() => app.stop());
    const click = clickerOf(gnome, device, app.title);
    await click('button', 'Job 1');
    await expect.poll(() => app.last('Job 1')).toBe(true);
    for (const name of ['File', 'Export', 'As text']) await click('menuitem', name);
    await expect.poll(() => app.last('Menu')).toBe('As text');
    await click('combobox', 'Colour');
    await click('option', 'Blue');
    await expect.poll(() => app.last('Colour')).toBe('Blue');
  });
});

test.each([
  ['in whole pixels', [DOUBLED, [...FEATURES, '[]']], 1600],
  ['as for fractional scaling', [DOUBLED, [...FEATURES, "['scale-monitor-framebuffer']"]], 800],
])('on a monitor that is scaled by 2 %s', async (_, settings, width) => {
  const gnome = await startGnome({ monitors: ['1600x1200'], settings });
  onTestFinished(() => gnome.stop());
  const device = await sharedDevice(gnome);
  onTestFinished(() => device.close());
  const app = gtkWindows(gnome);
  const window = () => lookAt({ desktop: gnome, device }, 'Contract').window();
  expect((await device.screen.bounds()).width).toBe(width);
  const point = app.swatch!.at(await window());
  await expect.poll(async () => colourAt(device, point)).toEqual(app.swatch!.rgb);
  await clickerOf(gnome, device, 'Contract')('button', 'Count');
  await expect.poll(() => app.button!.clicks()).toBe(1);
});
