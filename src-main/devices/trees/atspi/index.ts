import { type Diagnosis, failedBy } from '../../../../src-shared/failure';
import type { Trees } from '../../../ports/device';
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
  return [{ name, status: 'ok', detail: 'AT-SPI answers.' }, await diagnoseSwitch(session)];
}

async function diagnoseSwitch(session: Session): Promise<Diagnosis> {
  const name = 'Application trees';
  if (session.trees === 'off-in-gtk') {
    return {
      name,
      status: 'warning',
      detail: 'GTK applications hide their controls, unless OSCAR starts them.',
      remedy: 'Remove NO_AT_BRIDGE and GTK_A11Y from your environment, then log out and in again.',
    };
  }
  const enabled = await askLauncher(session, {
    interface: 'org.freedesktop.DBus.Properties',
    member: 'Get',
    signature: 'ss',
    body: ['org.a11y.Status', 'IsEnabled'],
  }).catch(() => false);
  if (enabled === true || session.trees === 'on') return { name, status: 'ok', detail: 'Switched on.' };
  return {
    name,
    status: 'warning',
    detail: 'Browsers and Qt applications hide their controls, unless OSCAR starts them.',
    remedy: 'Run "gsettings set org.gnome.desktop.interface toolkit-accessibility true", then restart them.',
  };
}
