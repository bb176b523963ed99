import { setTimeout as sleep } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import type { Usage } from '../../../src-shared/events';
import { Failure } from '../../../src-shared/failure';
import type { Progress } from '../../ports/model';
import { apiRoot } from './address';
import { explain, type Fault } from './faults';

export interface Account {
  apiKey: string;
  /** Empty for Anthropic's own address. */
  baseUrl: string;
  model: string;
}

export interface Patience {
  retries: number;
  /** Doubles with each retry. */
  firstWaitMs: number;
  /** Also caps what a server asks for in Retry-After. */
  longestWaitMs: number;
  /** How long a server may send nothing, not even a ping. */
  silenceMs: number;
}

export interface Listener {
  onProgress(progress: Progress): void;
  onEvent?(event: Anthropic.MessageStreamEvent): void;
  /** Once for each attempt that got as far as being counted, whether or not it succeeded. */
  onUsage(usage: Usage): void;
}

type Attempt = { message: Anthropic.Message } | { fault: Fault };

/** One message at a time, retried here because the SDK's retries are silent and end once a stream has begun. */
export class Connection {
  readonly #account: Account;
  readonly #patience: Patience;
  #client: Anthropic | undefined;
  #hasAnswered = false;

  constructor(account: Account, patience: Patience) {
    this.#account = { ...account, apiKey: account.apiKey.trim() };
    this.#patience = patience;
  }

  async request(
    params: Anthropic.MessageStreamParams,
    signal: AbortSignal,
    listener: Listener,
  ): Promise<Anthropic.Message> {
    const { retries, firstWaitMs, longestWaitMs } = this.#patience;
    for (let retried = 0; ; retried++) {
      signal.throwIfAborted();
      const attempt = await this.#attempt(params, signal, listener);
      signal.throwIfAborted();
      if ('message' in attempt) return attempt.message;
      const { failure, transient, retryAfterMs } = attempt.fault;
      // An address that has never answered is more likely wrong than down, and the user should hear so soon.
      const allowed = failure.problem.kind === 'setup' ? Math.min(1, retries) : retries;
      if (!transient || retried >= allowed) throw failure;
      const waitMs = Math.min(retryAfterMs ?? firstWaitMs * 2 ** retried, longestWaitMs);
      listener.onProgress({ type: 'model.retrying', reason: failure.problem.message, waitMs });
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  async #attempt(params: Anthropic.MessageStreamParams, signal: AbortSignal, listener: Listener): Promise<Attempt> {
    const client = (this.#client ??= createClient(this.#account, this.#patience));
    const stream = client.messages.stream(params, { signal });
    let usage: Anthropic.Usage | undefined;
    stream.on('streamEvent', (event, snapshot) => {
      usage = snapshot.usage;
      listener.onEvent?.(event);
    });
    stream.on('text', (text) => listener.onProgress({ type: 'model.text', channel: 'reply', text }));
    stream.on('thinking', (text) => listener.onProgress({ type: 'model.text', channel: 'reasoning', text }));
    try {
      const message = await stream.finalMessage();
      this.#hasAnswered = true;
      return { message };
    } catch (error) {
      const { apiKey, model } = this.#account;
      const host = new URL(client.baseURL).host;
      return { fault: explain(error, stream.response, { apiKey, model, host, hasAnswered: this.#hasAnswered }) };
    } finally {
      if (usage) listener.onUsage(usageOf(usage));
    }
  }
}

/** Every option that the SDK would otherwise take from the environment or from a profile on disk is given. */
function createClient({ apiKey, baseUrl }: Account, { silenceMs }: Patience): Anthropic {
  if (!apiKey) {
    throw new Failure('setup', 'no-key', 'There is no API key.', 'Enter one in Settings, or set OSCAR_API_KEY.');
  }
  if (/[^!-~]/.test(apiKey)) {
    const message = 'The API key holds a space, a line break or another character that no key has.';
    throw new Failure('setup', 'bad-key', message, 'Copy the key again, with nothing around it.');
  }
  // No option turns this variable off, and it could replace the key.
  const customHeaders = process.env.ANTHROPIC_CUSTOM_HEADERS;
  delete process.env.ANTHROPIC_CUSTOM_HEADERS;
  try {
    return new Anthropic({
      apiKey,
      baseURL: apiRoot(baseUrl),
      webhookKey: null,
      logLevel: 'off',
      openTelemetry: false,
      maxRetries: 0,
      timeout: silenceMs,
      streamIdleTimeout: silenceMs,
      // Pictures of the screen go only to the address that the user gave.
      fetchOptions: { redirect: 'manual' },
    });
  } finally {
    if (customHeaders !== undefined) process.env.ANTHROPIC_CUSTOM_HEADERS = customHeaders;
  }
}

/** Gateways leave out counts that they do not have. */
function usageOf(usage: Partial<Anthropic.Usage>): Usage {
  return {
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
  };
}
