import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type HttpReply, message, type ScriptedReply } from '../model-server';
import { demand } from '../model-server/body';
import { type Body, checked, imagesOf, objection, textOf, tokensOf, type Traits } from './rules';
import { streamReply } from './stream';

export { deltas } from './stream';
export type { Traits };

export const CHAT_MODEL = 'small-local:8b';

export interface ChatRequest {
  body: Body;
  headers: IncomingHttpHeaders;
  bytes: number;
  tokens: number;
  images: Buffer[];
  toolNames: string[];
  /** Every message, and the arguments of every call. */
  allText: string;
  /** All that came after the assistant's last message. */
  latestText: string;
}

type Responder = (request: ChatRequest) => ScriptedReply | undefined;
export type ChatScript = readonly (ScriptedReply | Responder)[] | Responder;

export interface ChatServer {
  url: string;
  /** The requests that it took. */
  requests: ChatRequest[];
  /** The words with which it refused the others, for one of its traits. */
  refusals: string[];
}

export function chatError(status: number, words: string, headers: Record<string, string> = {}): HttpReply {
  const body = JSON.stringify({ error: { message: words, type: 'invalid_request_error', param: null, code: null } });
  return { type: 'http', status, headers: { 'content-type': 'application/json', ...headers }, body };
}

/** A Chat Completions API on loopback, until the test ends. A request that no server would take fails the test. */
export async function startChatServer(script: ChatScript, traits: Traits = {}): Promise<ChatServer> {
  const requests: ChatRequest[] = [];
  const refusals: string[] = [];
  const violations: string[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<HttpReply | void> {
    const { method, url, headers } = incoming;
    const raw = await text(incoming);
    demand(traits.apiKey || !headers.authorization, 'A key was sent to a server that has none');
    if (traits.apiKey && headers.authorization !== `Bearer ${traits.apiKey}`)
      return chatError(401, `Incorrect API key provided: ${headers.authorization}`);
    if (method === 'GET' && url === '/v1/models')
      return { ...chatError(200, ''), body: JSON.stringify({ object: 'list', data: [{ id: CHAT_MODEL }] }) };
    if (method !== 'POST' || url !== '/v1/chat/completions')
      return { type: 'http', status: 404, headers: { 'content-type': 'text/plain' }, body: '404 page not found' };
    const body = await checked(raw);
    if (body.model !== CHAT_MODEL) return chatError(404, `model '${body.model}' not found`);
    const [bytes, tokens] = [Buffer.byteLength(raw), await tokensOf(body)];
    const refusal = objection(body, bytes, tokens, traits);
    if (refusal) return (refusals.push(refusal[1]), chatError(...refusal));

    const { messages, tools = [] } = body;
    const request = {
      body,
      headers,
      bytes,
      tokens,
      images: imagesOf(messages),
      toolNames: tools.map((tool) => tool.function.name),
      allText: textOf(messages),
      latestText: textOf(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)),
    };
    const index = requests.push(request) - 1;
    const entry = typeof script === 'function' ? script : script[index];
    const reply = typeof entry === 'function' ? entry(request) : entry;
    demand(reply, `The script has no reply for request ${index + 1}, which ends:\n${request.latestText.slice(-2000)}`);
    if (!Array.isArray(reply) && reply.type === 'http') return reply;
    return streamReply(response, message(reply), body.stream_options?.include_usage ? tokens : undefined);
  }

  const server = createServer((incoming, response) => {
    void answer(incoming, response)
      .catch((error: unknown) => (violations.push(String(error)), chatError(400, String(error))))
      .then((reply) => reply && response.writeHead(reply.status, reply.headers).end(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (violations.length > 0) throw new Error(`The chat server refused a request:\n${violations.join('\n')}`);
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, refusals };
}
