import { expect, test } from 'vitest';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { at, runOn, type Send } from '../../support/fake-run';
import { office } from './office';

useSimulatedTime();

/** The frames of a script during which the screen is redrawn every second, for 20 seconds. */
async function framesOf(script: string, during: 'script.log' | 'request', looksNew: boolean) {
  const desktop = office();
  let look = 0;
  const redraw = async (send: Send) => {
    for (let second = 0; second < 20; second++) {
      await elapse(1000);
      if (looksNew) look++;
      desktop.changed();
    }
    send({ type: 'answer', requestId: 1, answer: { kind: 'approve' } });
  };
  const run = await runOn(desktop, {
    script,
    answers: [() => undefined],
    picture: () => Uint8Array.of(look),
    onEvent: at(during, 1, redraw),
  });
  expect(run.outcome, run.summary).toBe('ran');
  return run.all('frame').length;
}

const WAITING = 'log(1); for (let i = 0; i < 21; i++) wait(1000)';

test('a screen that changes while a script waits is shown as it goes', async () => {
  expect(await framesOf(WAITING, 'script.log', true)).toBeGreaterThan(10);
});

test('a redraw that leaves the picture as it was adds nothing to the record', async () => {
  expect(await framesOf(WAITING, 'script.log', false)).toBeLessThan(4);
});

test('what happens on the screen while a request waits is not recorded', async () => {
  expect(await framesOf("click('Delete')", 'request', true)).toBeLessThan(6);
});
