import { messageOf } from '../../src-shared/failure';
import { NoResponse } from '../ports/network';

export const CHECK_NETWORK = 'Check your network connection, then try again.';

interface Obstacle {
  cause: string;
  remedy: string;
  /** Trying again will not help. */
  isLasting?: boolean;
}

const CHECK_PROXY = "Check the proxy's address in HTTPS_PROXY, HTTP_PROXY or the system's settings.";
const PROXY_FORM = 'HTTPS_PROXY (HTTP_PROXY for an http address) to http://user:password@host:port';

/** Each has Node's codes and Chromium's. */
const UNTRUSTED = /SELF_SIGNED_CERT|UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)|CERT_UNTRUSTED|CERT_AUTHORITY_INVALID/;
const NOT_HTTPS = /SSL_(WRONG_VERSION|PACKET_LENGTH|PROTOCOL_ERROR)/;
const NO_WAY_OUT = /ENOTFOUND|EAI_AGAIN|NAME_NOT_RESOLVED|TIMED_?OUT|CONNECT_TIMEOUT|UNREACH/;
const LASTING: readonly [code: RegExp, remedy: string][] = [
  [/BAD_PROXY_ADDRESS/, `The proxy's address is not one of http, https or socks5. Set ${PROXY_FORM}, or unset it.`],
  [
    /PROXY_407|PROXY_AUTH|_AUTH_(CREDENTIALS|SCHEME)|SOCKS5_AUTH/,
    `The proxy wants a user name and password, or did not accept them. Set ${PROXY_FORM}.`,
  ],
  [/PROXY_40[0-6]/, 'The proxy does not allow this address. Ask whoever runs it, or name the host in NO_PROXY.'],
  [
    UNTRUSTED,
    'Its certificate comes from an authority that is not trusted here. If your network inspects TLS or the server is your own, ' +
      "install that authority's certificate in the system, or name its PEM file in NODE_EXTRA_CA_CERTS.",
  ],
  [
    /CERT_(HAS_EXPIRED|NOT_YET_VALID|DATE_INVALID)/,
    "Its certificate has expired or is not valid yet. Check this computer's clock, or have the certificate renewed.",
  ],
  [
    /CERT_(ALTNAME|COMMON_NAME)_INVALID/,
    'Its certificate is for another name. Check the address. On a guest network, sign in first.',
  ],
  [/CERT|INVALID_(CA|PURPOSE)/, 'Its certificate is not valid. Tell whoever runs the server or the network.'],
];

/** What kept a request from getting any response. */
export function whyUnreachable(error: unknown, host: string): Obstacle {
  const code = causeOf(error);
  const root = rootOf(error);
  const proxy = root instanceof NoResponse ? root.proxy : undefined;
  const cause = proxy ? `${code}, through the proxy ${proxy}` : code;
  const [, remedy] = LASTING.find(([sign]) => sign.test(code)) ?? [];
  if (remedy) return { cause, remedy, isLasting: true };
  if (/PROXY_\d|TUNNEL_CONNECTION/.test(code)) {
    return {
      cause,
      remedy: 'The proxy did not connect to it. Check that the proxy allows it, or name it in NO_PROXY.',
    };
  }
  if (proxy) return { cause, remedy: CHECK_PROXY };
  if (/ECONNREFUSED|CONNECTION_REFUSED/.test(code)) return { cause, remedy: 'Check that the server is running.' };
  if (NOT_HTTPS.test(code)) {
    return { cause, remedy: `It does not speak https. If you trust the network, give http://${host}.` };
  }
  const behindProxy = NO_WAY_OUT.test(code) ? ' If your network needs a proxy, name it in HTTPS_PROXY.' : '';
  return { cause, remedy: CHECK_NETWORK + behindProxy };
}

export function isUntrusted(code: string): boolean {
  return UNTRUSTED.test(code);
}

/** The innermost error's code, or else its words. */
export function causeOf(error: unknown): string {
  const root = rootOf(error);
  // undici has no code for a proxy's refusal.
  const [, status] = /^Proxy [a-z ]+\((\d{3})\)/i.exec(messageOf(root)) ?? [];
  if (status) return `PROXY_${status}`;
  return root instanceof Error && 'code' in root && typeof root.code === 'string' ? root.code : messageOf(root);
}

function rootOf(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootOf(error.cause) : error;
}
