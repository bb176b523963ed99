import { type Failure, setupFailure } from '../../src-shared/failure';
import type { Pictures } from '../../src-shared/settings';
import type { Fetch } from '../ports/model';

export interface Account {
  /** Empty for a server that wants none. */
  apiKey: string;
  /** Empty for the provider's own address. */
  baseUrl: string;
  model: string;
  /** For an Anthropic key that reaches several workspaces. */
  workspaceId?: string;
  /** All, unless given. */
  pictures?: Pictures;
  fetch?: Fetch | undefined;
}

export function refuseOddKey(apiKey: string): void {
  if (!/[^!-~]/.test(apiKey)) return;
  const message = 'The API key holds a space, a line break or another character that no key has.';
  throw setupFailure('bad-key', message, 'Copy the key again, with nothing around it.');
}

/** Each SDK adds headers from a variable that no option turns off, and that could replace the key. */
export function withoutVariable<T>(name: string, create: () => T): T {
  // oxlint-disable-next-line node/no-process-env -- The SDKs read it themselves, so it is hidden there.
  const env = process.env;
  const value = env[name];
  delete env[name];
  try {
    return create();
  } finally {
    if (value !== undefined) env[name] = value;
  }
}

/** What was typed, if it is a plain http or https address. Without a scheme, only this computer gets http. */
export function plainUrl(typed: string): URL | undefined {
  const scheme = /^(localhost|127\.[\d.]+|\[::1\])([:/]|$)/i.test(typed) ? 'http' : 'https';
  const whole = typed.includes('://') ? typed : `${scheme}://${typed}`;
  if (typed.startsWith('sk-') || !URL.canParse(whole)) return undefined;
  const url = new URL(whole);
  return /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search ? url : undefined;
}

/** The text is not repeated: it may be a key pasted into the wrong field. */
export function badAddress(example: string, vendor: string): Failure {
  return setupFailure(
    'bad-address',
    'The base URL is not a plain http or https address.',
    `Give one such as ${example}, with no password or query, or leave it empty to use ${vendor}.`,
  );
}

export function noModel(): Failure {
  return setupFailure('no-model', 'No model is chosen.', 'Name one in Settings or OSCAR_MODEL.');
}
