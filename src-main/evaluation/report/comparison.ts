import { badge } from '../../../src-shared/report/evidence';
import { type Content, markup, type Markup } from '../../../src-shared/report/markup';
import { formatCost, formatDuration } from '../../../src-shared/wording';
import { count } from '../../../src-shared/wording/en';
import { spentOn } from '../measures';
import type { Results, Scored } from '../results';
import { common, ratio, summarise, type Summary } from '../summary';
import { figure, nameOf, standingOf } from '../wording';
import { tokensIn } from './figures';
import { chart, charts, section, table } from './parts';

const ROWS: [name: string, of: (summary: Summary) => number | null, show?: (value: number | null) => string][] = [
  ['Solved', ({ solved }) => solved],
  ['False completions', ({ failures }) => failures[0]?.tasks ?? 0],
  ['Model calls', ({ calls }) => calls],
  ['Model calls for the permit', ({ permit }) => permit.calls],
  ['Model calls, median', ({ medianCalls }) => medianCalls],
  ['Tokens', ({ usage }) => tokensIn(usage) + usage.outputTokens],
  ['Cost', ({ cost }) => cost, formatCost],
  ['Time', ({ ms }) => ms, (ms) => formatDuration(ms ?? 0)],
];

export function comparisonSection(ours: Results, theirs: Results): Markup {
  const pairs = common(ours.tasks, theirs.tasks);
  if (pairs.length === 0) return section('Side by side', undefined, markup`<p>No task is scored in both results.</p>`);
  const [ourName, theirName] = namesOf(ours, theirs);
  const [we, they] = [summarise(pairs.map(([task]) => task)), summarise(pairs.map(([, task]) => task))];
  const bars = (title: string, name: 'solved' | 'calls', full?: number): Markup =>
    chart(
      title,
      [
        { label: ourName, value: we[name], text: figure(we[name]) },
        { label: theirName, value: they[name], text: figure(they[name]), tone: 'neutral' },
      ],
      full,
    );
  const rows = ROWS.map(([name, of, show = figure]) => {
    const [one, other] = [of(we), of(they)];
    const times = one === null || other === null ? null : ratio(one, other);
    return [name, show(one), show(other), times === null ? '–' : `${times.toFixed(2)}×`];
  });
  const cell = (task: Scored): Content => {
    const { tone, word } = standingOf(task);
    return markup`${badge(tone, word)} · ${count(spentOn(task.measures).calls, 'call')}`;
  };
  const byTask = pairs.map((pair) => [pair[0].id, ...pair.map(cell)]);
  return section(
    'Side by side',
    `Over the ${count(pairs.length, 'task')} scored in both`,
    limitsOf(ours) !== limitsOf(theirs) && markup`<p>${badge('unknown', 'The two had different limits.')}</p>`,
    charts(bars('Solved', 'solved', pairs.length), bars('Model calls', 'calls')),
    table('Side by side', ['Measure', ourName, theirName, 'Ratio'], rows),
    markup`<details><summary>Task by task</summary>${table('Side by side, by task', ['Task', ourName, theirName], byTask)}</details>`,
  );
}

function namesOf({ switches: ours }: Results, { switches: theirs }: Results): [string, string] {
  const [one, other] = [nameOf(ours), nameOf(theirs)];
  if (ours.model !== theirs.model) return [`${one}, ${ours.model}`, `${other}, ${theirs.model}`];
  return one === other ? ['This result', 'The other'] : [one, other];
}

function limitsOf({ switches: { maxSteps, settings } }: Results): string {
  return JSON.stringify([maxSteps, settings.maxSteps, settings.maxCost]);
}
