import type { RunEvent } from '../events';
import { framesOfReport, renderReport } from './index';

/** The report, with those of its pictures that the store still has. */
export async function renderStoredRun(
  runs: { frame(runId: string, frameId: string): Promise<Uint8Array | undefined> },
  runId: string,
  events: RunEvent[],
): Promise<string> {
  const frames = new Map<string, Uint8Array>();
  for (const frameId of framesOfReport(events)) {
    const jpeg = await runs.frame(runId, frameId);
    if (jpeg) frames.set(frameId, jpeg);
  }
  return renderReport(events, frames);
}
