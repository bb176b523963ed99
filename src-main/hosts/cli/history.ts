import { Failure } from '../../../src-shared/failure';
import { renderStoredRun } from '../../../src-shared/report/stored-run';
import { formatCost, formatDuration, WORDING } from '../../../src-shared/wording';
import type { Assistant } from '../../ports/assistant';
import { EXIT } from './exit';
import { print, printJson, save, say } from './output';

export async function listRuns({ runs }: Assistant, { json }: { json?: boolean }, words: string[]): Promise<number> {
  const found = await runs.list(words.join(' '));
  for (const run of found) {
    const outcome = run.outcome ? WORDING.en.outcomes[run.outcome] : run.goingOn ? 'Going on' : 'Unfinished';
    const columns = [
      run.id,
      outcome.padEnd(22),
      formatDuration(run.durationMs).padStart(5),
      formatCost(run.cost).padStart(6),
      run.instruction.replace(/\s+/g, ' ').slice(0, 80),
    ];
    if (json) printJson({ type: 'run', ...run });
    else print(columns.join('  '));
  }
  if (found.length === 0 && !json) say(words.length > 0 ? 'No run holds those words.' : 'There are no runs yet.');
  return EXIT.success;
}

export async function writeReport(
  { runs }: Assistant,
  { json, output }: { json?: boolean; output?: string },
  [given]: string[],
): Promise<number> {
  const runId = given ?? (await runs.list())[0]?.id;
  if (runId === undefined)
    throw new Failure('setup', 'no-runs', 'There are no runs yet.', 'Start one with `oscar run` or `oscar example`.');
  const events = await runs.read(runId);
  const html = await renderStoredRun(runs, runId, events);
  const file = output ?? `oscar-${runId}.html`;
  if (file === '-') print(html);
  else {
    await save(file, html);
    if (json) printJson({ type: 'report', runId, file });
    else print(file);
  }
  return EXIT.success;
}
