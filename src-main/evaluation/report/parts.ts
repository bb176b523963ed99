import type { Tone } from '../../../src-shared/report/evidence';
import { type Content, markup, Markup } from '../../../src-shared/report/markup';

export const CHART_STYLE = new Markup(`
a { color: var(--accent); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 12px; }
.tiles p { padding: 10px 14px; border-radius: 8px; background: var(--well); }
.tiles b { display: block; font-size: 24px; font-weight: 600; line-height: 1.4; }
.tiles span { display: block; color: var(--dim); font-size: 13px; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 16px 32px; }
.charts, .tiles, .scroller { margin-block: 16px 0; }
.chart figcaption { margin-bottom: 6px; color: var(--text); font-size: 14px; font-weight: 600; }
.chart > div { display: grid; grid-template-columns: fit-content(45%) 1fr max-content; gap: 4px 12px; align-items: center; }
.chart .value { text-align: right; }
.track { height: 10px; border-radius: 5px; background: var(--well); box-shadow: inset 0 0 0 1px var(--line); }
.bar { display: block; height: 100%; border-radius: 5px; background: currentColor; print-color-adjust: exact; }
.accent { color: var(--accent); }
.scroller { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; overflow-wrap: normal; }
table, .value, .tiles b { font-variant-numeric: tabular-nums; }
th, td { padding: 7px 0 7px 16px; text-align: right; vertical-align: top; white-space: nowrap; }
thead th { color: var(--dim); font-weight: 500; white-space: normal; vertical-align: bottom; }
tbody th { font-weight: 400; white-space: normal; }
tr > :first-child { padding-left: 0; text-align: left; }
tbody tr { border-top: 1px solid var(--line); }
.tasks tr > :nth-child(-n + 3) { text-align: left; }
.tasks tbody th { width: 50%; min-width: 220px; overflow-wrap: anywhere; }
.tasks summary { padding: 0; color: var(--text); }
footer dl { grid-template-columns: max-content 1fr; }
`);

export interface Bar {
  label: string;
  value: number;
  text: string;
  tone?: Tone | 'accent';
}

export function section(title: string, aside: Content, ...content: Content[]): Markup {
  return markup`<section><header><h2>${title}</h2><span class="dim">${aside}</span></header>${content}</section>\n`;
}

export function tiles(...all: [name: string, value: string, remark: string][]): Markup {
  const each = all.map(([name, value, remark]) => markup`<p>${name} <b>${value}</b> <span>${remark}</span></p>`);
  return markup`<div class="tiles">${each}</div>`;
}

/** Bars start at zero. Each has its figure beside it, so nothing rests on length or colour. */
export function chart(title: string, bars: readonly Bar[], full = Math.max(...bars.map(({ value }) => value))): Markup {
  const rows = bars.map(({ label, value, text, tone = 'accent' }) => {
    const width = (full > 0 ? (100 * value) / full : 0).toFixed(1);
    return markup`<span>${label}</span><span class="track"><span class="bar ${tone}" style="width:${width}%"></span></span><span class="value">${text}</span>`;
  });
  return markup`<figure class="chart"><figcaption>${title}</figcaption><div>${rows}</div></figure>`;
}

export function charts(...all: Content[]): Markup {
  return markup`<div class="charts">${all}</div>`;
}

export function table(name: string, heads: readonly string[], rows: readonly Content[][], kind = ''): Markup {
  const body = rows.map(
    ([first, ...rest]) =>
      markup`<tr><th scope="row">${first}</th>${rest.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="scroller" role="region" aria-label="${name}" tabindex="0"><table class="${kind}"><thead><tr>${heads.map((head) => markup`<th scope="col">${head}</th>`)}</tr></thead><tbody>${body}</tbody></table></div>`;
}
