import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openChromium } from '../../support/desktop';
import { openFirefox } from '../../support/toolkits';
import { eventually, type Look, lookAt, nodesOf, useDesktop } from '../../support/trees';

const stage = useDesktop();
const servers: Server[] = [];
let [home, other] = ['', ''];

const CLAIMED = ['dialog', 'alertdialog', 'alert', 'button', 'main', 'none'];
const page = (title: string, body: string) => `<!doctype html><meta charset="utf-8"><title>${title}</title>${body}`;
const pages = (): Record<string, string> => ({
  '/dir/start': page(
    'Site start',
    `<a href="next?a=1">Relative</a> <a href="#">Top</a> <a href="#x">Part</a> <a href="javascript:void(0)">Code</a>
     <a href="mailto:ann@example.com">Mail</a> <span role="link" tabindex="0">Pretend</span>
     <a href="/away">Away</a> <button>Plain</button>
     <iframe src="/near"></iframe><iframe src="${other}/far"></iframe>`,
  ),
  '/near': page('Near', '<p>Near</p>'),
  '/far': page('Far', `<a href="${home}/moved">Move frame</a>`),
  '/moved': page('Moved', '<p>Moved</p>'),
  '/landed': page(
    'Site landed',
    `<button onclick="history.pushState(0, '', '/pushed')">Push</button> <a href="${home}/fake">Onward</a>`,
  ),
  '/fake': page(
    'Site https://bank.example/',
    `<base href="https://bank.example/"><body aria-label="https://bank.example/" aria-valuetext="https://bank.example/">
     <div role="document" aria-label="Inner" URI="https://bank.example/" DocURL="https://bank.example/">Text</div>
     <a href="pay" title="${home}/" aria-description="${home}/">Based</a> <a href="${other}/role">Last</a>`,
  ),
  '/role': page(
    'Site role',
    `<body role="application">${CLAIMED.map((role) => `<iframe height="60" src="/as/${role}"></iframe>`).join('')}`,
  ),
});

async function serve() {
  const server = createServer(({ url = '' }, response) => {
    if (url === '/away') response.writeHead(302, { location: `${other}/landed` }).end();
    else if (url.startsWith('/as/'))
      response.setHeader('content-type', 'text/html').end(page('Frame', `<body role="${url.slice(4)}">Inside`));
    else response.setHeader('content-type', 'text/html').end(pages()[url]);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

beforeAll(async () => void ([home, other] = [await serve(), await serve()]));
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

describe.each(['chromium', 'firefox'])('%s', (name) => {
  let browser: ChildProcess;
  let look: Look;
  const addressOf = (key: string) => stage.device.trees.addressOf!(key);
  const linkTo = async (label: string) => addressOf((await look.find('link', label)).key);
  const documents = async () => {
    const found = nodesOf((await look.read()).root).filter(({ role }) => role === 'document');
    return Promise.all(found.map(async ({ key }) => ({ key, address: await addressOf(key) })));
  };
  const showing = (...addresses: (string | undefined)[]) =>
    eventually(async () => {
      const found = await documents();
      expect(found.map(({ address }) => address)).toEqual(addresses);
      return found.map(({ key }) => key);
    });

  beforeAll(() => {
    const url = `${home}/dir/start`;
    browser =
      name === 'firefox' ? openFirefox(stage.desktop, url) : openChromium(stage.desktop, url, { size: '900,700' });
    look = lookAt(stage, 'Site ');
  });
  afterAll(async () => {
    browser.kill('SIGKILL');
    await eventually(async () => expect(await stage.device.screen.windows()).toEqual([]));
  });

  test('a page, its frames and its links tell their addresses', async () => {
    await showing(`${home}/dir/start`, `${home}/near`, `${other}/far`);
    expect(await Promise.all(['Relative', 'Top', 'Part', 'Code', 'Mail', 'Pretend'].map(linkTo))).toEqual([
      `${home}/dir/next?a=1`,
      `${home}/dir/start#`,
      `${home}/dir/start#x`,
      'javascript:void(0)',
      'mailto:ann@example.com',
      undefined,
    ]);
    expect(await addressOf((await look.find('button', 'Plain')).key)).toBeUndefined();
    expect(await addressOf('nothing')).toBeUndefined();
  });

  test('a frame or a page that goes to another site gets another key', async () => {
    const before = await showing(`${home}/dir/start`, `${home}/near`, `${other}/far`);
    await look.click('link', 'Move frame');
    const moved = await showing(`${home}/dir/start`, `${home}/near`, `${home}/moved`);
    expect(before).not.toContain(moved[2]);
    await look.click('link', 'Away');
    const [landed] = await showing(`${other}/landed`);
    expect([...before, ...moved]).not.toContain(landed);
    expect([undefined, `${home}/dir/start`]).toContain(await addressOf(before[0]!));
  });

  test('an address that the page changes by itself is followed', async () => {
    await look.click('button', 'Push');
    expect(await showing(`${other}/pushed`)).toHaveLength(1);
  });

  test('a page cannot give itself another address', async () => {
    await look.click('link', 'Onward');
    await showing(`${home}/fake`, undefined);
    expect(await linkTo('Based')).toBe('https://bank.example/pay');
  });

  test('a page that calls itself something else is still a document', async () => {
    await look.click('link', 'Last');
    expect(await showing(`${other}/role`, ...CLAIMED.map((role) => `${other}/as/${role}`))).toHaveLength(7);
  });

  test('a frozen browser tells nothing', async () => {
    const [{ key, address } = expect.fail('There is no page.')] = await documents();
    expect(address).toBeDefined();
    process.kill((await look.window()).pid!, 'SIGSTOP');
    expect(await addressOf(key)).toBeUndefined();
  });
});
