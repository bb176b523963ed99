import path from 'node:path';
import type { Message } from 'dbus-native';
import { Failure, messageOf } from '../../../../src-shared/failure';
import { type Bus, Connection } from './connection';

export type Environment = Readonly<Record<string, string | undefined>>;

export const DAEMON = 'org.freedesktop.DBus';
/** The bus may have to be started first. */
const START_MS = 8000;

export function toDaemon(member: string, argument?: string): Message {
  const message = { destination: DAEMON, path: '/org/freedesktop/DBus', interface: DAEMON, member };
  return argument === undefined ? message : { ...message, signature: 's', body: [argument] };
}

/** Calls a service that may not be running yet, and fails with its error. */
export function request(bus: Bus, message: Message): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('It does not answer.')), START_MS);
    bus.send(message, (reply) => {
      clearTimeout(timer);
      if (reply && !reply.errorName) resolve(reply.body?.[0]);
      else reject(new Error(reply?.errorName ?? 'The connection closed.'));
    });
  });
}

async function join(address: string): Promise<Connection> {
  const bus = await Connection.open(address, START_MS);
  try {
    await request(bus, toDaemon('Hello'));
    return bus;
  } catch (error) {
    bus.close();
    throw error;
  }
}

export function noBus(what: string, error: unknown, remedy: string): Failure {
  return new Failure('setup', 'no-accessibility-bus', `${what} (${messageOf(error).replace(/\.$/, '')}).`, remedy);
}

export const INSTALL_REMEDY = 'Install the package at-spi2-core, then log out and in again.';

export async function joinSession(env: Environment): Promise<Connection> {
  const address =
    env.DBUS_SESSION_BUS_ADDRESS || (env.XDG_RUNTIME_DIR && `unix:path=${path.join(env.XDG_RUNTIME_DIR, 'bus')}`);
  if (!address) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
  return join(address);
}

/** Asks the session's accessibility launcher one thing. */
export async function askLauncher(env: Environment, message: Message): Promise<unknown> {
  let session: Connection;
  try {
    session = await joinSession(env);
  } catch (error) {
    throw noBus(
      'The accessibility bus cannot be found without a D-Bus session',
      error,
      'Run OSCAR from your desktop session, or start it and your applications under dbus-run-session.',
    );
  }
  try {
    return await request(session, { destination: 'org.a11y.Bus', path: '/org/a11y/bus', ...message });
  } finally {
    session.close();
  }
}

export async function openAccessibilityBus(env: Environment): Promise<Connection> {
  try {
    const address =
      env.AT_SPI_BUS_ADDRESS || (await askLauncher(env, { interface: 'org.a11y.Bus', member: 'GetAddress' }));
    return await join(String(address));
  } catch (error) {
    throw error instanceof Failure ? error : noBus('This desktop has no accessibility bus', error, INSTALL_REMEDY);
  }
}
