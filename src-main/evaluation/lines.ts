import { formatCost, formatDuration } from '../../src-shared/wording';
import { count } from '../../src-shared/wording/en';
import { spentOn } from './measures';
import { isFinished, isScored, type Results, type TaskResult } from './results';
import { common, figuresOf, ratio, summarise } from './summary';
import { figure, nameOf, percent, standingOf, unscoredOf } from './wording';

/** How a task ended, for a terminal. */
export function taskLine(task: TaskResult): { tone: ReturnType<typeof standingOf>['tone']; text: string } {
  const { tone, word } = standingOf(task);
  if (!isFinished(task)) return { tone, text: task.status === 'pending' ? 'Stopped' : `${word}: ${task.reason}` };
  const { calls, cost, ms } = spentOn(task.measures);
  const spent = [formatDuration(ms), count(calls, 'call'), count(task.measures.replans, 're-plan'), formatCost(cost)];
  return { tone, text: `${word} (${spent.join(' · ')})${isScored(task) ? `: ${task.score.detail}` : ''}` };
}

export function closingLines({ switches, tasks }: Results, other?: Results): string[] {
  const summary = summarise(tasks);
  const { solved, scored, byGroup, failures } = summary;
  const unscored = unscoredOf(summary);
  const forPermit = summary.permit.calls > 0 ? ` (${summary.permit.calls} for the permit)` : '';
  const lines = [
    `${nameOf(switches)} solved ${solved} of ${count(scored, 'scored task')} (${percent(summary.solvedShare)}).`,
    ...byGroup.map((one) => `  ${one.group}: ${one.solved} of ${one.scored}, median calls ${figure(one.medianCalls)}`),
    unscored && `Not scored: ${unscored}.`,
    solved < scored && `Failures: ${failures.map((one) => `${one.tasks} ${one.class}`).join(', ')}.`,
    scored > 0 &&
      `${count(summary.calls, 'model call')}${forPermit}, ${formatCost(summary.cost)}, ${formatDuration(summary.ms)}.`,
    summary.replans > 0 && `${count(summary.replans, 're-plan')}, with a redundancy of ${percent(summary.redundancy)}.`,
  ];
  if (other) {
    const pairs = common(tasks, other.tasks);
    const [we, they] = [figuresOf(pairs.map(([task]) => task)), figuresOf(pairs.map(([, task]) => task))];
    lines.push(
      `Beside ${nameOf(other.switches)}, over the ${count(pairs.length, 'task')} scored in both: ${we.solved} solved against ${they.solved}, with ${we.calls} calls against ${they.calls} (${figure(ratio(we.calls, they.calls), 2)}×).`,
    );
  }
  return lines.filter((line): line is string => Boolean(line));
}
