import { isAnswer, permitFor, type ScriptedPermit } from '../permits';

export type Part =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'tool_use'; name: string; input: unknown; bare?: boolean; json?: string };

export interface WireUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  inference_geo?: string;
}

export interface MessageReply {
  type: 'message';
  parts: Part[];
  stopReason?: string;
  stopDetails?: { category: string | null; explanation: string | null };
  usage?: Partial<WireUsage>;
  /** What happens in place of the closing events. */
  fault?: { type: 'reset' | 'end' } | { type: 'error'; errorType: string };
  /** Awaited after `message_start`. `dropped` resolves if the client hangs up. */
  hold?(dropped: Promise<void>): Promise<void>;
}

export interface HttpReply {
  type: 'http';
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** One part, several parts of the same message, or what a builder below returns. `[]` is an empty message. */
export type ScriptedReply = Part | Part[] | MessageReply | HttpReply;

export const say = (text: string): Part => ({ type: 'text', text });

/** Every message opens with a signed thinking block; this gives it words. */
export const think = (thinking: string): Part => ({ type: 'thinking', thinking });

/** A name that belongs to the declared computer toolset, and to no other tool, is sent with its `toolset_name`. */
export const call = (name: string, input: unknown = {}): Part => ({ type: 'tool_use', name, input });

/** A call that never has a `toolset_name`, as some gateways send it. */
export const bareCall = (name: string, input: unknown = {}): Part => ({ type: 'tool_use', name, input, bare: true });

/** Where the tool streams eagerly, `json` is sent unchecked. Otherwise the API has validated it, and sends `input`. */
export const slip = (name: string, input: unknown, json: string): Part => ({ type: 'tool_use', name, input, json });

/** What passes the connection test, in two replies. */
export const rehearsal = (word = 'blue'): Part[] => [call('report', { word }), say('Done.')];

/** `next` is the reply that the planner is going to get. */
export function permitReply(asked: string, scripted: ScriptedPermit | undefined, next: unknown): MessageReply {
  const entries = permitFor(asked, scripted, isAnswer(next));
  return message(entries === 'none' ? say('I cannot tell.') : call('permit', { read: [], change: [], ...entries }));
}

export const stopWith = (stopReason: string, ...parts: Part[]): MessageReply => ({ ...message(parts), stopReason });

/** Ends on `max_tokens`. If the last part is a call, the end of its input is missing. */
export const cutOff = (...parts: Part[]): MessageReply => stopWith('max_tokens', ...parts);

export const refusal = (...parts: Part[]): MessageReply => stopWith('refusal', ...parts);

export function refusalFor(category: string | null, explanation: string | null, ...parts: Part[]): MessageReply {
  return { ...refusal(...parts), stopDetails: { category, explanation } };
}

/** The connection breaks after these parts. */
export const cutStream = (...parts: Part[]): MessageReply => ({ ...message(parts), fault: { type: 'reset' } });

/** The stream ends cleanly after these parts, without `message_stop`. */
export const unfinished = (...parts: Part[]): MessageReply => ({ ...message(parts), fault: { type: 'end' } });

/** An `error` event, such as `overloaded_error`, follows these parts. */
export function streamError(errorType: string, ...parts: Part[]): MessageReply {
  return { ...message(parts), fault: { type: 'error', errorType } };
}

export function withUsage(reply: Part | Part[] | MessageReply, usage: Partial<WireUsage>): MessageReply {
  return { ...message(reply), usage };
}

export interface Stall extends MessageReply {
  /** Resolves once a request is being held. */
  reached: Promise<void>;
  /** Resolves once the client has hung up on a held request. */
  dropped: Promise<void>;
  release(): void;
}

/** Opens the stream and goes silent. `release()` lets the reply go on. */
export function stall(reply: Part | Part[] | MessageReply = []): Stall {
  const [reached, reach] = latch();
  const [dropped, drop] = latch();
  const [released, release] = latch();
  const hold = (closed: Promise<void>): Promise<void> => {
    reach();
    return Promise.race([released, closed.then(drop)]);
  };
  return { ...message(reply), hold, reached, dropped, release };
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

/** An error in the API's format. With `{ 'retry-after': '0' }`, a client that retries does not wait. */
export function httpError(status: number, text = `Status ${status}`, headers: Record<string, string> = {}): HttpReply {
  const body = JSON.stringify({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message: text } });
  return { type: 'http', status, headers: { 'content-type': 'application/json', ...headers }, body };
}

/** What a proxy or a guest network sends in place of the API. */
export function webPage(status = 200, body = '<!doctype html><title>Sign in</title>'): HttpReply {
  return { type: 'http', status, headers: { 'content-type': 'text/html' }, body };
}

export function message(reply: Part | Part[] | MessageReply): MessageReply {
  if (Array.isArray(reply)) return { type: 'message', parts: reply };
  return reply.type === 'message' ? reply : { type: 'message', parts: [reply] };
}

function latch(): [Promise<void>, () => void] {
  let open = (): void => {};
  return [new Promise<void>((resolve) => (open = resolve)), () => open()];
}
