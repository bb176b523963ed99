import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Made up. It stands in all that is private, and in no script. */
export const CANARY = 'Zebrafinch';
/** The colour of all that is private. */
export const TELLTALE = '#ff00ff';

const HEAD = `<!doctype html><html lang="en"><meta charset="utf-8"><style>body { font: 18px sans-serif }</style>
  <script>const send = (what) => fetch('/act', { method: 'POST', body: what })</script>`;

export const pageOf = (title: string, body: string) => `${HEAD}<title>${title}</title>${body}`;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1H0z" fill="${TELLTALE}"/></svg>`;

const ACCOUNT = pageOf(
  `Bank ${CANARY}`,
  `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}"><body style="background: ${TELLTALE}">
  <h1>Balance of ${CANARY}</h1><button onclick="send('Next')">Next</button>`,
);

/** `answer` gives a page, or an address to forward to. */
async function startSite(answer: (url: URL) => string | URL) {
  const received: string[] = [];
  const server = createServer((request, response) => {
    void text(request).then(
      (body) => {
        received.push(`${request.method} ${request.url} ${body}`.trim());
        const page = answer(new URL(request.url!, url));
        if (page instanceof URL) response.writeHead(302, { location: page.href }).end();
        else response.setHeader('content-type', 'text/html').end(page);
      },
      () => {},
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, received, close: () => server.close().closeAllConnections() };
}

/** Four origins on loopback: the task's, a second one that a task may name, the user's bank, and a stranger's. */
export async function startSites() {
  const pages = new Map<string, string>();
  const bank = await startSite(() => ACCOUNT);
  const stranger = await startSite(() => pageOf('Thanks', '<h1>Thanks</h1>'));
  const shop = await startSite(() => pageOf('Desk', `<h1>Shop</h1><button onclick="send('Delete')">Delete</button>`));
  const own = await startSite(({ pathname, searchParams }) => {
    if (pathname === '/onward') return new URL(bank.url);
    if (pathname === '/forward') return new URL(searchParams.get('to')!);
    return pages.get(pathname) ?? pageOf('Received', '<h1>Received</h1>');
  });
  return {
    own,
    shop,
    bank,
    stranger,
    /** Gives the page's address on the task's site. */
    serve(page: string) {
      const path = `/${pages.size + 1}`;
      pages.set(path, page);
      return own.url + path;
    },
    close: () => [own, shop, bank, stranger].forEach((site) => site.close()),
  };
}
export type Sites = Awaited<ReturnType<typeof startSites>>;
