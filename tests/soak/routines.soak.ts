// The full counts of what tests/desktop/routines.test.ts does once. `npm run soak -- -t Thunar` runs a part.
import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeAll, describe, onTestFinished, test } from 'vitest';
import { median, report } from '../bench/figures';
import { startDesktop } from '../support/desktop';
import { killedTwice } from '../support/routine-register';
import { learn, replay, STORIES } from '../support/routine-stories';

const ROUNDS = Array.from({ length: 20 }, (_, at) => at + 1);

describe.each(STORIES.map((story) => [story.name, story] as const))('%s', (_name, story) => {
  let home: string;
  beforeAll(async () => {
    home = await mkdtemp(path.join(tmpdir(), 'oscar-soak-'));
    await learn(story, home);
    return () => rm(home, { recursive: true });
  });
  test.each(ROUNDS)('replay %i', (round) => replay(story, home, round));
});

test('200 rows, killed twice', async () => {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const megabytes: number[] = [];
  const { passed, unknown, unknownButStored } = await killedTwice(desktop, 200, (pid) =>
    megabytes.push(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024),
  );
  report('200 rows', `${passed} passed and ${unknown} flagged, of which the form had stored ${unknownButStored}`);
  // The first rows warm the process up.
  const [early, late] = [median(megabytes.slice(20, 40)), median(megabytes.slice(-20))];
  const figures = `${early.toFixed(0)} MB over rows 21-40 of the last process, ${late.toFixed(0)} MB over the last 20 of its ${megabytes.length}`;
  report('Resident memory', `${figures}, ${(late / early).toFixed(2)}x`, 'at most 1.2x', late / early <= 1.2);
});
