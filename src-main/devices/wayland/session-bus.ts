import type { Message } from 'dbus-native';
import { type Environment, joinSession, toDaemon } from '../trees/atspi/bus';
import type { Connection } from '../trees/atspi/connection';

/** A portal may have to be started first, and a shell on a busy machine is slow. */
const ANSWER_MS = 20_000;

export interface Target {
  destination: string;
  path: string;
  interface: string;
}

/** `name` is D-Bus's name for the error, and `Silent` or `Closed` when no answer came. */
export class BusError extends Error {
  constructor(name: string, message: string) {
    super(message);
    this.name = name.slice(name.lastIndexOf('.') + 1);
  }
}

/** The session's message bus. The shell and the portals undo all that was asked of them when it is left. */
export class SessionBus {
  readonly #connection: Connection;
  readonly #listeners = new Set<(signal: Message) => void>();

  private constructor(connection: Connection) {
    this.#connection = connection;
    connection.onSignal = (signal) => this.#listeners.forEach((listener) => listener(signal));
  }

  static async join(env: Environment): Promise<SessionBus> {
    return new SessionBus(await joinSession(env));
  }

  call<T = void>(target: Target, member: string, signature?: string, ...body: unknown[]): Promise<T> {
    return this.#send({ ...target, member, ...(signature && { signature, body }) });
  }

  property<T>(target: Target, name: string): Promise<T> {
    return this.call({ ...target, interface: 'org.freedesktop.DBus.Properties' }, 'Get', 'ss', target.interface, name);
  }

  askDaemon<T>(member: string, argument: string): Promise<T> {
    return this.#send(toDaemon(member, argument));
  }

  /** Hears the signals that are sent to this connection, and those that `askDaemon('AddMatch')` has asked for. */
  listen(listener: (signal: Message) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#connection.close();
  }

  #send<T>(message: Message): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new BusError('Silent', 'it does not answer')), ANSWER_MS);
      this.#connection.send(message, (reply) => {
        clearTimeout(timer);
        if (!reply) reject(new BusError('Closed', 'the session bus has closed'));
        else if (reply.errorName)
          reject(new BusError(reply.errorName, (reply.body?.[0] as string | undefined) ?? reply.errorName));
        else resolve(reply.body?.[0] as T);
      });
    });
  }
}
