import type { Message } from 'dbus-native';
import { BusConnection, toDaemon } from './bus-connection';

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

const SILENT = new BusError('Silent', 'it does not answer');

/** A message bus, such as the session's. The shell and the portals undo all that was asked of them when it is left. */
export class MessageBus {
  readonly #connection: BusConnection;
  readonly #listeners = new Set<(signal: Message) => void>();

  private constructor(connection: BusConnection) {
    this.#connection = connection;
    connection.onSignal = (signal) => this.#listeners.forEach((listener) => listener(signal));
  }

  static async join(address: string | undefined): Promise<MessageBus> {
    return new MessageBus(await BusConnection.join(address));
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

  async #send<T>(message: Message): Promise<T> {
    const reply = await this.#connection.exchange(message, ANSWER_MS, SILENT);
    if (!reply) throw new BusError('Closed', 'the session bus has closed');
    if (reply.errorName)
      throw new BusError(reply.errorName, (reply.body?.[0] as string | undefined) ?? reply.errorName);
    return reply.body?.[0] as T;
  }
}
