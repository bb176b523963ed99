import type { Message } from 'dbus-native';
import { Failure, messageOf, setupFailure } from '../../../../src-shared/failure';
import { BusConnection, START_MS } from '../../freedesktop/bus-connection';
import type { Session } from '../../freedesktop/session';

export function noBus(what: string, error: unknown, remedy: string): Failure {
  return setupFailure('no-accessibility-bus', `${what} (${messageOf(error).replace(/\.$/, '')}).`, remedy);
}

export const INSTALL_REMEDY = 'Install the package at-spi2-core, then log out and in again.';

/** Asks the session's accessibility launcher one thing. */
export async function askLauncher(session: Session, message: Message): Promise<unknown> {
  const bus = await BusConnection.join(session.bus).catch((error: unknown) => {
    const remedy = 'Run OSCAR from your desktop session, or start it and your applications under dbus-run-session.';
    throw noBus('The accessibility bus cannot be found without a D-Bus session', error, remedy);
  });
  const launcher = { destination: 'org.a11y.Bus', path: '/org/a11y/bus' };
  return bus.request({ ...launcher, ...message }, START_MS).finally(() => bus.close());
}

export async function openAccessibilityBus(session: Session): Promise<BusConnection> {
  try {
    const address =
      session.accessibilityBus || (await askLauncher(session, { interface: 'org.a11y.Bus', member: 'GetAddress' }));
    return await BusConnection.join(String(address));
  } catch (error) {
    throw error instanceof Failure ? error : noBus('This desktop has no accessibility bus', error, INSTALL_REMEDY);
  }
}
