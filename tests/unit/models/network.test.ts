import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hostname, networkInterfaces } from 'node:os';
import path from 'node:path';
import { transformWithOxc } from 'vite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readEnvironment, type Variables } from '../../../src-main/base/environment';
import { routeTo } from '../../../src-main/models/network/routes';
import { whyUnreachable } from '../../../src-main/models/unreachable';
import { NoResponse } from '../../../src-main/ports/network';
import { CHAT_MODEL, startChatServer } from '../../support/chat-server';
import { rehearsal, say, type Script, stall, startModelServer, webPage } from '../../support/model-server';
import { behindTls, startProxy, startSocks } from '../../support/network';
import { choiceWith } from './choosing';

const PASSWORD = 'p@ss:w#rd/1%';

/** A model that only a proxy can find, with a certificate from an authority of its own. */
async function office(credentials?: string, script: Script = rehearsal()) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const tls = await behindTls(server.url);
  const sites = { 'model.test:443': tls.url, 'other.test:443': tls.url, 'model.test:80': server.url };
  const proxy = await startProxy(sites, credentials);
  const env = { OSCAR_BASE_URL: 'model.test', OSCAR_API_KEY: server.apiKey, SSL_CERT_FILE: tls.authority };
  return { server, tls, proxy, env };
}

async function tested(env: Variables, fetch?: typeof globalThis.fetch) {
  const { status, detail, remedy } = await (await choiceWith(env, {}, fetch)).choice.test();
  return `${status}: ${detail} ${remedy}`;
}

