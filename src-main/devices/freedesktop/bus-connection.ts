import dbus, { type DBusConnection, type Message } from 'dbus-native';
import { clock } from '../../base/clock';
import { Progress } from '../../base/progress';
import { connectAbstract } from './abstract-socket';

const REPLY = 2;
const ERROR = 3;
const SIGNAL = 4;
export const DAEMON = 'org.freedesktop.DBus';
/** A bus or a service may have to be started first. */
const START_MS = 8000;

/** What carries calls to applications. */
export type Bus = Pick<BusConnection, 'send' | 'onSignal' | 'closed' | 'close'>;

/** A socket that speaks D-Bus, to a bus or straight to an application. */
export class BusConnection {
  closed = false;
  onSignal: (signal: Message) => void = () => {};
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
    return new Promise((resolve, reject) => {
      const socket = dbus.createConnection({ ...way, authMethods: ['EXTERNAL'], plainValues: true });
      const fail = (error: Error): void => {
        timer.cancel();
        socket.stream.destroy();
        reject(error);
      };
      const timer = clock.after(timeoutMs, () => fail(new Error('It does not answer.')));
      socket.on('error', fail);
      socket.once('connect', () => {
        timer.cancel();
        resolve(new BusConnection(socket));
      });
    });
  }

  static async join(address: string | undefined): Promise<BusConnection> {
    if (!address) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
    const bus = await BusConnection.open(address, START_MS);
    await bus.request(toDaemon('Hello')).catch((error: unknown) => {
      bus.close();
      throw error;
    });
    return bus;
  }

  /** Calls a service that may not be running yet, and fails with its error. */
  async request(message: Message): Promise<unknown> {
    const reply = await this.exchange(message, START_MS, new Error('It does not answer.'));
    if (reply && !reply.errorName) return reply.body?.[0];
    throw new Error(reply?.errorName ?? 'The connection closed.');
  }

  /** As `send`, but it fails with `silence` after `ms`. */
  exchange(message: Message, ms: number, silence: Error): Promise<Message | undefined> {
    const reply = new Promise<Message | undefined>((resolve) => this.send(message, resolve));
    return Progress.within(ms).race(reply, () => {
      throw silence;
    });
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
    if (message.type === SIGNAL) return this.onSignal(message);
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
