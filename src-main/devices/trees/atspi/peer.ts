import type { Message } from 'dbus-native';
import { clock } from '../../../base/clock';
import { Progress } from '../../../base/progress';
import type { Bus } from '../../freedesktop/bus-connection';

/** Enough to hide the round trips, and few enough that the application is never left with a long backlog. */
const IN_FLIGHT = 128;
const SILENCE_MS = 1200;
/** This error says nothing about the object that was asked. */
export const TIMED_OUT = 'org.freedesktop.DBus.Error.TimedOut';

/** A call was given up because time ran out or the application is frozen, so it says nothing about its object. */
export class Unanswered extends Error {}
const UNANSWERED = new Unanswered('The application did not answer in time.');

/** The time that one job may take. Once it is over, every call made for the job is given up. */
export class Budget {
  readonly peers = new Set<Peer>();

  private constructor(readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => this.peers.forEach((peer) => peer.giveUp((call) => call.budget === this)));
  }

  static spend<T>(ms: number, signal: AbortSignal | undefined, job: (budget: Budget) => Promise<T>): Promise<T> {
    const done = Progress.within(ms, signal).limit((over) => job(new Budget(over)), UNANSWERED);
    return done.finally(() => signal?.throwIfAborted());
  }

  get over(): boolean {
    return this.signal.aborted;
  }
}

interface Call {
  message: Message;
  budget: Budget;
  route?: Bus;
  resolve(body: unknown[] | undefined): void;
  reject(reason: Unanswered): void;
}

/** One program on a bus. Calls to it are pipelined, and its silence holds up nobody else. */
export class Peer {
  /** Set after a long silence, and cleared by the first late reply. Meanwhile calls fail at once. */
  frozen = false;
  /** A socket straight to the program, which saves the hop through the bus. */
  direct?: Bus;
  private queue: Call[] = [];
  private next = 0;
  private readonly sent = new Set<Call>();
  private heardAt = 0;
  private watching = false;

  constructor(
    readonly bus: Bus,
    readonly name: string,
  ) {}

  /** The reply's values, or undefined when it is an error: objects vanish and lack interfaces all the time. */
  call(budget: Budget, message: Message, route?: Bus): Promise<unknown[] | undefined> {
    if (budget.over || this.frozen) return Promise.reject(UNANSWERED);
    budget.peers.add(this);
    return new Promise((resolve, reject) => {
      this.queue.push({ message, budget, route, resolve, reject });
      this.pump();
    });
  }

  giveUp(matches: (call: Call) => boolean): void {
    const queued = this.queue.slice(this.next);
    this.queue = queued.filter((call) => !matches(call));
    this.next = 0;
    for (const call of [...this.sent, ...queued]) if (matches(call)) call.reject(UNANSWERED);
  }

  private pump(): void {
    while (this.sent.size < IN_FLIGHT) {
      const call = this.queue[this.next];
      if (!call) {
        this.queue.length = this.next = 0;
        return;
      }
      this.next++;
      this.send(call);
    }
  }

  private send(call: Call): void {
    const route = call.route ?? (this.direct && !this.direct.closed ? this.direct : this.bus);
    if (route === this.bus) call.message.destination = this.name;
    route.send(call.message, (reply) => {
      this.sent.delete(call);
      this.heardAt = clock.now();
      this.frozen = false;
      if (reply?.errorName === TIMED_OUT) call.reject(UNANSWERED);
      else call.resolve(reply && !reply.errorName ? (reply.body ?? []) : undefined);
      this.pump();
    });
    if (this.sent.size === 0) this.heardAt = clock.now();
    this.sent.add(call);
    if (!this.watching) this.watch(SILENCE_MS);
  }

  private watch(ms: number): void {
    this.watching = true;
    // Timers run before sockets are read, so the verdict waits for replies that arrived while we were busy.
    clock.after(ms, () => setImmediate(() => this.judge())).unref();
  }

  private judge(): void {
    this.watching = false;
    if (this.sent.size === 0) return;
    const left = this.heardAt + SILENCE_MS - clock.now();
    if (left > 0) return this.watch(left);
    this.frozen = true;
    this.giveUp(() => true);
  }
}

/** For `catch`: turns a call that was given up into undefined. */
export function ifUnanswered(error: unknown): undefined {
  if (error instanceof Unanswered) return undefined;
  throw error;
}
