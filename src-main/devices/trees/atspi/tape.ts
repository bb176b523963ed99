import type { Message } from 'dbus-native';
import { z } from 'zod';
import type { Bus } from '../../freedesktop/bus-connection';
import { TIMED_OUT } from './peer';

/** By program, and in that by question: the values of the reply, or the name of its error. */
export const tapeSchema = z.record(z.string(), z.record(z.string(), z.union([z.array(z.unknown()), z.string()])));
export type Answers = z.infer<typeof tapeSchema>;

/**
 * A bus that remembers every answer, and gives it again. Without a live one behind it, a question that was never put
 * stays unanswered, which is not the same as an error.
 */
export class Tape implements Bus {
  closed = false;
  listen: Bus['listen'] = () => () => {};

  constructor(
    readonly answers: Answers = {},
    private readonly live?: Bus,
  ) {}

  send(message: Message, answer: (reply?: Message) => void): void {
    const { destination = '', path, interface: of = '', member, body = [] } = message;
    // An application's own socket would lead past the tape. Events are not kept, so none is asked for.
    if (member === 'GetApplicationBusAddress' || member?.endsWith('Match'))
      return queueMicrotask(() => answer({ body: [] }));
    const question = `${path} ${of.split('.').at(-1)}.${member} ${JSON.stringify(body)}`;
    const own = (this.answers[destination] ??= {});
    const give = (known = own[question] ?? TIMED_OUT): void =>
      answer(typeof known === 'string' ? { errorName: known } : { body: known });
    if (!this.live || question in own) return queueMicrotask(() => give());
    this.live.send(message, (reply) => give(reply && (own[question] ??= reply.errorName ?? reply.body ?? [])));
  }

  close(): void {
    this.closed = true;
    this.live?.close();
  }
}
