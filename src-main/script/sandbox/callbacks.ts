import type { CallReply } from './protocol';

/** In place of the reply to a call, the host may put a question to the prelude, which then waits for that reply again. */
export type Reply = CallReply & { ask?: unknown };

/** Lets the host, while it works on one call of a script, have the script run a function, which makes calls in turn. */
export class Callbacks {
  private outer?: Promise<Reply>;
  private reply?: (reply: Reply) => void;
  private asked?: (answer: unknown) => void;

  /** Every call of the script comes through here. */
  serve(name: string, args: unknown[], handle: () => Promise<Reply>): Promise<Reply> {
    const { asked } = this;
    if (asked && name !== '$answer') return handle();
    const question = new Promise<Reply>((resolve) => (this.reply = resolve));
    this.asked = undefined;
    asked?.(args[0]);
    const outer = asked && this.outer ? this.outer : handle();
    this.outer = outer;
    return Promise.race([outer, question]);
  }

  /** Only while a call is being handled, and one question at a time. */
  ask(question: unknown): Promise<unknown> {
    return new Promise((resolve) => {
      this.asked = resolve;
      this.reply?.({ value: undefined, ask: question });
    });
  }
}
