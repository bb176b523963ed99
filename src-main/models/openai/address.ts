import { badAddress, plainUrl } from '../account';

const OPENAI = 'https://api.openai.com';

/** The address to which the SDK adds `/chat/completions`. A path without a version gets `/v1`, unless it was whole. */
export function apiRoot(baseUrl: string): string {
  const url = plainUrl(baseUrl.trim() || OPENAI);
  if (!url) throw badAddress('http://localhost:11434/v1', 'OpenAI');
  const path = url.pathname.replace(/\/+$/, '');
  const root = path.replace(/\/chat\/completions$/, '');
  return url.origin + (root !== path || /\/v\d/.test(root) ? root : `${root}/v1`);
}
