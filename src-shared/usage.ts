import type { Usage } from './events';

export function totalUsage(requests: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number => requests.reduce((tokens, usage) => tokens + usage[key], 0);
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
  };
}
