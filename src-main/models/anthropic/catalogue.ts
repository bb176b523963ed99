import type { Usage } from '../../../src-shared/events';

export interface Features {
  adaptiveThinking: boolean;
  computerToolset: boolean;
}

/** A name without a version, such as a gateway's alias, is taken for a current model. */
export function featuresOf(model: string): Features {
  const [, major, minor] = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  const version = major ? Number(`${major}.${minor ?? 0}`) : Infinity;
  return { adaptiveThinking: version >= 4.6, computerToolset: version >= 4.8 };
}

/** US dollars for a million tokens. Cache writes are those that last five minutes. */
type Price = readonly [input: number, output: number, cacheWrite: number, cacheRead: number];

const OPUS: Price = [4, 20, 5, 0.2];
const SONNET: Price = [2, 10, 2.5, 0.2];
const PRICES = new Map<string, Price>([
  ['claude-opus-5-6', OPUS],
  ['claude-opus-5-5', OPUS],
  ['claude-sonnet-5-6', SONNET],
  ['claude-sonnet-5-5', SONNET],
  // Its cache prices are estimates, at the highest ratios of the others, so that a cost cap errs on the safe side.
  ['claude-fable-5-2', [8, 40, 10, 0.8]],
  ['claude-haiku-5-5', [0.1, 0.5, 0.125, 0.01]],
]);

/** What these requests cost together; null when the price is unknown. */
export function costOf(model: string, requests: readonly Usage[]): number | null {
  const name = model.replace(/-\d{8}$/, '');
  const price = PRICES.get(name);
  if (!price) return null;
  const [input, output, cacheWrite, cacheRead] = price;
  let cost = 0;
  for (const { inputTokens, outputTokens, cacheWriteTokens, cacheReadTokens } of requests) {
    const isLongPrompt = inputTokens + cacheWriteTokens + cacheReadTokens > 100_000;
    const surcharge = name === 'claude-haiku-5-5' && isLongPrompt ? 5 : 1;
    const prompt = inputTokens * input + cacheWriteTokens * cacheWrite + cacheReadTokens * cacheRead;
    cost += surcharge * (prompt + outputTokens * output);
  }
  return cost / 1e6;
}
