import type { Usage } from '../../../src-shared/events';
import { badge } from '../../../src-shared/report/evidence';
import { type Content, markup, type Markup } from '../../../src-shared/report/markup';
import { formatCost, formatDuration } from '../../../src-shared/wording';
import { count } from '../../../src-shared/wording/en';
import { together } from '../measures';
import { isSolved, type Results, type Scored, type Spending } from '../results';
import type { FailureClass, Summary } from '../summary';
import { figure, percent, unscoredOf } from '../wording';
import { chart, charts, section, table, tiles } from './parts';

const CLASSES: Record<FailureClass, string> = {
  FC: 'FC: false completion',
  RSL: 'RSL: reached step limit',
  IA: 'IA: invalid action',
  other: 'Gave up, broke, or unverified',
};
const WORKING_STATES = ['Observe', 'Plan', 'Execute', 'Verify'] as const;
const MANY_REPLANS = 4;

export function resultSection(summary: Summary, { switches }: Results): Markup {
  const { scored, solved, byGroup } = summary;
  const unscored = unscoredOf(summary);
  return section(
    'Result',
    `${count(scored, 'task')} scored`,
    unscored && markup`<p>${badge('unknown', 'Not scored:')} ${unscored}.</p>`,
    switches.protocol === 'four-attempts' &&
      markup`<p>${badge('unknown', 'Four attempts:')} the agent was told when the checker rejected its work.</p>`,
    scored > 0 && [
      tiles(
        ['Solved', percent(summary.solvedShare), `${solved} of ${scored}; mean score ${figure(summary.meanScore, 2)}`],
        ['False completions', String(summary.failures[0]?.tasks), 'claimed, but not done'],
        ['Model calls', figure(summary.calls), `median ${figure(summary.medianCalls)} a task`],
        ['Cost', formatCost(summary.cost), `in ${formatDuration(summary.ms)}`],
      ),
      charts(
        chart(
          'Solved',
          byGroup.map((one) => ({
            label: one.group,
            value: one.solvedShare ?? 0,
            text: `${one.solved} of ${one.scored}`,
            tone: 'passed',
          })),
          1,
        ),
        chart(
          'Model calls, median',
          byGroup.map((one) => ({
            label: one.group,
            value: one.medianCalls ?? 0,
            text: `${figure(one.medianCalls)} (${figure(one.calls)} in all)`,
          })),
        ),
      ),
    ],
  );
}

export function planningSection(summary: Summary, tasks: readonly Scored[], { switches }: Results): Markup {
  const { replans, repeats, blockedRepeats, failures } = summary;
  const failed = chart(
    'Failures',
    failures.map((one) => ({ label: CLASSES[one.class], value: one.tasks, text: String(one.tasks), tone: 'failed' })),
  );
  if (switches.agent === 'baseline') return section('Planning', 'The baseline has no plan to revise', charts(failed));
  const spread = Array.from({ length: MANY_REPLANS + 1 }, (_, number) => {
    const value = tasks.filter(
      (task) => isSolved(task) && Math.min(task.measures.replans, MANY_REPLANS) === number,
    ).length;
    return { label: number === MANY_REPLANS ? `${number} or more` : String(number), value, text: String(value) };
  });
  return section(
    'Planning',
    count(replans, 're-plan'),
    tiles(
      ['Re-plans per success', figure(summary.replansPerSuccess, 2), 'mean over solved tasks'],
      ['Steps per re-plan', figure(summary.stepsPerReplan), 'inputs that followed one'],
      ['Redundancy', percent(summary.redundancy), `${count(repeats, 'repeat')}, ${blockedRepeats} of them blocked`],
    ),
    charts(chart('Solved tasks, by their re-plans', spread), failed),
    table(
      'Redundancy by failure',
      ['Failure', 'Tasks', 'Re-plans', 'Repeats', 'Redundancy'],
      failures.map((one) => [CLASSES[one.class], one.tasks, one.replans, one.repeats, percent(one.redundancy)]),
    ),
  );
}

export function tokensIn({ inputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens;
}

export function spendingSection(summary: Summary): Markup {
  const { Observe: _o, Plan: _p, Execute: _e, Verify: _v, ...rest } = summary.byState;
  const states: [string, Spending][] = [
    ...WORKING_STATES.map((state): [string, Spending] => [state, summary.byState[state] ?? together([])]),
    ['The others', together(Object.values(rest))],
  ];
  const row = ([name, { calls, usage, cost, ms }]: [string, Spending]): Content[] => [
    name,
    ...[calls, tokensIn(usage), usage.cacheReadTokens, usage.outputTokens].map((value) => figure(value)),
    formatCost(cost),
    formatDuration(ms),
  ];
  // Its time is that of the state beside which it ran.
  const permit = summary.permit.calls > 0 ? [row(['The permit', summary.permit]).with(-1, '–')] : [];
  return section(
    'By state',
    'Without set-up and checking',
    charts(
      chart(
        'Time',
        states.map(([label, { ms }]) => ({ label, value: ms, text: percent(summary.ms ? ms / summary.ms : null) })),
        summary.ms,
      ),
    ),
    table(
      'Spending by state',
      ['State', 'Calls', 'Tokens in', 'From the cache', 'Tokens out', 'Cost', 'Time'],
      [...states.map(row), ...permit, row(['All', summary])],
    ),
  );
}
