import type Anthropic from '@anthropic-ai/sdk';
import type { Usage } from '../../../src-shared/events';
import type { Progress } from '../../ports/model';
import type { Account } from '../account';
import { type Attempt, type Patience, persist } from '../retries';

export interface Listener {
  onProgress(progress: Progress): void;
  onEvent?(event: Anthropic.MessageStreamEvent): void;
  /** Once for each attempt that got as far as being counted, whether or not it succeeded. */
  onUsage(usage: Usage): void;
}

/** One message at a time. */
export class Connection {
  readonly #account: Account;
  readonly #patience: Patience;
  #client: Anthropic | undefined;
  #hasAnswered = false;

  constructor(account: Account, patience: Patience) {
    this.#account = { ...account, apiKey: account.apiKey.trim() };
    this.#patience = patience;
  }

  request(params: Anthropic.MessageStreamParams, signal: AbortSignal, listener: Listener): Promise<Anthropic.Message> {
    const attempt = (): Promise<Attempt<Anthropic.Message>> => this.#attempt(params, signal, listener);
    return persist(attempt, this.#patience, signal, (progress) => listener.onProgress(progress));
  }

  async #attempt(
    params: Anthropic.MessageStreamParams,
    signal: AbortSignal,
    listener: Listener,
  ): Promise<Attempt<Anthropic.Message>> {
    // Both load the SDK, which is slow, and which a script or a replay never needs.
    const [{ createClient }, { faultOf }] = await Promise.all([import('./client'), import('./faults')]);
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
      return { value: message };
    } catch (error) {
      const { apiKey, model } = this.#account;
      const host = new URL(client.baseURL).host;
      return { fault: faultOf(error, stream.response, { apiKey, model, host, hasAnswered: this.#hasAnswered }) };
    } finally {
      if (usage) listener.onUsage(usageOf(usage));
    }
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
