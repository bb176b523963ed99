import { type Diagnosis, failedBy } from '../../../../src-shared/failure';
import type { Trees } from '../../../ports/device';
import { askLauncher, type Environment, INSTALL_REMEDY } from './bus';
import type { Surfaces } from './placement';
import { Registry } from './registry';
import { AtspiTrees } from './trees';

export async function connectTrees(env: Environment, surfaces?: Surfaces): Promise<Trees & { close(): Promise<void> }> {
  const raw: Trees['raw'] = async (...wanted) => (await import('./raw')).taped(env, surfaces, wanted);
  return Object.assign(new AtspiTrees(await Registry.open(env), surfaces), { raw });
}

export async function diagnoseTrees(env: Environment): Promise<Diagnosis[]> {
  const name = 'Accessibility bus';
  try {
    (await Registry.open(env)).close();
  } catch (error) {
    return [{ name, ...failedBy(error, INSTALL_REMEDY) }];
  }
  return [{ name, status: 'ok', detail: 'AT-SPI answers.' }, await diagnoseSwitch(env)];
}

async function diagnoseSwitch(env: Environment): Promise<Diagnosis> {
  const name = 'Application trees';
  if (env.NO_AT_BRIDGE === '1' || env.GTK_A11Y === 'none') {
    return {
      name,
      status: 'warning',
      detail: 'GTK applications hide their controls, unless OSCAR starts them.',
      remedy: 'Remove NO_AT_BRIDGE and GTK_A11Y from your environment, then log out and in again.',
    };
  }
  const enabled = await askLauncher(env, {
    interface: 'org.freedesktop.DBus.Properties',
    member: 'Get',
    signature: 'ss',
    body: ['org.a11y.Status', 'IsEnabled'],
  }).catch(() => false);
  if (enabled === true || env.ACCESSIBILITY_ENABLED === '1') return { name, status: 'ok', detail: 'Switched on.' };
  return {
    name,
    status: 'warning',
    detail: 'Browsers and Qt applications hide their controls, unless OSCAR starts them.',
    remedy: 'Run "gsettings set org.gnome.desktop.interface toolkit-accessibility true", then restart them.',
  };
}
