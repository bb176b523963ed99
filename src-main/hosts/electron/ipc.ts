import { ipcMain, type WebContents } from 'electron';
import { z } from 'zod';
import { type CallInput, type CallName, type CallResult, CALLS, ORIGIN, type Reply } from '../../../src-shared/bridge';
import { Failure, messageOf, type Problem, setupFailure } from '../../../src-shared/failure';
import { CALL_CHANNEL } from './channels';

export type Handlers = { [N in CallName]: (input: CallInput<N>) => CallResult<N> | Promise<CallResult<N>> };

export function problemOf(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  const remedy = 'Try again. If it keeps happening, restart OSCAR.';
  return { kind: 'setup', code: 'unexpected', message: messageOf(error), remedy };
}

function isServed(handlers: Partial<Handlers>, name: unknown): name is CallName {
  return typeof name === 'string' && Object.hasOwn(handlers, name);
}

async function dispatch<N extends CallName>(handlers: Partial<Handlers>, name: N, input: unknown): Promise<unknown> {
  const parsed = CALLS[name].safeParse(input);
  if (!parsed.success) throw setupFailure('bad-input', z.prettifyError(parsed.error), 'Nothing was changed.');
  return handlers[name]?.(parsed.data as CallInput<N>);
}

/** Answers the overlay's own top frame and nobody else, and only these calls. */
export function serveCalls(page: WebContents, handlers: Partial<Handlers>): void {
  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    const frame = event.senderFrame;
    const trusted = event.sender === page && frame?.parent === null && frame.origin === ORIGIN;
    if (!trusted || !isServed(handlers, name)) throw new Error('This call is not allowed.');
    try {
      return { value: await dispatch(handlers, name, input) };
    } catch (error) {
      return { problem: problemOf(error) };
    }
  });
}
