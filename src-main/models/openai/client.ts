import OpenAI, { APIConnectionTimeoutError, APIError } from 'openai';
import { Stream } from 'openai/streaming';
import { z } from 'zod';
import { clock } from '../../base/clock';
import { type Account, refuseOddKey, withoutVariable } from '../account';
import type { RequestError } from '../faults';
import { apiRoot, homeOf } from './address';
import { refusalOf } from './refusal';

export interface Request {
  url: string;
  body: object;
  closingLine?: RegExp | undefined;
  /** How long the server may send nothing. */
  silenceMs: number;
}

const LOOK_TIMEOUT_MS = 5000;

/** The SDK keeps only a body's `error`. vLLM has put its words beside that, and Gemini puts them in a list. */
class Sdk extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body, text, headers);
  }
}

/** The SDK, set up to read nothing from the environment, with its failures as `RequestError`s. */
export class Client {
  /** The address to which an API's path is added. */
  readonly root: string;
  readonly #sdk: Sdk;

  constructor({ baseUrl, apiKey: given, fetch }: Account) {
    this.root = apiRoot(baseUrl);
    const apiKey = given.trim();
    refuseOddKey(apiKey);
    this.#sdk = withoutVariable(
      'OPENAI_CUSTOM_HEADERS',
      () =>
        new Sdk({
          baseURL: this.root,
          fetch,
          // The SDK insists on a key, even when it is told to send none.
          apiKey: apiKey || 'none',
          defaultHeaders: apiKey ? {} : { Authorization: null },
          adminAPIKey: null,
          organization: null,
          project: null,
          webhookSecret: null,
          logLevel: 'off',
          maxRetries: 0,
          // Pictures of the screen go only to the address that the user gave.
          fetchOptions: { redirect: 'manual' },
        }),
    );
  }

  /** Gives each chunk to `take`, until that returns false. Resolves with nothing if the stream was closed in order. */
  async stream(
    request: Request,
    signal: AbortSignal,
    take: (chunk: unknown) => boolean,
  ): Promise<RequestError | undefined> {
    const hangUp = new AbortController();
    let isSilent = false;
    const watch = clock.after(request.silenceMs, () => {
      isSilent = true;
      hangUp.abort();
    });
    const stop = (): void => hangUp.abort();
    signal.addEventListener('abort', stop);
    let response: Response | undefined;
    try {
      response = await this.#sdk.post(request.url, { body: request.body, signal: hangUp.signal }).asResponse();
      const isClosed = await this.#follow(response, request, () => watch.restart(), take);
      return isClosed ? undefined : isSilent ? { type: 'silence' } : { type: 'broken', response };
    } catch (error) {
      if (isSilent || error instanceof APIConnectionTimeoutError) return { type: 'silence' };
      if (error instanceof APIError && error.headers) return refusalOf(error);
      return response ? { type: 'broken', response } : { type: 'unreachable', error };
    } finally {
      watch.cancel();
      signal.removeEventListener('abort', stop);
      hangUp.abort();
    }
  }

  /** The names of the server's models, or none if it does not tell. */
  async models(signal: AbortSignal): Promise<string[]> {
    const page = await this.#sdk.models.list({ signal, timeout: LOOK_TIMEOUT_MS }).catch(() => undefined);
    const listed = z.array(z.object({ id: z.string() })).safeParse(page?.data);
    return listed.data?.map(({ id }) => id) ?? [];
  }

  /** The plain text or JSON at this path of the server. Empty if it has none, and undefined if it cannot say now. */
  async read(path: string, signal: AbortSignal): Promise<string | undefined> {
    const url = homeOf(this.root) + path;
    const hangUp = new AbortController();
    const timer = clock.after(LOOK_TIMEOUT_MS, () => hangUp.abort());
    try {
      const response = await this.#sdk.get(url, { signal: AbortSignal.any([signal, hangUp.signal]) }).asResponse();
      return /text\/plain|json/.test(response.headers.get('content-type') ?? '') ? await response.text() : '';
    } catch (error) {
      signal.throwIfAborted();
      const status: unknown = error instanceof APIError ? error.status : undefined;
      return typeof status === 'number' && status < 500 && ![408, 429].includes(status) ? '' : undefined;
    } finally {
      timer.cancel();
      hangUp.abort();
    }
  }

  async #follow(
    response: Response,
    { closingLine }: Request,
    onBytes: () => void,
    take: (chunk: unknown) => boolean,
  ): Promise<boolean> {
    const { headers } = response;
    const type = headers.get('content-type') ?? '';
    const takeOrThrow = (chunk: unknown): boolean => {
      const error = errorIn(chunk);
      // A failed response is billed too, and has its token counts beside the error.
      const isWanted = take(chunk);
      if (error) throw new APIError(undefined, error, undefined, headers);
      return isWanted;
    };
    if (type.includes('application/json')) {
      // Some gateways do not stream, and LM Studio answers a path that it lacks with status 200 and an error.
      const body = (await response.json()) as { choices?: unknown };
      takeOrThrow(body);
      return Array.isArray(body.choices);
    }
    // The SDK shows neither a ping nor the closing line, so the bytes are watched on their way to it.
    let tail = '';
    const watched = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, onward) {
        onBytes();
        tail = (tail + Buffer.from(bytes.subarray(-32)).toString('latin1')).slice(-32);
        onward.enqueue(bytes);
      },
    });
    const body = response.body?.pipeThrough(watched);
    const chunks =
      body && type.includes('ndjson')
        ? Stream.fromReadableStream(body, new AbortController(), this.#sdk)
        : Stream.fromSSEResponse(new Response(body, { headers }), new AbortController(), this.#sdk);
    for await (const chunk of chunks) if (!takeOrThrow(chunk)) return true;
    return closingLine?.test(tail) ?? false;
  }
}

/** The Responses API also has errors as events of their own, and inside a response that failed. */
function errorIn(chunk: unknown): object | undefined {
  const { type, error, response } = (chunk ?? {}) as { type?: unknown; error?: object; response?: { error?: object } };
  return error || response?.error || (type === 'error' ? (chunk as object) : undefined);
}
