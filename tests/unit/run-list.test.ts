import { expect, onTestFinished, test, vi } from 'vitest';
import { listRuns } from '../../src-main/hosts/cli/history';
import type { Assistant } from '../../src-main/ports/assistant';
import { outcomeSchema, type RunSummary } from '../../src-shared/events';

const run = (more: Partial<RunSummary>): RunSummary => ({
  id: '20260314-092653-589-7c1e',
  conversationId: '',
  instruction: 'Add a customer',
  startedAt: 0,
  durationMs: 1000,
  calls: 1,
  cost: 0.25,
  ...more,
});

async function linesFor(runs: RunSummary[]) {
  let printed = '';
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += String(text))));
  onTestFinished(() => write.mockRestore());
  await listRuns({ runs: { list: async () => runs } } as Assistant, {}, []);
  return printed.trimEnd().split('\n');
}

test('the columns of `oscar runs` line up, whatever the ending', async () => {
  const runs = [...outcomeSchema.options.map((outcome) => run({ outcome })), run({}), run({ goingOn: true })];
  const lines = await linesFor(runs);
  expect(lines).toHaveLength(runs.length);
  expect(new Set(lines.map((line) => line.indexOf('  0:01  $0.25  Add a customer')))).toEqual(new Set([52]));
});

test('they also line up after an hour, and at a price that is unknown', async () => {
  const lines = await linesFor([
    run({ outcome: 'unverified', durationMs: 3_723_000 }),
    run({ outcome: 'verified', cost: null }),
  ]);
  expect(lines).toEqual([
    '20260314-092653-589-7c1e  Finished, but not verified  1:02:03         $0.25  Add a customer',
    '20260314-092653-589-7c1e  Done and verified              0:01  cost unknown  Add a customer',
  ]);
});
