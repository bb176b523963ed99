import type { Usage } from '../../../src-shared/events';

/** A name without a version, such as a gateway's alias, is taken for a current model. */
export function versionOf(model: string): number {
  const [, major, minor] = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  return major ? Number(`${major}.${minor ?? 0}`) : Infinity;
}

/** US dollars for a million tokens. Cache writes are those that last five minutes. */
type Price = readonly [input: number, output: number, cacheWrite: number, cacheRead: number];

const OPUS: Price = [4, 20, 5, 0.2];
const SONNET: Price = [2, 10, 2.5, 0.2];
const OLDER_OPUS: Price = [5, 25, 6.25, 0.5];
const FABLE: Price = [10, 50, 12.5, 1];
const PRICES = new Map<string, Price>([
  ['claude-opus-5-6', OPUS],
  ['claude-opus-5-5', OPUS],
  ['claude-opus-5', OLDER_OPUS],
  ['claude-opus-4-8', OLDER_OPUS],
  ['claude-opus-4-7', OLDER_OPUS],
  ['claude-opus-4-6', OLDER_OPUS],
  ['claude-opus-4-5', OLDER_OPUS],
  ['claude-sonnet-5-6', SONNET],
  ['claude-sonnet-5-5', SONNET],
  ['claude-sonnet-5', SONNET],
  ['claude-sonnet-4-6', [3, 15, 3.75, 0.3]],
  // Its cache prices are estimates, at the highest ratios of the others, so that a cost cap errs on the safe side.
  ['claude-fable-5-2', [8, 40, 10, 0.8]],
  ['claude-fable-5-1', [10, 50, 12.5, 0.25]],
  ['claude-fable-5', FABLE],
  ['claude-mythos-5', FABLE],
  ['claude-haiku-5-5', [0.1, 0.5, 0.125, 0.01]],
  ['claude-haiku-4-5', [1, 5, 1.25, 0.1]],
]);

/** By where inference ran, from Claude 4.6 on. A workspace can make `us` its default. */
const REGION_FACTORS = new Map([
  ['global', 1],
  ['not_available', 1],
  ['us', 1.1],
]);

/** One request, as it is charged. */
export interface Bill extends Usage {
  region?: string | null;
  isFree?: boolean;
}

/** What these requests cost together; null when the price is unknown. */
export function costOf(model: string, requests: readonly Bill[]): number | null {
  const name = model.replace(/-\d{8}$/, '');
  const price = PRICES.get(name);
  if (!price) return null;
  const [input, output, cacheWrite, cacheRead] = price;
  let cost = 0;
  for (const { inputTokens, outputTokens, cacheWriteTokens, cacheReadTokens, region, isFree } of requests) {
    if (isFree) continue;
    const factor = region && versionOf(name) >= 4.6 ? REGION_FACTORS.get(region) : 1;
    if (factor === undefined) return null;
    const isLongPrompt = inputTokens + cacheWriteTokens + cacheReadTokens > 100_000;
    const surcharge = name === 'claude-haiku-5-5' && isLongPrompt ? 5 : 1;
    const prompt = inputTokens * input + cacheWriteTokens * cacheWrite + cacheReadTokens * cacheRead;
    cost += factor * surcharge * (prompt + outputTokens * output);
  }
  return cost / 1e6;
}