describe('a proxy', () => {
  test.each([
    ['HTTPS_PROXY', 'http://', 'model.test'],
    ['https_proxy', '', 'model.test'],
    ['HTTP_PROXY', 'http://', 'http://model.test'],
    ['http_proxy', `http://ada:${encodeURIComponent(PASSWORD)}@`, 'http://model.test'],
    ['HTTPS_PROXY', `http://ada:${encodeURIComponent(PASSWORD)}@`, 'model.test'],
    ['HTTPS_PROXY', `ada:${PASSWORD}@`, 'model.test'],
  ])('in %s as "%shost" leads to %s', async (variable, start, OSCAR_BASE_URL) => {
    const { env, proxy } = await office(start.includes('@') ? `ada:${PASSWORD}` : undefined);
    expect(await tested({ ...env, OSCAR_BASE_URL, [variable]: start + proxy.host })).toMatch(/^ok/);
  });

  test('leads to a chat server too, and its password does not', async () => {
    const { url, requests } = await startChatServer(rehearsal());
    const tls = await behindTls(url);
    const proxy = await startProxy({ 'model.test:443': tls.url }, 'ada:secret');
    const env = { OSCAR_PROVIDER: 'openai', OSCAR_BASE_URL: 'model.test', OSCAR_MODEL: CHAT_MODEL };
    const network = { HTTPS_PROXY: `ada:secret@${proxy.host}`, NODE_EXTRA_CA_CERTS: tls.authority };
    expect(await tested({ ...env, ...network })).toMatch(/^ok/);
    expect(requests[0]!.headers).not.toHaveProperty('proxy-authorization');
  });

  test('may speak SOCKS5, or TLS', async () => {
    const { env, tls, proxy } = await office(undefined, [...rehearsal(), ...rehearsal()]);
    const socks = await startSocks(tls.url);
    expect(await tested({ ...env, HTTPS_PROXY: `socks5h://${socks.host}` })).toMatch(/^ok/);
    expect(socks.asked).toContain('model.test');
    const secure = await behindTls(`http://${proxy.host}`);
    expect(await tested({ ...env, HTTPS_PROXY: secure.url, NODE_EXTRA_CA_CERTS: secure.authority })).toMatch(/^ok/);
  });

  test.each([
    ['a wrong password', 'model.test', 'ada:wrong-secret@PROXY', /407.*127\.0\.0\.1.*user name and password/],
    ['a wrong password for http', 'http://model.test', 'ada:wrong-secret@PROXY', /407.*user name and password/],
    ['a forbidden host', 'barred.test', 'ada:right-secret@PROXY', /403.*does not allow.*NO_PROXY/],
    ['a certificate for another name', 'other.test', 'ada:right-secret@PROXY', /for another name/],
    ['a scheme that is unknown', 'model.test', 'ftp://ada:right-secret@PROXY', /not one of http.*HTTPS_PROXY/],
    ['no host', 'model.test', 'http://ada:right-secret', /not one of http/],
  ])('with %s has advice of its own, which shows no password', async (_title, OSCAR_BASE_URL, form, advice) => {
    const { env, proxy } = await office('ada:right-secret');
    const named = form.replace('PROXY', proxy.host);
    const said = await tested({ ...env, OSCAR_BASE_URL, HTTPS_PROXY: named, HTTP_PROXY: named });
    expect(said).toMatch(advice);
    expect(said).not.toContain('-secret');
  });

  test('is named by the doctor, and its password is kept from models and records', async () => {
    const { choice } = await choiceWith({ HTTPS_PROXY: 'http://ada:top%20secret@proxy.test:8080' });
    expect((await choice.diagnose()).at(-1)!.detail).toBe('Requests go through http://proxy.test:8080.');
    const unusable = (await choiceWith({ HTTPS_PROXY: 'ftp://proxy.test' })).choice;
    expect((await unusable.diagnose()).at(-1)).toMatchObject({ name: 'Proxy', status: 'warning' });
    expect(choice.keysAtHand).toEqual(expect.arrayContaining(['top%20secret', 'top secret']));
  });

  test("is not asked for this computer, and neither is the host's", async () => {
    const { env, proxy, server } = await office();
    const hosts = vi.fn();
    expect(await tested({ ...env, OSCAR_BASE_URL: server.url, HTTP_PROXY: proxy.host }, hosts)).toMatch(/^ok/);
    expect([proxy.asked, hosts.mock.calls]).toEqual([[], []]);
  });

  test('follows no redirect', async () => {
    const { env, proxy } = await office(undefined, [{ ...webPage(307), headers: { location: 'https://other.test/' } }]);
    expect(await tested({ ...env, HTTPS_PROXY: proxy.host })).toMatch(/redirects elsewhere/);
    expect(proxy.asked).not.toContain('other.test:443');
  });

  test('passes on a stop, and is what an evaluation uses', async () => {
    const held = stall(say('Never'));
    const { env, proxy } = await office(undefined, [held]);
    const { overrides, fetch } = await (await choiceWith({ ...env, HTTPS_PROXY: proxy.host })).choice.pinned();
    const { model } = await (await choiceWith({}, {}, fetch, overrides)).choice.pinned();
    const stop = new AbortController();
    const sent = model.test(stop.signal);
    await held.reached;
    stop.abort(new Error('Stopped'));
    await expect(sent).rejects.toThrow('Stopped');
    await held.dropped;
  });

  test("leaves the process's own fetch as it was", async () => {
    const { code } = await transformWithOxc(readFileSync('src-main/models/network/agents.ts', 'utf8'), 'agents.ts');
    const check = `await fetchThrough({ address: 'http://proxy.test' });
      const dispatcher = globalThis[Symbol.for('undici.globalDispatcher.1')];
      console.log(dispatcher instanceof (await import('undici')).Dispatcher);`;
    expect(
      execFileSync(process.execPath, ['--input-type=module', '-e', code + check])
        .toString()
        .trim(),
    ).toBe('false');
  });
});

