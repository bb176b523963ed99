import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openRuns } from '../../../src-main/storage/runs/run-store';
import type { RunEvent } from '../../../src-shared/events';
import { button, FakeDesktop } from '../../support/fake-device';
import { plan } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { mountDisk, whyNoDisk } from '../../support/faults/disk';
import { jsonLines } from '../../support/faults/stockroom';
import { scratchFolder } from '../storage/scratch';
import { clicking, office } from './office';

test('a run is on the disk before it is heard of, and a step before its input', async () => {
  const home = await scratchFolder();
  const { runId, recorder } = openRuns(home).create();
  const found: string[][] = [];
  const look = () => found.push(jsonLines(path.join(home, 'runs', runId, 'events.jsonl')).map(({ type }) => type));
  const desktop = new FakeDesktop({ title: 'Office', widgets: [button('A', look)] });
  await runOn(desktop, { script: "click('A')", recorder, onEvent: at('run.started', 1, look) });
  expect(found).toEqual([expect.arrayContaining(['run.started']), expect.arrayContaining(['step.started'])]);
});

describe.skipIf(whyNoDisk())('on a full disk', () => {
  async function begin() {
    const disk = await mountDisk();
    onTestFinished(() => disk.unmount());
    const runs = openRuns(disk.folder);
    return { disk, runs, ...runs.create() };
  }
  const FULL = { outcome: 'error', problem: { code: 'disk-full' } };

  test('a run ends before its next input, says so in its record, and can be resumed', async () => {
    const { disk, runs, recorder } = await begin();
    const planner = [plan(clicking('A'), clicking('B'))];
    const run = await runOn(office(), { planner, recorder, onEvent: at('verified', 1, () => disk.fill()) });
    expect(run).toMatchObject({ ...FULL, received: ['click A'], done: ['A'], remaining: ['B'] });
    expect(await runs.list()).toMatchObject([{ outcome: 'error', resumable: true }]);
  });

  test('a script sends nothing if there was no room from the start', async () => {
    const { disk, recorder } = await begin();
    disk.fill();
    expect(await runOn(office(), { script: "click('A')", recorder })).toMatchObject({ ...FULL, received: [] });
  });

  test.each([
    [20_000, ['1', '2', '3']],
    [200_000, ['2', '3']],
  ])('%i bytes of last events leave the frames %j', async (length, kept) => {
    const { disk, runs, runId, recorder } = await begin();
    const notice = (text: string): RunEvent => ({ type: 'notice', text, runId, at: 1 });
    const events = [notice('First'), notice('x'.repeat(length))];
    recorder.append(events[0]!);
    for (const id of ['1', '2', '3']) recorder.saveFrame(id, randomBytes(150_000));
    await recorder.flush();
    disk.fill();
    recorder.append(events[1]!);
    await recorder.close();
    expect(await runs.read(runId)).toEqual(events);
    expect(readdirSync(path.join(disk.folder, 'runs', runId, 'frames')).sort()).toEqual(kept.map((id) => `${id}.jpg`));
  });
});
