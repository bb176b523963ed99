import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json as parsed } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

/** Every field tells what it holds, and every button that it was clicked. A page can call `tell` for more. */
const HEAD = `<!doctype html><html lang="en"><meta charset="utf-8"><style>body { font: 16px sans-serif }</style><script>
  let sent = Promise.resolve();
  const tell = (...news) => (sent = sent.then(() => fetch('/', { method: 'POST', body: JSON.stringify(news) })));
  addEventListener('input', ({ target }) => tell(target.ariaLabel, target.value ?? target.innerText));
  addEventListener('click', ({ target }) => target.matches('button') && tell('click', target.ariaLabel ?? target.textContent));
  onload = () => fetch('/next?after=' + location.pathname.slice(1)).then((next) => next.text()).then((url) => location.replace(url));
</script>`;

/** Serves one page at a time. A form that is sent to it by GET is noted, and answered after its field `lag`. */
export async function startSite() {
  let page = '';
  let count = 0;
  let news: [string, unknown][] = [];
  let turnedTo = 0;
  const turns = new EventEmitter().setMaxListeners(0);
  const server = createServer((request, response) => {
    const { lag = 0, after, ...form } = Object.fromEntries(new URL(request.url!, 'http://127.0.0.1').searchParams);
    if (lag) news.push(['form', form]);
    const sendOn = () => response.end(`/${turnedTo}`);
    if (after && turnedTo > Number(after)) sendOn();
    else if (after) turns.once('turn', sendOn);
    else if (request.method === 'POST')
      void parsed(request).then((body) => (news.push(body as [string, unknown]), response.end()));
    else void delay(Number(lag)).then(() => response.setHeader('content-type', 'text/html').end(page));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const all = (name: string) => news.flatMap(([from, value]) => (from === name ? [value] : []));
  return {
    all,
    last: (name: string) => all(name).at(-1),
    serve(body: string) {
      const title = `Page ${++count}`;
      page = `${HEAD}<title>${title}</title>${body}`;
      news = [];
      return { title, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${count}` };
    },
    /** Has the page that is showing go on to the one that was served last. */
    turn() {
      turnedTo = count;
      turns.emit('turn');
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
export type Site = Awaited<ReturnType<typeof startSite>>;
