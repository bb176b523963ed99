import { badge, facts } from '../../../src-shared/report/evidence';
import { type Content, markup } from '../../../src-shared/report/markup';
import { STYLE } from '../../../src-shared/report/style';
import { formatCost, formatDuration } from '../../../src-shared/wording';
import { count } from '../../../src-shared/wording/en';
import { BENCHMARKS } from '../benchmarks';
import { spentOn } from '../measures';
import { isFinished, isScored, type Results, type TaskResult } from '../results';
import { summarise } from '../summary';
import { figure, nameOf, standingOf } from '../wording';
import { comparisonSection } from './comparison';
import { planningSection, resultSection, spendingSection } from './figures';
import { CHART_STYLE, section, table } from './parts';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** An evaluation as one HTML file that has no script and loads nothing. It links to the reports of its runs. */
export function renderEvaluation(results: Results, other?: Results): string {
  const { switches, tasks } = results;
  const { settings } = switches;
  const summary = summarise(tasks);
  const title = `${nameOf(switches)} on ${BENCHMARKS.get(switches.benchmark)?.title ?? switches.benchmark}`;
  const heads = ['Task', 'Group', 'Result', 'Calls', 'Steps', 'Time', 'Run'];
  const steps =
    switches.maxSteps === undefined ? `the task’s own steps or ${settings.maxSteps}` : count(switches.maxSteps, 'step');
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}${CHART_STYLE}</style>
</head>
<body>
<main>
<p class="brand">Evaluation · ${switches.model}</p>
<h1>${title}</h1>
${resultSection(summary, results)}
${other && comparisonSection(results, other)}
${summary.scored > 0 && [planningSection(summary, tasks.filter(isScored), results), spendingSection(summary)]}
${section('Tasks', tasks.length, table('Tasks', heads, tasks.map(taskRow), 'tasks'))}
<footer>${facts({
    Limits: `${formatCost(settings.maxCost)} and ${steps} a run; ${count(settings.maxAttempts, 'attempt')} a subtask`,
    Version: switches.oscar,
    Note: 'These are figures of one evaluation, and not leaderboard scores.',
  })}</footer>
</main>
</body>
</html>
`.source;
}

function taskRow(task: TaskResult): Content[] {
  const { id, group, reports, starts } = task;
  const { tone, word } = standingOf(task);
  const told = isFinished(task)
    ? {
        Asked: task.instruction,
        Said: task.ending.summary,
        Checker: isScored(task) && `${task.score.detail} (score ${figure(task.score.value, 2)})`,
        'Re-plans': task.measures.replans,
      }
    : { Cause: task.status !== 'pending' && task.reason };
  const story = facts({ ...told, Begun: starts > 1 && `${starts} times` });
  const spent = isFinished(task) ? spentOn(task.measures) : undefined;
  return [
    task.status === 'pending'
      ? id
      : markup`<details${!isFinished(task) && ' open'}><summary>${id}</summary>${story}</details>`,
    group,
    badge(tone, word),
    spent?.calls,
    isFinished(task) && task.measures.steps,
    spent && formatDuration(spent.ms),
    reports.map((file, index) => markup` <a href="${file}">${reports.length > 1 ? index + 1 : 'Open'}</a>`),
  ];
}
