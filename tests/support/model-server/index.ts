import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { ScriptedPermit } from '../permits';
import { demand, parseBody, Rejection } from './body';
import { checkImages } from './images';
import { Ledger } from './ledger';
import { httpError, message, permitReply, type HttpReply, type ScriptedReply } from './replies';
import { describeRequest, type ModelRequest } from './request';
import { ANTHROPIC, checkRules, isKnownModel } from './rules';
import { streamReply } from './stream';

export * from './replies';
export type { ModelRequest };

/** Gives `undefined` when it has no reply left. */
export type Responder = (
  request: ModelRequest,
  index: number,
) => ScriptedReply | undefined | Promise<ScriptedReply | undefined>;

export type Script = readonly (ScriptedReply | Responder)[] | Responder;

export interface ModelServer {
  url: string;
  /** Made up. Any other key gets 401 and an unknown model gets 404; neither is a violation or uses up a reply. */
  apiKey: string;
  /** Brings here what is meant for Anthropic's own address. At `url` the server is a gateway, which has no toolset. */
  asAnthropic: typeof fetch;
  /** The requests that passed every rule, in order. */
  requests: ModelRequest[];
  /** The permit calls, which are not among `requests` and use up no reply. */
  permitRequests: ModelRequest[];
  /** Broken rules, requests past the end of the script, and errors that the script threw. */
  violations: string[];
  /** Rejects if there are violations. */
  close(): Promise<void>;
}

export interface Traits {
  /** The key's workspaces. One that has several must name one of them in each request. */
  workspaces?: string[];
  permit?: ScriptedPermit;
}

/** A Messages API on loopback that refuses what the real one refuses, and answers from a script. */
export async function startModelServer(
  script: Script,
  { workspaces = ['wrkspc_only'], permit }: Traits = {},
): Promise<ModelServer> {
  const apiKey = `sk-made-up-${randomUUID()}`;
  const requests: ModelRequest[] = [];
  const permitRequests: ModelRequest[] = [];
  const violations: string[] = [];
  const ledger = new Ledger();

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = '', headers } = incoming;
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    demand(method === 'POST' && url.split('?')[0] === '/v1/messages', `Not found: ${method} ${url}`, 404);
    const key = headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
    demand(key, 'An API key is required', 401);
    if (key !== apiKey) return sendHttp(response, httpError(401, 'Invalid API key'));
    const objection = checkWorkspace(headers['anthropic-workspace-id']?.toString(), workspaces);
    if (objection) return sendHttp(response, objection);
    demand(bytes.length <= 32 * 2 ** 20, 'Request exceeds the maximum size', 413);
    const raw = bytes.toString();
    const body = parseBody(raw);
    if (!isKnownModel(body.model)) return sendHttp(response, httpError(404, `model: ${body.model}`));
    checkRules(body, headers, body.messages.at(-1)?.role === 'assistant' && ledger.isResuming(body));
    ledger.checkThinking(body);
    const counted = ledger.count(body, await checkImages(body));
    demand(body.stream, 'This server only streams');

    const request = describeRequest(raw, body, headers);
    if (request.toolNames.includes('permit')) {
      permitRequests.push(request);
      const reply = permitReply(
        request.latestText,
        permit,
        typeof script === 'function' ? undefined : script[requests.length],
      );
      return streamReply(response, reply, body, ledger, counted);
    }
    const index = requests.push(request) - 1;
    const entry = typeof script === 'function' ? script : script[index];
    const reply = typeof entry === 'function' ? await entry(request, index) : entry;
    demand(
      reply,
      `The script has no reply for request ${index + 1}, which ends:\n${request.latestText.slice(0, 2000)}`,
    );
    if (!Array.isArray(reply) && reply.type === 'http') return sendHttp(response, reply);
    await streamReply(response, message(reply), body, ledger, counted);
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => {
      const isRejection = error instanceof Rejection;
      const text = isRejection ? error.message : `The script threw: ${(error as Error).stack}`;
      violations.push(text);
      if (response.headersSent) response.destroy();
      else sendHttp(response, httpError(isRejection ? error.status : 400, text));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    apiKey,
    asAnthropic(input, init) {
      const { host, pathname } = new URL(input instanceof Request ? input.url : input);
      demand(host === ANTHROPIC, `A request went to ${host}`);
      const headers = new Headers(init?.headers);
      headers.set('x-forwarded-host', host);
      return fetch(url + pathname, { ...init, headers });
    },
    requests,
    permitRequests,
    violations,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (violations.length > 0) throw new Error(`The model server refused a request:\n${violations.join('\n')}`);
    },
  };
}

function checkWorkspace(named: string | undefined, workspaces: string[]): HttpReply | undefined {
  if (named === undefined)
    return workspaces.length > 1 ? httpError(400, 'anthropic-workspace-id is required with this key') : undefined;
  if (!/^wrkspc_\w+$/.test(named)) return httpError(400, 'anthropic-workspace-id header must be a valid workspace ID.');
  return workspaces.includes(named) ? undefined : httpError(404, `Workspace ${named} not found.`);
}

function sendHttp(response: ServerResponse, { status, headers, body }: HttpReply): void {
  response.writeHead(status, headers).end(body);
}
