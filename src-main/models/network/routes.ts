import { BlockList, isIP } from 'node:net';
import { hostname as ownName, networkInterfaces } from 'node:os';
import type { Network } from '../../base/environment';
import { NoResponse } from '../../ports/network';

export interface Proxy {
  /** Scheme, host and port, which may be shown. */
  address: string;
  username?: string;
  password?: string;
}

/** `default`: the variables say nothing, so it is up to the host. */
export type Route = Proxy | 'direct' | 'default';

const PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

/** Throws a `NoResponse` for a proxy that cannot be used, since going round it may be against the user's wish. */
export function routeTo(url: URL, { httpProxy, httpsProxy, noProxy }: Network): Route {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  const port = url.port || PORTS[url.protocol];
  if (isThisComputer(host) || noProxy.some((entry) => covers(entry, host, port))) return 'direct';
  const named = url.protocol === 'https:' ? httpsProxy : httpProxy;
  return named ? proxyAt(named) : 'default';
}

/** As written and as meant. */
export function proxyPasswords({ httpProxy, httpsProxy }: Network): string[] {
  return [httpsProxy, httpProxy].flatMap((named) => {
    const { password } = partsOf(named);
    return password ? [...new Set([password, decoded(password)])] : [];
  });
}

export function proxyAt(named: string): Proxy {
  const { scheme, username, password, place } = partsOf(named);
  // Names are always left to the proxy to resolve, which is what the `h` asks for.
  const whole = `${scheme.replace(/^socks(5h)?$/, 'socks5')}://${place}`;
  const url = /^(https?|socks5):/.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url?.host) throw new NoResponse('BAD_PROXY_ADDRESS');
  const address = `${url.protocol}//${url.host}`;
  return username ? { address, username: decoded(username), password: decoded(password) } : { address };
}

/** Not by `URL`, which would take part of a password with a `#` or `/` in it for the host. */
function partsOf(named: string): Record<'scheme' | 'username' | 'password' | 'place', string> {
  const [, scheme = 'http', username = '', password = '', place = ''] =
    /^(?:(\w+):\/\/)?(?:([^:]*)(?::(.*))?@)?([^@]*)$/s.exec(named) ?? [];
  return { scheme: scheme.toLowerCase(), username, password, place };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function isThisComputer(host: string): boolean {
  if (!isIP(host)) {
    const name = ownName().toLowerCase();
    return /(^|\.)localhost$/.test(host) || host === name || host === `${name}.local`;
  }
  if (['127.0.0.0/8', '::1', '0.0.0.0', '::'].some((range) => isWithin(host, range))) return true;
  return Object.values(networkInterfaces()).some((all) => all?.some(({ address }) => isWithin(host, address)));
}

/** An entry of NO_PROXY is `*`, a domain with all below it, an address or a range, and may end in a port. */
function covers(entry: string, host: string, port: string | undefined): boolean {
  const [, name = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port) return false;
  if (name === '*') return true;
  if (isIP(host)) return isWithin(host, name.replace(/[[\]]/g, ''));
  const domain = name.replace(/^\*?\.|\.$/g, '');
  return domain !== '' && (host === domain || host.endsWith(`.${domain}`));
}

function isWithin(address: string, range: string): boolean {
  const [, base = '', bits] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const width = isIP(base) === 6 ? 128 : 32;
  if (!isIP(base) || Number(bits) > width) return false;
  const familyOf = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  list.addSubnet(base, Number(bits ?? width), familyOf(base));
  return list.check(address, familyOf(address));
}
