import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { BACKGROUND, type DeviceChoice } from '../../../src-shared/devices';
import { type Diagnosis, failedBy, messageOf, setupFailure } from '../../../src-shared/failure';
import { diskFailure, makeFolder } from '../../base/disk';
import type { Variables } from '../../base/environment';
import { tryLock } from '../../base/lock';
import type { Device, DeviceDriver } from '../../ports/device';
import { readEntries } from '../freedesktop/entries';
import { ok, STOP_KEY, warning } from '../findings';
import { readSession, type Session } from '../freedesktop/session';
import { x11Driver } from '../x11/index';
import { closeApplications } from './closing';
import { checkPrograms, type PrivateDesktop, startPrivateDesktop } from './private-desktop';
import { isConfined, prepareProfile } from './profile';

/** Small enough to be read in the overlay's live view. */
const SCREEN = { width: 1280, height: 800 };
const HABITS = [
  "This is a background desktop: it has the user's files, but not their windows, clipboard or browser profile.",
  'It has no panel or menu, so start applications with launch or open.',
  'Save any work: applications are closed afterwards.',
  'Where a login is needed, ask the user to take over and log in.',
].join(' ');

/** A private desktop on the user's files. `home` is OSCAR's folder, where its applications keep their profiles. */
export function virtualDriver(env: Variables, home: string): DeviceDriver {
  const user = readSession({ ...env, HOME: env.HOME || homedir() });
  const folder = path.join(home, 'background-desktop');
  return { connect: () => connect(user, folder), diagnose: () => diagnose(user, folder) };
}

export async function backgroundChoice(env: Variables): Promise<DeviceChoice> {
  return {
    id: BACKGROUND,
    kind: 'virtual',
    unusable: await checkPrograms(readSession(env)).then(() => undefined, messageOf),
  };
}

async function openDesktop(user: Session, folder: string): Promise<PrivateDesktop> {
  await checkPrograms(user);
  const unwritable = (error: unknown): never => {
    throw diskFailure('write', folder, error);
  };
  await makeFolder(folder).catch(unwritable);
  // Two desktops on one profile would open their windows on each other's screen.
  const unlock = await tryLock(`profile ${await realpath(folder)}`);
  if (!unlock) {
    const remedy = 'Wait for its run to end, or close the background desktop in the overlay.';
    throw setupFailure('busy', 'Another OSCAR has the background desktop open.', remedy);
  }
  try {
    const desktop = await startPrivateDesktop({
      home: user.home,
      env: await prepareProfile(user, folder).catch(unwritable),
      screen: SCREEN,
      profile: folder,
    });
    return { env: desktop.env, stop: () => desktop.stop().finally(unlock) };
  } catch (error) {
    await unlock();
    throw error;
  }
}

async function connect(user: Session, folder: string): Promise<Device> {
  const desktop = await openDesktop(user, folder);
  try {
    const device = await x11Driver(desktop.env).connect();
    return {
      ...device,
      platform: { ...device.platform, habits: `${HABITS} ${device.platform.habits}` },
      async close() {
        // A desktop that is lost has no windows to close.
        await closeApplications(readSession(desktop.env).display, device.screen).catch(() => {});
        await device.close().finally(() => desktop.stop());
      },
    };
  } catch (error) {
    await desktop.stop();
    throw error;
  }
}

/** Tries a desktop without the profile, which a run may be using. */
async function diagnose(user: Session, folder: string): Promise<Diagnosis[]> {
  const name = 'Background desktop';
  let desktop: PrivateDesktop;
  try {
    desktop = await startPrivateDesktop({ home: user.home, env: user.variables, screen: SCREEN });
  } catch (error) {
    return [{ name, ...failedBy(error, 'Try again.') }];
  }
  const abilities = await x11Driver(desktop.env).diagnose();
  await desktop.stop();
  const confined = (await readEntries(user)).filter((entry) => entry.inMenu && isConfined(entry));
  const missing = warning(
    `Flatpaks and snaps cannot have a second profile, and are left out: ${confined.map((entry) => entry.name).join(', ')}.`,
    'Install those that you need there from a .deb or .rpm package.',
  );
  return [
    { name, ...ok(`It starts. Its logins are kept in ${folder}.`) },
    // The stop key is heard on the user's own desktop.
    ...abilities.filter((ability) => ability.name !== STOP_KEY),
    ...(confined.length > 0 ? [{ name: 'Applications', ...missing }] : []),
  ];
}
