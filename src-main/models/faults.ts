import { Failure, type FailureCode, type Problem } from '../../src-shared/failure';
import { clock } from '../base/clock';
import { CHECK_NETWORK, whyUnreachable } from './unreachable';

export interface Fault {
  failure: Failure;
  transient: boolean;
  retryAfterMs?: number | undefined;
}

/** An error that a server sent, with a status of its own or inside a stream. */
export interface Refusal {
  type: 'refusal';
  status: number;
  words: string;
  headers: Headers;
  /** The server's own name for it. */
  code?: string | undefined;
  /** What the body holds beside the words, as JSON. */
  details?: string | undefined;
}

/** What went wrong with one request. `broken`: there was a response, but no whole reply in it. */
export type RequestError =
  Refusal | { type: 'silence' } | { type: 'broken'; response: Response } | { type: 'unreachable'; error: unknown };

export interface Context {
  apiKey: string;
  model: string;
  host: string;
  /** Whether this address has given a whole reply before. */
  hasAnswered: boolean;
  /** The name of the provider's API, and its next step for each kind of trouble. */
  advice: Record<'api' | 'address' | 'key' | 'billing' | 'access' | 'model' | 'size', string>;
}

const TRY_LATER = 'Wait a few minutes, then try again.';
const SHORT_WAIT_MS = 120_000;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

// No server has a code for these, and some give them status 500.
const TOO_LARGE =
  /(prompt|input) is too long|context[ _](window|limit|length|size)|maximum (model|prompt) length|maximum number of tokens|reduce the length|too many images|too much media|at most [1-9]\d* image/i;
