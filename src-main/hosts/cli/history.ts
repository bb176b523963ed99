import type { RunSummary } from '../../../src-shared/events';
import { setupFailure } from '../../../src-shared/failure';
import { renderStoredRun } from '../../../src-shared/report';
import { formatCost, formatDuration, WORDING } from '../../../src-shared/wording';
import type { Assistant } from '../../ports/assistant';
import { print, printJson, save, say } from './output';

export async function listRuns({ runs }: Assistant, { json }: { json?: boolean }, words: string[]): Promise<void> {
  const found = await runs.list(words.join(' '));
  if (json) for (const run of found) printJson({ type: 'run', ...run });
  else if (found.length > 0) print(tableOf(found));
  else say(words.length > 0 ? 'No run holds those words.' : 'There are no runs yet.');
}

/** Each column is as wide as its longest entry. */
function tableOf(runs: readonly RunSummary[]): string {
  const rows = runs.map((run) => ({
    id: run.id,
    ending: run.outcome ? WORDING.en.outcomes[run.outcome] : run.goingOn ? 'Going on' : 'Unfinished',
    time: formatDuration(run.durationMs),
    cost: formatCost(run.cost),
    instruction: run.instruction.replace(/\s+/g, ' ').slice(0, 80),
  }));
  const widthOf = (column: 'ending' | 'time' | 'cost'): number => Math.max(...rows.map((row) => row[column].length));
  const width = { ending: widthOf('ending'), time: widthOf('time'), cost: widthOf('cost') };
  const lines = rows.map(({ id, ending, time, cost, instruction }) =>
    [id, ending.padEnd(width.ending), time.padStart(width.time), cost.padStart(width.cost), instruction].join('  '),
  );
  return lines.join('\n');
}

export async function writeReport(
  { runs }: Assistant,
  { json, output }: { json?: boolean; output?: string },
  [given]: string[],
): Promise<void> {
  const runId = given ?? (await runs.list())[0]?.id;
  if (runId === undefined)
    throw setupFailure('no-runs', 'There are no runs yet.', 'Start one with `oscar run` or `oscar example`.');
  const events = await runs.read(runId);
  const html = await renderStoredRun(runs, runId, events);
  const file = output ?? `oscar-${runId}.html`;
  if (file === '-') print(html);
  else {
    await save(file, html);
    if (json) printJson({ type: 'report', runId, file });
    else print(file);
  }
}
