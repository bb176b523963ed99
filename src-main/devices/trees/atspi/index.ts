import { type Diagnosis, failedBy } from '../../../../src-shared/failure';
import type { Trees } from '../../../ports/device';
import { type Finding, ok, warning } from '../../findings';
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
  const name = 'Accessibility bus';
  try {
    (await Registry.open(session)).close();
  } catch (error) {
    return [{ name, ...failedBy(error, INSTALL_REMEDY) }];
  }
  return [
    { name, ...ok('AT-SPI answers.') },
    { name: 'Application trees', ...(await checkSwitch(session)) },
  ];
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
