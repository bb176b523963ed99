import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { recordSummarySchema, type RunEvent, type RunSummary } from '../../../src-shared/events';
import { replaceFile } from '../../base/disk';
import { readFields } from '../../base/versioned-file';
import { eventsFile, RECORD_VERSION, scanRecord } from './record';

/** `bytes` is the length of the record that was summed up, so that a stale summary is noticed. */
const savedSchema = z.object({ bytes: z.number(), run: recordSummarySchema });

function summaryFile(folder: string): string {
  return path.join(folder, 'summary.json');
}

/** A run whose first event is lost is still listed, without its instruction. */
export function addToSummary(id: string, soFar: RunSummary | undefined, event: RunEvent): RunSummary {
  const start = soFar ?? { id, conversationId: id, instruction: '', startedAt: event.at, calls: 0, cost: 0 };
  const run = { ...start, durationMs: Math.max(0, event.at - start.startedAt) };
  switch (event.type) {
    case 'run.started':
      return {
        ...run,
        conversationId: event.conversationId,
        instruction: event.instruction,
        ...(event.resumes && { resumes: event.resumes }),
        cost: event.unpriced ? null : run.cost,
      };
    case 'model.finished':
      return {
        ...run,
        calls: run.calls + 1,
        cost: run.cost === null || event.cost === null ? null : run.cost + event.cost,
      };
    case 'run.ended':
      return { ...run, outcome: event.outcome, summary: event.summary };
    default:
      return run;
  }
}

/** It only saves time, as the record can always be read again, so a failure to write it is no failure. */
export async function saveSummary(folder: string, run: RunSummary, bytes: number): Promise<void> {
  const text = `${JSON.stringify({ version: RECORD_VERSION, bytes, run })}\n`;
  await replaceFile(summaryFile(folder), text).catch(() => undefined);
}

/** Reads the whole record only when it has no summary yet, and leaves one unless the run is going on. */
export async function loadSummary(folder: string): Promise<{ run?: RunSummary; goingOn: boolean }> {
  const id = path.basename(folder);
  const { size } = await stat(eventsFile(folder));
  const saved = savedSchema.safeParse(await readFields(summaryFile(folder), RECORD_VERSION).catch(() => undefined));
  if (saved.data?.bytes === size) return { run: { ...saved.data.run, id }, goingOn: false };

  let run: RunSummary | undefined;
  const { writerLives } = await scanRecord(folder, (event) => {
    run = addToSummary(id, run, event);
  });
  const goingOn = writerLives && !run?.outcome;
  if (run && !goingOn) await saveSummary(folder, run, size);
  return { run, goingOn };
}
