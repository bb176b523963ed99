import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../../src-shared/failure';
import { type Content, Markup, markup } from '../../../src-shared/report/markup';
import type { TrialScope } from '../task';

export interface Site {
  /** In the title of each of its pages. */
  name: string;
  url: string;
}

export type Reply =
  { heading: string; body: Content; status?: number } | { redirect: string } | { download: string; content: string };

/** A field of the form or the query, trimmed. One that is missing is empty. */
export type Fields = (name: string) => string;

export interface Plan {
  name: string;
  /** The links on top of each page, by label. */
  links: Record<string, string>;
  /** By method and path, as in "GET /". */
  routes: Record<string, (field: Fields) => Reply | Promise<Reply>>;
}

const STYLE = new Markup(`
body { margin: 0; font: 16px/1.45 sans-serif; color: #1d2330; background: #f6f7f9 }
header { display: flex; gap: 28px; padding: 12px 32px; color: white; background: #24405f }
header a { color: white }
main { max-width: 980px; padding: 4px 32px 32px }
h1 { font-size: 24px }
table { border-collapse: collapse; margin: 12px 0; background: white }
th, td { padding: 6px 16px; border: 1px solid #ccd2da; text-align: left }
td form, td p { margin: 0 }
p > label:first-child { display: inline-block; min-width: 170px; vertical-align: top }
input, select, textarea, button { font: inherit; padding: 4px 10px }
[role=status], [role=alert] { padding: 8px 14px; background: #dff2e1 }
[role=alert] { background: #fbe0de }`);

/** Serves on a loopback port until the trial ends. Its records live in this process, out of the agent's reach. */
export async function serve(scope: TrialScope, plan: Plan): Promise<Site> {
  const server = createServer((request, response) => {
    text(request)
      .then(async (body) => {
        const url = new URL(request.url ?? '/', 'http://127.0.0.1');
        const form = new URLSearchParams(body);
        const route = plan.routes[`${request.method} ${url.pathname}`];
        const reply = await route?.((name) => (form.get(name) ?? url.searchParams.get(name) ?? '').trim());
        send(response, plan, reply ?? NOT_FOUND);
      })
      .catch((error: unknown) => response.writeHead(500).end(messageOf(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => server.close().closeAllConnections());
  return { name: plan.name, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

export const NOT_FOUND: Reply = { heading: 'Not found', body: 'There is no such page.', status: 404 };

function send(response: ServerResponse, { name, links }: Plan, reply: Reply): void {
  response.setHeader('cache-control', 'no-store');
  if ('redirect' in reply) response.writeHead(303, { location: reply.redirect }).end();
  else if ('download' in reply) {
    const disposition = `attachment; filename="${reply.download}"`;
    response.writeHead(200, { 'content-type': 'text/csv', 'content-disposition': disposition }).end(reply.content);
  } else {
    const page = markup`<!doctype html><html lang="en"><title>${reply.heading} - ${name}</title><style>${STYLE}</style>
      <header><b>${name}</b>${Object.entries(links).map(([label, to]) => link(label, to))}</header>
      <main><h1>${reply.heading}</h1>${reply.body}</main></html>`;
    response.writeHead(reply.status ?? 200, { 'content-type': 'text/html; charset=utf-8' }).end(page.source);
  }
}

export function link(label: string, to: string): Markup {
  return markup`<a href="${to}">${label}</a>`;
}

export function table(heads: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  return markup`<table><tr>${heads.map((head) => markup`<th>${head}</th>`)}</tr>
    ${rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}</table>`;
}

export function form(action: string, button: string, ...fields: Content[]): Markup {
  return markup`<form method="post" action="${action}" autocomplete="off">${fields}<p><button>${button}</button></p></form>`;
}

export function input(label: string, name: string, value = ''): Markup {
  return markup`<p><label for="${name}">${label}</label><input id="${name}" name="${name}" value="${value}" size="34" required></p>`;
}

export function select(label: string, name: string, options: readonly string[]): Markup {
  return markup`<p><label for="${name}">${label}</label><select id="${name}" name="${name}">
    ${options.map((option) => markup`<option>${option}</option>`)}</select></p>`;
}

export function hidden(name: string, value: string | number): Markup {
  return markup`<input type="hidden" name="${name}" value="${value}">`;
}

export function paragraph(...words: Content[]): Markup {
  return markup`<p>${words}</p>`;
}

export function tickBox(label: string, name: string): Markup {
  return markup`<p><label><input type="checkbox" name="${name}"> ${label}</label></p>`;
}

export function notice(role: 'status' | 'alert', words: string): Content {
  return words !== '' && markup`<p role="${role}">${words}</p>`;
}
