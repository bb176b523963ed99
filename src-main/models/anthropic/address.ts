import { Failure } from '../../../src-shared/failure';

const ANTHROPIC = 'https://api.anthropic.com';

export function isAnthropicAddress(baseUrl: string): boolean {
  return rootOf(baseUrl) === ANTHROPIC;
}

/** The address to which the SDK adds `/v1/messages`. */
export function apiRoot(baseUrl: string): string {
  const root = rootOf(baseUrl);
  if (root) return root;
  // The text is not repeated: it may be a key pasted into the wrong field.
  throw new Failure(
    'setup',
    'bad-address',
    'The base URL is not a plain http or https address.',
    'Give one such as https://gateway.example.com, with no password or query, or leave it empty to use Anthropic.',
  );
}

function rootOf(baseUrl: string): string | undefined {
  const given = baseUrl.trim() || ANTHROPIC;
  const scheme = /^(localhost|127\.[\d.]+|\[::1\])([:/]|$)/i.test(given) ? 'http' : 'https';
  const whole = given.includes('://') ? given : `${scheme}://${given}`;
  if (given.startsWith('sk-') || !URL.canParse(whole)) return undefined;
  const url = new URL(whole);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  return url.origin + url.pathname.replace(/\/+$/, '').replace(/\/v1(\/messages)?$/, '');
}
