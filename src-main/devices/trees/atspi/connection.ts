import dbus, { type DBusConnection, type Message } from 'dbus-native';
import { connectAbstract } from './abstract-socket';

const REPLY = 2;
const ERROR = 3;
const SIGNAL = 4;
const HANDSHAKE_MS = 1500;

/** What carries calls to applications. */
export type Bus = Pick<Connection, 'send' | 'onSignal' | 'closed' | 'close'>;

/** A socket that speaks D-Bus, to a bus or straight to an application. `Peer` adds pacing and time limits. */
export class Connection {
  closed = false;
  onSignal: (signal: Message) => void = () => {};
  private serial = 0;
  private readonly waiting = new Map<number, (reply?: Message) => void>();

  private constructor(private readonly socket: DBusConnection) {
    socket.on('message', (message: Message) => this.receive(message));
    socket.on('close', () => this.close());
  }

  static async open(address: string, timeoutMs = HANDSHAKE_MS): Promise<Connection> {
    // Applications name their own addresses, and other kinds would start a program or reach the network.
    const local = address.split(';').find((part) => part.startsWith('unix:'));
    if (!local) throw new Error(`"${address}" is not a local socket.`);
    const name = /[:,]abstract=([^,]+)/.exec(local)?.[1];
    const way =
      name === undefined ? { busAddress: local } : { stream: await connectAbstract(decodeURIComponent(name)) };
    return new Promise((resolve, reject) => {
      const socket = dbus.createConnection({ ...way, authMethods: ['EXTERNAL'], plainValues: true });
      const fail = (error: Error): void => {
        clearTimeout(timer);
        socket.stream.destroy();
        reject(error);
      };
      const timer = setTimeout(() => fail(new Error('It does not answer.')), timeoutMs);
      socket.on('error', fail);
      socket.once('connect', () => {
        clearTimeout(timer);
        resolve(new Connection(socket));
      });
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
