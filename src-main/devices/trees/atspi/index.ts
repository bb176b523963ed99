import type { Diagnosis } from '../../../../src-shared/failure';
import type { Trees } from '../../../ports/device';
import { type Finding, ok, tried, warning } from '../../findings';
import type { Session } from '../../freedesktop/session';
import { askLauncher, INSTALL_REMEDY } from './bus';
import type { Surfaces } from './placement';
import { Registry } from './registry';
import { AtspiTrees } from './trees';

export async function connectTrees(session: Session, surfaces?: Surfaces): Promise<Trees & { close(): Promise<void> }> {
  const raw: Trees['raw'] = async (...wanted) => (await import('./raw')).taped(session, surfaces, wanted);
  return Object.assign(new AtspiTrees(await Registry.open(session), surfaces), { raw });
}

export async function diagnoseTrees(session: Session): Promise<Diagnosis[]> {
  const bus = await tried('Accessibility bus', () => checkBus(session), INSTALL_REMEDY);
  return bus.status === 'ok' ? [bus, { name: 'Application trees', ...(await checkSwitch(session)) }] : [bus];
}

async function checkBus(session: Session): Promise<Finding> {
  (await Registry.open(session)).close();
  return ok('AT-SPI answers.');
}

async function checkSwitch(session: Session): Promise<Finding> {
  if (session.trees === 'off-in-gtk') {
    return warning(
      'GTK applications hide their controls, unless OSCAR starts them.',
      'Remove NO_AT_BRIDGE and GTK_A11Y from your environment, then log out and in again.',
    );
  }
  const enabled = await askLauncher(session, {
    interface: 'org.freedesktop.DBus.Properties',
    member: 'Get',
    signature: 'ss',
    body: ['org.a11y.Status', 'IsEnabled'],
  }).catch(() => false);
  if (enabled === true || session.trees === 'on') return ok('Switched on.');
  return warning(
    'Browsers and Qt applications hide their controls, unless OSCAR starts them.',
    'Run "gsettings set org.gnome.desktop.interface toolkit-accessibility true", then restart them.',
  );
}
