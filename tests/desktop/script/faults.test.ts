import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { type Fixture, openFixture } from '../../support/toolkits';
import { processesOn } from '../../support/x11';
import { useStage } from './stage';

const stage = useStage();
let app: Fixture;
beforeAll(async () => {
  app = await openFixture(stage.desktop, 'gtk3');
  await stage.ready(app.title, { role: 'button', name: 'Save' });
});

/** Runs Shift-drags until the pointer is seen on its way, and then ends the desktop's own process of this name. */
async function killedInMidDrag(command: string, signal: NodeJS.Signals) {
  await stage.xdotool('mousemove', 5, 880);
  const running = stage.attempt(
    "for (let n = 0; n < 50; n++) drag({ x: 5, y: 880 - n }, { x: 1200, y: 880 - n }, { holding: 'shift' }); click('Save')",
  );
  await expect.poll(() => stage.xdotool('getmouselocation'), { interval: 5 }).toMatch(/^x:[1-7]\d\d /);
  process.kill(processesOn(stage.desktop, command)[0]!, signal);
  const result = await running;
  const record = path.join(stage.desktop.home, '.local/share/oscar/runs', result.ending.runId, 'events.jsonl');
  const [, ...recorded] = (await readFile(record, 'utf8')).trim().split('\n');
  expect(recorded.map((line) => JSON.parse(line))).toEqual(result.events);
  expect(app.last('Save')).toBeUndefined();
  return result.ending;
}

test('when the input process dies, nothing stays held and the next script works', async () => {
  expect(await killedInMidDrag('input.worker', 'SIGKILL')).toMatchObject({
    outcome: 'script-failed',
    summary: expect.stringContaining('half done'),
  });
  await stage.run("type('plain 5', { into: 'Name' }); click('Subscribe')");
  expect([app.last('Name'), app.last('Subscribe')]).toEqual(['plain 5', true]);
});

test('when the X server dies, the run ends in Error', async () => {
  expect(await killedInMidDrag('Xvfb', 'SIGTERM')).toMatchObject({
    outcome: 'error',
    problem: { code: 'display-lost' },
  });
});
