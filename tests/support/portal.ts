import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Customer {
  name: string;
  email: string;
  country: string;
  newsletter: boolean;
}

const escaped = (value: string) => value.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

function page(title: string, body: string) {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} - Portal</title>
    <style>body { font: 16px sans-serif; margin: 24px } label { display: inline-block; width: 110px } td { padding: 2px 12px }</style>
    <nav><a href="/">Add a customer</a> | <a href="/customers">Customers</a></nav><h1>${title}</h1>${body}`;
}

const FORM = `<form method="post" action="/">
  <p><label for="name">Name</label><input id="name" name="name" autocomplete="off" required>
  <p><label for="email">Email</label><input id="email" name="email" autocomplete="off">
  <p><label for="country">Country</label><select id="country" name="country"><option>France<option>Germany<option>Japan</select>
  <p><input type="checkbox" id="newsletter" name="newsletter"><label for="newsletter">Newsletter</label>
  <p><button>Save</button></form>`;

/** A web form that keeps what it is sent. It stores record number `failsAfterStoring`, and then answers 500. */
export async function startPortal({ failsAfterStoring = 0 } = {}) {
  const records: Customer[] = [];
  const server = createServer((request, response) => {
    const send = (status: number, html: string) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end(html);
    if (request.method === 'POST') {
      void text(request).then((body) => {
        const form = new URLSearchParams(body);
        const [name = '', email = '', country = ''] = ['name', 'email', 'country'].map(
          (field) => form.get(field) ?? '',
        );
        records.push({ name, email, country, newsletter: form.has('newsletter') });
        if (records.length === failsAfterStoring) send(500, page('Internal Server Error', ''));
        else send(200, page('Add a customer', `<p role="status">Saved ${escaped(name)}</p>${FORM}`));
      });
    } else if (request.url === '/customers') {
      const rows = records.map(({ name, email }) => `<tr><td>${escaped(name)}<td>${escaped(email)}`).join('');
      send(200, page('Customers', `<table><thead><tr><th>Customer<th>Address<tbody>${rows}</table>`));
    } else send(200, page('Add a customer', FORM));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    records,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
