import { cp, readdir } from 'node:fs/promises';
import path from 'node:path';
import { scratchStorage } from './scratch';

/** A copy of the home that was written at version 1, with the events and frames of its finished run. */
export async function openSample() {
  const storage = await scratchStorage();
  await cp(path.join(import.meta.dirname, '../../fixtures/stored/v1'), storage.home, { recursive: true });
  const run = (await storage.runs.list()).find(({ outcome }) => outcome === 'verified');
  const events = await storage.runs.read(run!.id);
  const frames = new Map<string, Uint8Array>();
  for (const event of events) {
    if (event.type === 'frame') frames.set(event.frame.id, (await storage.runs.frame(run!.id, event.frame.id))!);
  }
  return { ...storage, run: run!, events, frames };
}

/** The journal that a test has begun beside the sample. */
export async function journalIn(home: string) {
  const names = await readdir(path.join(home, 'jobs'));
  return path.join(
    home,
    'jobs',
    names.find((name) => name !== 'sample.jsonl')!,
  );
}
