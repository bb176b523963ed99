import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { startAndroid } from '../../tests/support/android/index';
import { installOfflineChromium } from '../../tests/support/background';
import { stall } from '../../tests/support/model-server';
import { STOP_KEY } from '../../tests/support/overlay';
import { chooseDevice, remoteOf } from '../../tests/support/overlay-devices';
import { passes, planCode, type Stage, typeInto } from '../../tests/support/overlay-stage';

/** The background desktop and a stand-in phone. */
export async function deviceTour(
  stage: Stage,
  android: Awaited<ReturnType<typeof startAndroid>>,
  scene: (name: string) => Promise<void>,
) {
  const { overlay, desktop, portal } = stage;
  const { page } = overlay;
  const phone = await android.plugIn({ model: 'Test phone' });
  await android.plugIn({ unauthorized: true });
  installOfflineChromium(desktop.home);
  await stage.reset({ mode: 'guarded' });
  await overlay.summon();
  await overlay.press('ctrl+n', 'ctrl+g');
  await page.getByRole('option', { name: 'Test phone' }).first().waitFor();
  await scene('devices');
  await overlay.press('Escape');

  await chooseDevice(overlay, 'Background desktop');
  await scene('bar-background');
  await overlay.press('ctrl+b');
  await remoteOf(overlay).waitFor();
  await scene('background-empty');
  await overlay.button('Open an application').click();
  await scene('applications');
  await overlay.press('Escape', 'Escape');
  const wait = "while (!files.stat('handed-back')) wait(100);";
  stage.script(planCode(`open('${portal.url}');\n${typeInto('Name', 'Example Ltd')}\n${wait}`), passes());
  stage.permit = { change: [portal.url] };
  await overlay.instruct('Add Example Ltd to the portal');
  await page
    .getByText(/Type “Example Ltd”|Typing into Name/)
    .first()
    .waitFor({ state: 'attached' });
  await scene('background');
  await page.locator('.live-preview').click();
  await scene('watching');
  await page.locator('.remote textarea').click({ position: { x: 700, y: 500 } });
  await overlay.says('You are in control');
  await scene('take-over');
  await overlay.press(STOP_KEY);
  writeFileSync(path.join(desktop.home, 'handed-back'), '');
  await overlay.button('Close the desktop').click();
  await scene('closing');
  await overlay.button('Close the desktop').click();

  await stage.reset();
  phone.system.launch('org.example.pad');
  await chooseDevice(overlay, 'Test phone');
  const checking = stall(passes());
  stage.script(planCode("click({ name: 'Count' });"), checking);
  await overlay.instruct('Count once');
  await stage.reached(checking);
  await scene('phone');
  await page.locator('.live-preview').click();
  await scene('phone-view');
  checking.release();
  await overlay.says('Done and verified');
  await scene('phone-done');
  await phone.unplug();
  await overlay.button('Show its screen').click();
  await overlay.button('Try again').waitFor();
  await scene('phone-lost');
}
