import type Anthropic from '@anthropic-ai/sdk';
import type { Account } from '../account';
import { type Attempt, type Patience, type Question, withRetries } from '../retries';
import type { Bill } from './catalogue';
import { type BuiltMessage, MessageBuilder } from './message-builder';

export type Request = Anthropic.MessageCreateParamsNonStreaming;

/** One message at a time. */
export class Connection {
  /** Until a call's input comes as invalid JSON, which the API checks only when it does not stream eagerly. */
  streamsEagerly = true;
  readonly #account: Account;
  readonly #patience: Patience;
  #client: Anthropic | undefined;
  #hasAnswered = false;

  constructor(account: Account, patience: Patience) {
    this.#account = { ...account, apiKey: account.apiKey.trim() };
    this.#patience = patience;
  }

  request(params: Request, question: Question<Bill>): Promise<BuiltMessage> {
    return withRetries(() => this.#attempt(params, question), this.#patience, question);
  }

  async #attempt(
    params: Request,
    { tools, signal, onProgress, spent }: Question<Bill>,
  ): Promise<Attempt<BuiltMessage>> {
    // Both load the SDK, which is slow, and which a script or a replay never needs.
    const [{ createClient }, { faultOf }] = await Promise.all([import('./client'), import('./faults')]);
    const client = (this.#client ??= createClient(this.#account, this.#patience));
    const builder = new MessageBuilder(tools, onProgress);
    let response: Response | undefined;
    try {
      const opened = await client.messages.create({ ...params, stream: true }, { signal }).withResponse();
      response = opened.response;
      for await (const event of opened.data) builder.take(event);
      const message = builder.message();
      this.#hasAnswered = true;
      return { value: message };
    } catch (error) {
      const context = { ...this.#account, host: new URL(client.baseURL).host, hasAnswered: this.#hasAnswered };
      return { fault: faultOf(error, response, context) };
    } finally {
      if (builder.usage) spent.push({ ...billOf(builder.usage), isFree: builder.isFree });
    }
  }
}

function billOf(usage: Partial<Anthropic.Usage>): Bill {
  return {
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    region: usage.inference_geo,
  };
}