describe('a certificate', () => {
  test.each([
    ['SSL_CERT_FILE', (file: string) => file],
    ['SSL_CERT_DIR', (file: string) => path.dirname(file)],
    ['NODE_EXTRA_CA_CERTS', (file: string) => file],
  ])('is trusted through %s', async (variable, valueOf) => {
    const { server, tls } = await office();
    const env = { OSCAR_BASE_URL: tls.url, OSCAR_API_KEY: server.apiKey, [variable]: valueOf(tls.authority) };
    expect(await tested(env)).toMatch(/^ok/);
  });

  test('that nobody vouches for gets no request, and advice of its own', async () => {
    const { server, tls } = await office();
    const said = await tested({ OSCAR_BASE_URL: tls.url, OSCAR_API_KEY: server.apiKey });
    expect(said).toMatch(/^failed.*not trusted.*NODE_EXTRA_CA_CERTS/);
    expect(server.requests).toEqual([]);
  });

  test("that the host does not know is tried with the system's, through the host's proxy", async () => {
    const { env, proxy } = await office();
    const chromium = () => Promise.reject(new NoResponse('ERR_CERT_AUTHORITY_INVALID', `http://${proxy.host}`));
    expect(await tested(env, chromium)).toMatch(/^ok/);
  });
});

describe('the route', () => {
  const HTTPS_PROXY = 'proxy.test:8080';
  const isDirect = (host: string, env = {}) =>
    routeTo(new URL(`https://${host}`), readEnvironment({ HTTPS_PROXY, ...env }).network) === 'direct';

  test("to this computer's own addresses is direct", () => {
    const cards = Object.values(networkInterfaces()).flatMap((all = []) => all);
    const own = cards.map(({ address, family }) => (family === 'IPv6' ? `[${address}]` : address));
    const usual = ['localhost.', 'a.localhost', '127.9.9.9', '127.1', '0.0.0.0', '[::1]', '[::ffff:127.0.0.1]'];
    expect([...usual, ...own, hostname()].filter((host) => !isDirect(host))).toEqual([]);
    expect(['localhost.test', '127.0.0.1.test', '203.0.113.9'].filter((host) => isDirect(host))).toEqual([]);
  });

  test.each([
    ['*', 'model.test', true],
    ['a.test, MODEL.test', 'model.test', true],
    ['.model.test', 'api.model.test', true],
    ['*.model.test', 'api.model.test', true],
    ['model.test', 'supermodel.test', false],
    ['model.test:443', 'model.test', true],
    ['model.test:8443', 'model.test', false],
    ['203.0.113.0/24', '203.0.113.9', true],
    ['203.0.113.0/29,113.9,1.2.3.4/99,,', '203.0.113.9', false],
    ['2001:db8::/32', '[2001:db8::9]', true],
    ['[2001:db8::9]:443', '[2001:db8::9]', true],
  ])('with NO_PROXY "%s" to %s is direct: %s', (list, host, expected) => {
    expect([isDirect(host, { NO_PROXY: list }), isDirect(host, { no_proxy: list })]).toEqual([expected, expected]);
  });
});

test.each([
  ['ECONNREFUSED', 'http://proxy.test', /proxy's address/],
  ['ERR_PROXY_CONNECTION_FAILED', 'http://proxy.test', /proxy's address/],
  ['ERR_TUNNEL_CONNECTION_FAILED', 'http://proxy.test', /proxy did not connect/],
  ['PROXY_502', 'http://proxy.test', /proxy did not connect/],
  ['ERR_CONNECTION_REFUSED', undefined, /server is running/],
  ['ERR_SSL_PROTOCOL_ERROR', undefined, /does not speak https/],
  ['ERR_CERT_DATE_INVALID', undefined, /clock/],
  ['CERT_HAS_EXPIRED', undefined, /clock/],
  ['ENOTFOUND', undefined, /needs a proxy/],
])('%s through %s is explained', (code, proxy, remedy) => {
  const error = new Error('Connection error.', { cause: new NoResponse(code, proxy) });
  expect(whyUnreachable(error, 'model.test').remedy).toMatch(remedy);
});
