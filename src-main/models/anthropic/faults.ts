import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import { DEFAULT_MODEL } from '../../../src-shared/settings';
import { Failure, messageOf, type Problem } from '../../../src-shared/failure';

export interface Fault {
  failure: Failure;
  transient: boolean;
  retryAfterMs?: number | undefined;
}

interface Context {
  apiKey: string;
  model: string;
  host: string;
  /** Whether this address has given a whole message before. */
  hasAnswered: boolean;
}

const CHECK_ADDRESS = 'Check the base URL in Settings or OSCAR_BASE_URL; leave it empty to use Anthropic.';
const CHECK_NETWORK = 'Check your network connection, then try again.';
const TRY_LATER = 'Wait a few minutes, then try again.';

/** An error inside a stream has a type and no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  overloaded_error: 529,
};

/** The SDK's error is not kept as a cause: it holds the server's whole reply, which may echo the key. */
export function explain(error: unknown, response: Response | null | undefined, context: Context): Fault {
  const { host, hasAnswered } = context;
  if (error instanceof APIConnectionTimeoutError) {
    return passing('model', 'stalled', `${host} stopped answering.`, CHECK_NETWORK);
  }
  if (error instanceof APIError && error.headers) {
    const fault = explainRefusal(error, context);
    return { ...fault, retryAfterMs: retryAfter(error.headers) };
  }
  if (response) {
    const type = response.headers.get('content-type') ?? '';
    if (!type.includes('event-stream')) return notTheApi(type, response.status, context);
    return passing('model', 'stream-broken', 'The reply broke off before its end.', CHECK_NETWORK);
  }
  const cause = quote(error instanceof APIConnectionError ? rootCause(error) : messageOf(error), context);
  const message = `${host} could not be reached (${cause}).`;
  return hasAnswered
    ? passing('model', 'unreachable', message, CHECK_NETWORK)
    : passing('setup', 'unreachable', message, `${CHECK_NETWORK} ${CHECK_ADDRESS}`);
}

function explainRefusal(error: APIError, context: Context): Fault {
  const { host } = context;
  const model = quote(context.model, context);
  const status = error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500;
  const type = error.headers?.get('content-type') ?? '';
  const words = typeof error.apiMessage === 'string' ? error.apiMessage : error.message;
  const said = type.includes('html') ? '' : ` It said: "${quote(words, context)}"`;

  if (status === 529) return passing('model', 'overloaded', 'The model is overloaded.', TRY_LATER);
  if (status >= 500 || status === 408 || status === 409) {
    return passing('model', 'server-error', `${host} failed with status ${status}.${said}`, TRY_LATER);
  }
  if (status === 413 || /prompt is too long|context (window|limit)|too many images|too much media/i.test(words)) {
    const message = 'The conversation has grown too large for the model.';
    return lasting('model', 'request-too-large', message, 'Start a new chat, or attach less.');
  }
  const isSpendCap = !error.headers?.has('retry-after') && /credit balance|spend|usage limit|billing/i.test(words);
  if (status === 402 || ((status === 400 || status === 429) && isSpendCap)) {
    const message = `The account is out of credit or has reached its spending limit.${said}`;
    return lasting('setup', 'billing', message, 'Add credit or raise the limit under Billing in the Claude Console.');
  }
  if (status === 429) return passing('model', 'rate-limited', 'The account has reached its rate limit.', TRY_LATER);
  if (status < 400) {
    return lasting('setup', 'bad-address', `${host} redirects elsewhere, which OSCAR does not follow.`, CHECK_ADDRESS);
  }
  if (type.includes('html')) return notTheApi(type, status, context);
  if (status === 401) {
    const remedy = 'Enter a valid key in Settings or OSCAR_API_KEY. Keys are made in the Claude Console.';
    return lasting('setup', 'bad-key', `${host} did not accept the API key.`, remedy);
  }
  if (/retention/i.test(words)) {
    const message = `${model} needs 30-day data retention, which your organisation has turned off.`;
    return lasting('setup', 'data-retention', message, 'Choose claude-opus-5-5, which has no such condition.');
  }
  if (status === 403) {
    const message = `The API key is not allowed to use ${model}.${said}`;
    return lasting('setup', 'forbidden', message, "Choose another model, or ask for access in the key's workspace.");
  }
  if (status === 404 && /model/i.test(words)) {
    const remedy = `Check the name in Settings or OSCAR_MODEL. The default is ${DEFAULT_MODEL}.`;
    return lasting('setup', 'unknown-model', `${host} has no model named "${model}".`, remedy);
  }
  if (status === 404 || status === 405) {
    return lasting('setup', 'bad-address', `${host} has no Messages API at that path.`, CHECK_ADDRESS);
  }
  const message = `${host} refused the request with status ${status}.${said}`;
  return lasting('model', 'request-refused', message, 'Try again in a new chat, or choose another model.');
}

function notTheApi(type: string, status: number, { host }: Context): Fault {
  const what = type.includes('html') ? 'a web page' : 'something else';
  const message = `${host} answered with ${what} instead of a model's reply (status ${status}).`;
  return lasting('setup', 'not-the-api', message, `${CHECK_ADDRESS} On a guest network, sign in first.`);
}

function passing(...problem: [Problem['kind'], string, string, string]): Fault {
  return { failure: new Failure(...problem), transient: true };
}

function lasting(...problem: [Problem['kind'], string, string, string]): Fault {
  return { failure: new Failure(...problem), transient: false };
}

/** Text from elsewhere, on one line. The key goes before the text is shortened, so that no half of it remains. */
function quote(text: string, { apiKey }: Context): string {
  const safe = text.replaceAll(apiKey, '[key]').replace(/sk-ant-[\w-]+/g, '[key]');
  return safe.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 300);
}

function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return 'code' in error && typeof error.code === 'string' ? error.code : error.message;
}

function retryAfter(headers: Headers): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const waits = [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}
