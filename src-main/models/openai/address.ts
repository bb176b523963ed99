import { badAddress, plainUrl } from '../account';

const OPENAI = 'https://api.openai.com';

/** A name before one of these is a region. */
const VENDORS = {
  openai: /(^|\.)api\.openai\.com$/,
  openrouter: /(^|\.)openrouter\.ai$/,
  gemini: /^generativelanguage\.googleapis\.com$/,
};
export type Vendor = keyof typeof VENDORS;

/** The address to which an API's path is added. A path without a version gets `/v1`, unless it was whole. */
export function apiRoot(baseUrl: string): string {
  const url = plainUrl(baseUrl.trim() || OPENAI);
  if (!url) throw badAddress('http://localhost:11434/v1', 'OpenAI');
  const path = url.pathname.replace(/\/+$/, '');
  const root = path.replace(/\/(chat\/completions|responses)$/, '');
  return url.origin + (root !== path || /\/v\d/.test(root) ? root : `${root}/v1`);
}

/** Where a server has what is not OpenAI's. */
export function homeOf(root: string): string {
  return root.replace(/(?<!\/)\/v1$/, '');
}

/** Nothing for any other server, and for what is no address. */
export function vendorAt(baseUrl: string): Vendor | undefined {
  const host = plainUrl(baseUrl.trim() || OPENAI)?.hostname ?? '';
  return (Object.keys(VENDORS) as Vendor[]).find((vendor) => VENDORS[vendor].test(host));
}

/** OpenRouter gives each reply's cost in its credits, which are dollars. Another server's unit is unknown. */
export const isPriced = (baseUrl: string): boolean => vendorAt(baseUrl) === 'openrouter';
