import type { CheckResult } from '../plan';
import { WORDING } from '../wording';
import { type Content, markup, type Markup } from './markup';

export const words = WORDING.en;

export type Tone = CheckResult['status'] | 'neutral';

const ICONS: Record<Tone, string> = {
  passed: 'M3 8.5l3.2 3.2L13 4.5',
  failed: 'M4 4l8 8M12 4l-8 8',
  unknown: 'M5.3 5.5a2.7 2.7 0 1 1 4.2 2.3C8.6 8.4 8 8.8 8 10M8 13v.1',
  neutral: 'M8 3.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9',
};

export function icon(tone: Tone): Markup {
  return markup`<svg class="icon ${tone}" viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[tone]}"/></svg>`;
}

/** An icon and a word, so that nothing rests on colour. */
export function badge(tone: Tone, word: string): Markup {
  return markup`<span class="badge ${tone}">${icon(tone)}${word}</span>`;
}

/** Pairs without a value are left out. */
export function facts(pairs: Record<string, Content>): Markup {
  const rows = Object.entries(pairs).map(
    ([name, value]) => value && markup`<dt>${name}</dt><dd class="text">${value}</dd>`,
  );
  return markup`<dl>${rows}</dl>`;
}

export function evidence({ status, expected, observed, method, alreadyHeld }: CheckResult): Markup {
  return markup`<div class="evidence">${badge(status, words.checks[status])}${facts({
    Expected: expected,
    Observed: observed,
    Method: words.methods[method],
    Note: alreadyHeld && words.alreadyHeld,
  })}</div>`;
}

export function code(text: string | undefined): Content {
  return text && markup`<pre><code>${text}</code></pre>`;
}
