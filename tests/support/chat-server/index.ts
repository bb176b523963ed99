import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type HttpReply, message, permitReply, type ScriptedReply } from '../model-server';
import { demand } from '../model-server/body';
import { ollamaPage } from './ollama';
import { routesOf } from './routes';
import { type Body, imagesOf, objection, textOf, tokensOf, type Traits } from './rules';

export { geminiLimit } from './gemini';
export { events } from './responses-stream';
export { deltas } from './stream';
export type { Traits };

export const CHAT_MODEL = 'small-local:8b';
const TEXT = { 'content-type': 'text/plain' };

export interface ChatRequest {
  path: string;
  /** As it came. */
  sent: any;
  /** What the model gets to see, in the form of Chat Completions. */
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
  /** The permit calls, which are not among `requests` and use up no reply. */
  permitRequests: ChatRequest[];
  /** The words with which it refused the others, for one of its traits. */
  refusals: string[];
  /** The method and path of all that reached it. */
  visits: string[];
  /** Brings requests for this origin here, and refuses any other. */
  fetchAs(origin: string): typeof fetch;
}

export function chatError(status: number, words: string, headers: Record<string, string> = {}): HttpReply {
  const body = JSON.stringify({ error: { message: words, type: 'invalid_request_error', param: null, code: null } });
  return { type: 'http', status, headers: { 'content-type': 'application/json', ...headers }, body };
}

/**
 * A Chat Completions API on loopback, until the test ends, with the other APIs of the vendor in its traits. A request
 * that no server would take fails the test.
 */
export async function startChatServer(script: ChatScript, traits: Traits = {}): Promise<ChatServer> {
  const requests: ChatRequest[] = [];
  const permitRequests: ChatRequest[] = [];
  const refusals: string[] = [];
  const violations: string[] = [];
  const visits: string[] = [];
  const pages: Record<string, object> = {
    '/v1/models': { object: 'list', data: [{ id: CHAT_MODEL }] },
    ...traits.pages,
  };
  const routes = routesOf(traits);

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<HttpReply | void> {
    const { method, url = '', headers } = incoming;
    visits.push(`${method} ${url}`);
    const raw = await text(incoming);
    demand(traits.apiKey || !headers.authorization, 'A key was sent to a server that has none');
    if (traits.apiKey && headers.authorization !== `Bearer ${traits.apiKey}`)
      return chatError(401, `Incorrect API key provided: ${headers.authorization}`);
    if (method === 'GET' && pages[url]) return { ...chatError(200, ''), body: JSON.stringify(pages[url]) };
    const page = method === 'GET' ? ollamaPage(url, traits, requests.length > 0 ? CHAT_MODEL : undefined) : undefined;
    const route = method === 'POST' ? routes[url] : undefined;
    if (!route) return page ?? { type: 'http', status: 404, headers: TEXT, body: '404 page not found' };
    const { body, refusal: own, stream } = await route(raw);
    if (body.model !== CHAT_MODEL) return chatError(404, `model '${body.model}' not found`);
    const [bytes, tokens] = [Buffer.byteLength(raw), await tokensOf(body)];
    const refusal = own ?? objection(body, bytes, tokens, traits);
    if (refusal) return (refusals.push(refusal[1]), chatError(...refusal));

    const { messages, tools = [] } = body;
    const request = {
      path: url,
      sent: JSON.parse(raw),
      body,
      headers,
      bytes,
      tokens,
      images: imagesOf(messages),
      toolNames: tools.map((tool) => tool.function.name),
      allText: textOf(messages),
      latestText: textOf(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)),
    };
    if (request.toolNames.includes('permit')) {
      permitRequests.push(request);
      const next = typeof script === 'function' ? undefined : script[requests.length];
      return stream(response, permitReply(request.latestText, traits.permit, next), tokens);
    }
    const index = requests.push(request) - 1;
    const entry = typeof script === 'function' ? script : script[index];
    const reply = typeof entry === 'function' ? entry(request) : entry;
    demand(reply, `The script has no reply for request ${index + 1}, which ends:\n${request.latestText.slice(-2000)}`);
    if (!Array.isArray(reply) && reply.type === 'http') return reply;
    return stream(response, message(reply), tokens);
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
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const fetchAs: ChatServer['fetchAs'] = (origin) => (input, init) => {
    const wanted = new URL(input instanceof Request ? input.url : input);
    if (wanted.origin !== origin) violations.push(`A request went to ${wanted.origin}`);
    if (init?.redirect !== 'manual') violations.push(`A request to ${wanted.pathname} would follow a redirect`);
    return fetch(url + wanted.pathname.replace(/^\/(api\/v1|v1beta\/openai)/, '/v1'), init);
  };
  return { url, requests, permitRequests, refusals, visits, fetchAs };
}
