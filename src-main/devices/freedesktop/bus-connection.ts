import { once } from 'node:events';
import dbus, { type DBusConnection, type Message } from 'dbus-native';
import { Progress } from '../../base/progress';
import { Listeners } from '../listeners';
import { connectAbstract } from './abstract-socket';

const REPLY = 2;
const ERROR = 3;
const SIGNAL = 4;
export const DAEMON = 'org.freedesktop.DBus';
/** A bus or a service may have to be started first. */
export const START_MS = 8000;
/** So may a portal, and a shell on a busy machine is slow. */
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

/** What carries calls to applications. */
export type Bus = Pick<BusConnection, 'send' | 'listen' | 'closed' | 'close'>;

/**
 * A socket that speaks D-Bus, to a bus or straight to an application. The shell and the portals undo all that was asked
 * of them when it closes.
 */
export class BusConnection {
  closed = false;
  private readonly listeners = new Listeners<Message>();
  private serial = 0;
  private readonly waiting = new Map<number, (reply?: Message) => void>();

  private constructor(private readonly socket: DBusConnection) {
    socket.on('message', (message: Message) => this.receive(message));
    socket.on('close', () => this.close());
  }

  static async open(address: string, timeoutMs: number): Promise<BusConnection> {
    // Applications name their own addresses, and other kinds would start a program or reach the network.
    const local = address.split(';').find((part) => part.startsWith('unix:'));
    if (!local) throw new Error(`"${address}" is not a local socket.`);
    const name = /[:,]abstract=([^,]+)/.exec(local)?.[1];
    const way =
      name === undefined ? { busAddress: local } : { stream: await connectAbstract(decodeURIComponent(name)) };
    const socket = dbus.createConnection({ ...way, authMethods: ['EXTERNAL'], plainValues: true });
    socket.on('error', () => socket.stream.destroy());
    if (await Progress.within(timeoutMs).race(once(socket, 'connect'), () => false)) return new BusConnection(socket);
    socket.stream.destroy();
    throw new Error('It does not answer.');
  }

  static async join(address: string | undefined): Promise<BusConnection> {
    if (!address) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
    const bus = await BusConnection.open(address, START_MS);
    await bus.request(toDaemon('Hello'), START_MS).catch((error: unknown) => {
      bus.close();
      throw error;
    });
    return bus;
  }

  /** Gives the reply's first value, or fails with a `BusError`. */
  async request<T>(message: Message, ms = ANSWER_MS): Promise<T> {
    const answer = new Promise<Message | undefined>((resolve) => this.send(message, resolve));
    const reply = await Progress.within(ms).race(answer, () => {
      throw new BusError('Silent', 'it does not answer');
    });
    if (!reply) throw new BusError('Closed', 'the bus has closed');
    const value: unknown = reply.body?.[0];
    if (reply.errorName) throw new BusError(reply.errorName, (value as string | undefined) ?? reply.errorName);
    return value as T;
  }

  call<T = void>(target: Target, member: string, signature?: string, ...body: unknown[]): Promise<T> {
    return this.request({ ...target, member, ...(signature && { signature, body }) });
  }

  property<T>(target: Target, name: string): Promise<T> {
    return this.call({ ...target, interface: 'org.freedesktop.DBus.Properties' }, 'Get', 'ss', target.interface, name);
  }

  askDaemon<T>(member: string, argument: string): Promise<T> {
    return this.request(toDaemon(member, argument));
  }

  /** Hears the signals that are sent to this connection, and those that `askDaemon('AddMatch')` has asked for. */
  listen(listener: (signal: Message) => void): () => void {
    return this.listeners.add(listener);
  }

  /** `answer` gets the reply or the error message, or nothing once the socket has closed. */
  send(message: Message, answer: (reply?: Message) => void): void {
    if (this.closed) return queueMicrotask(answer);
    this.serial = (this.serial % 0xffffffff) + 1;
    message.serial = this.serial;
    this.socket.message(message);
    this.waiting.set(this.serial, answer);
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.socket.stream.destroy();
    for (const answer of this.waiting.values()) answer();
    this.waiting.clear();
  }

  private receive(message: Message): void {
    if (message.type === SIGNAL) return this.listeners.tell(message);
    if ((message.type !== REPLY && message.type !== ERROR) || message.replySerial === undefined) return;
    const answer = this.waiting.get(message.replySerial);
    this.waiting.delete(message.replySerial);
    answer?.(message);
  }
}

export function toDaemon(member: string, argument?: string): Message {
  const message = { destination: DAEMON, path: '/org/freedesktop/DBus', interface: DAEMON, member };
  return argument === undefined ? message : { ...message, signature: 's', body: [argument] };
}