const NO_PICTURES =
  /not a multimodal model|(not|n't) support (image|vision|multimodal)|(image|image_url|vision|multimodal)s?( inputs?)? (is |are )?(not |un)supported|image_url is only supported|that support image input|unknown variant .image_url|missing data required for image|at most 0 image/i;

/** The SDK's error is not kept as a cause: it holds the server's whole reply, which may echo the key. */
export function explain(failed: RequestError, context: Context): Fault {
  const { host, hasAnswered, advice } = context;
  switch (failed.type) {
    case 'silence':
      return passing('model', 'stalled', `${host} stopped answering.`, CHECK_NETWORK);
    case 'refusal':
      return { ...explainRefusal(failed, context), retryAfterMs: retryAfter(failed.headers) ?? waitIn(failed) };
    case 'broken': {
      const type = failed.response.headers.get('content-type') ?? '';
      if (!/event-stream|ndjson/.test(type)) return notTheApi(type, failed.response.status, context);
      return passing('model', 'stream-broken', 'The reply broke off before its end.', CHECK_NETWORK);
    }
    case 'unreachable': {
      const { cause, remedy, isLasting } = whyUnreachable(failed.error, host);
      const message = `${host} could not be reached (${quote(cause, context)}).`;
      if (isLasting) return lasting('setup', 'unreachable', message, remedy);
      return hasAnswered
        ? passing('model', 'unreachable', message, remedy)
        : passing('setup', 'unreachable', message, `${remedy} ${advice.address}`);
    }
  }
}

export function tooLarge({ advice }: Pick<Context, 'advice'>): Fault {
  return lasting('model', 'request-too-large', 'The conversation is too large for the model.', advice.size);
}

function explainRefusal(refusal: Refusal, context: Context): Fault {
  const { status, words, headers } = refusal;
  const { host, advice, apiKey } = context;
  const model = quote(context.model, context);
  const type = headers.get('content-type') ?? '';
  const isPage = type.includes('html');
  const said = isPage ? '' : ` It said: "${quote(words, context)}"`;

  if (!isPage && NO_PICTURES.test(words)) {
    const remedy = 'Choose a model that does, or "Text only" in Settings (OSCAR_PICTURES=none).';
    return lasting('setup', 'no-pictures', `${model} does not take pictures.`, remedy);
  }
  if (status === 413 || (!isPage && status !== 429 && TOO_LARGE.test(words))) return tooLarge(context);
  if (status === 529) return passing('model', 'overloaded', 'The model is overloaded.', TRY_LATER);
  if (status >= 500 || status === 408 || status === 409) {
    return passing('model', 'server-error', `${host} failed with status ${status}.${said}`, TRY_LATER);
  }
  const limit = explainLimit(refusal, context, said);
  if (limit) return limit;
  if (status < 400) {
    return lasting('setup', 'bad-address', `${host} redirects elsewhere, which OSCAR does not follow.`, advice.address);
  }
  if (isPage) return notTheApi(type, status, context);
  if (status === 401 || (status === 400 && /(valid|incorrect) api key|api key not valid/i.test(words))) {
    return apiKey
      ? lasting('setup', 'bad-key', `${host} did not accept the API key.`, advice.key)
      : lasting('setup', 'no-key', `${host} wants an API key.`, advice.key);
  }
  if (status === 403) {
    const message = `${apiKey ? 'The API key' : 'A request without a key'} is not allowed to use ${model}.${said}`;
    return lasting('setup', 'forbidden', message, advice.access);
  }
  const isUnknownModel =
    status === 404
      ? /model/i.test(words)
      : /model.{0,200}(not found|not exist)|(invalid|not a valid|unknown) model|no models loaded/i.test(words);
  if (isUnknownModel) return lasting('setup', 'unknown-model', `${host} has no model named "${model}".`, advice.model);
  if (status === 404 || status === 405) {
    return lasting('setup', 'bad-address', `${host} has no ${advice.api} at that path.`, advice.address);
  }
  const message = `${host} refused the request with status ${status}.${said}`;
  return lasting('model', 'request-refused', message, 'Try again in a new chat, or choose another model.');
}

/** Tells a limit that a short wait lifts from one that it does not. Gemini opens both with the same words on billing. */
function explainLimit(refusal: Refusal, context: Context, said: string): Fault | undefined {
  const { status, words, headers, code = '', details = '' } = refusal;
  const { billing } = context.advice;
  const spent = lasting(
    'setup',
    'billing',
    `The account is out of credit or has reached its spending limit.${said}`,
    billing,
  );
  // A rate limit's message may link to a page about billing.
  const isOnSpending = /credit balance|spend|usage limit|(?<!\/)billing|insufficient_quota/i.test(`${words} ${code}`);
  const hasNoHeader = !headers.has('retry-after');
  if (status === 402 || (status === 400 && hasNoHeader && isOnSpending)) return spent;
  if (status !== 429) return undefined;
  // It exceeds the tokens of a whole minute.
  if (/request too large/i.test(words)) return tooLarge(context);
  if (hasNoHeader && /\blimit: 0\b(?!\.\d)/.test(words)) {
    const message = `The account's plan has no quota for ${quote(context.model, context)}.`;
    return lasting('setup', 'billing', message, `${billing} Or choose another model.`);
  }
  const isBrief = (waitIn(refusal) ?? Infinity) <= SHORT_WAIT_MS;
  // Gemini names a short wait even for a quota whose id says that it is the day's.
  if (hasNoHeader && (/PerDay/.test(words + details) || (!isBrief && /per.day/i.test(words)))) {
    const remedy = 'Try again tomorrow, raise the limit with the provider, or choose another model.';
    return lasting('setup', 'daily-limit', 'The account has reached its limit for the day.', remedy);
  }
  if (hasNoHeader && isOnSpending && !isBrief) return spent;
  return passing('model', 'rate-limited', 'The account has reached its rate limit.', TRY_LATER);
}

function notTheApi(type: string, status: number, { host, advice }: Context): Fault {
  const what = type.includes('html') ? 'a web page' : 'something else';
  const message = `${host} answered with ${what} instead of a model's reply (status ${status}).`;
  return lasting('setup', 'not-the-api', message, `${advice.address} On a guest network, sign in first.`);
}

function passing(...problem: [Problem['kind'], FailureCode, string, string]): Fault {
  return { failure: new Failure(...problem), transient: true };
}

export function lasting(...problem: [Problem['kind'], FailureCode, string, string]): Fault {
  return { failure: new Failure(...problem), transient: false };
}

/** Text from elsewhere, on one line. The key goes before the text is shortened, so that no half of it remains. */
export function quote(text: string, { apiKey }: Pick<Context, 'apiKey'>): string {
  // A shorter key is a placeholder, such as "ollama", and may be an ordinary word of the text.
  const safe = (apiKey.length < 8 ? text : text.replaceAll(apiKey, '[key]')).replace(/sk-ant-[\w-]+/g, '[key]');
  return safe.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 300);
}

function retryAfter(headers: Headers): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const waits = [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    parseFloat(after) * 1000,
    Date.parse(after) - clock.date(),
  ];
  return waits.find((ms) => ms >= 0);
}

/** The wait that a body names, such as "retry in 1m3.5s". Gemini's `retryDelay` is rounded down to a second. */
function waitIn({ words, details = '' }: Refusal): number | undefined {
  const [, duration] = /(?:retry|try again) in ((?:\d+(?:\.\d+)? ?(?:ms|[smh]))+)/i.exec(words) ?? [];
  const parts = [...(duration ?? '').toLowerCase().matchAll(/([\d.]+) ?(ms|[smh])/g)];
  if (parts.length > 0)
    return Math.ceil(parts.reduce((ms, [, amount, unit = '']) => ms + Number(amount) * (UNIT_MS[unit] ?? 0), 0));
  const [, seconds] = /retryDelay\W+(\d+)[.\d]*s/.exec(words + details) ?? [];
  return seconds === undefined ? undefined : (Number(seconds) + 1) * 1000;
}
