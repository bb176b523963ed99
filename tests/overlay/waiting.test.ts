import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { APPROVE_KEY, launchOverlay, STOP_KEY } from '../support/overlay';
import { clickOn, openStage, passes, planCode, type Stage } from '../support/overlay-stage';

let stage: Stage;
beforeAll(async () => void (stage = await openStage()));
beforeEach(async ({ onTestFailed }) => {
  onTestFailed(async () => console.log(await stage.describe()));
  await stage.reset({ mode: 'auto', language: 'en' });
  await stage.portal.reset('wizard');
});
afterAll(() => stage?.close());

const card = (text: string) => stage.overlay.page.locator('.card', { hasText: text });
const clicks = () => stage.portal.all('click');

/** Gives what must not happen its chance: the page's clock ticks this often. */
async function ticks(count: number) {
  const until = stage.portal.all('tick').length + count;
  await expect.poll(() => stage.portal.all('tick').length).toBeGreaterThanOrEqual(until);
}

test('a dead click beside a ticking clock is put to the person, and the waiting request makes no model calls', async () => {
  const { overlay, model } = stage;
  stage.script(planCode(`for (let n = 0; n < 20; n++) { ${clickOn('Refresh')} wait(1100); }`));
  await overlay.instruct('Refresh until it changes');
  await card('This changes nothing').waitFor();
  await ticks(4);
  expect(clicks().length).toBeLessThanOrEqual(3);
  expect(model.requests).toHaveLength(1);
  await overlay.click(overlay.button('End here'));
  await overlay.page.getByText('This step kept changing nothing, so the run ended there: Click Refresh.').waitFor();
});

test('ten clicks that each change the page are not questioned, and a step shows its four times', async () => {
  const { overlay } = stage;
  stage.script(planCode(`for (let n = 0; n < 10; n++) ${clickOn('Next')}`), passes());
  await overlay.instruct('Go to page 11');
  await overlay.says('Done and verified');
  expect(clicks()).toEqual(Array(10).fill('Next'));

  await overlay.button('Review steps').click();
  await overlay.page.locator('.subtask-goal').click();
  await overlay.page.locator('.step').last().click();
  expect(await overlay.page.locator('.step-times').innerText()).toMatch(
    /^Capture [\d.]+ m?s · Tree [\d.]+ m?s · Model [\d.]+ m?s · Action [\d.]+ m?s$/,
  );
});

test('a dialog that takes 3 s to open is waited for, and each button is clicked once', async () => {
  stage.script(planCode(`${clickOn('Options')}\n${clickOn('Close choices')}`), passes());
  await stage.overlay.instruct('Open the options and close them');
  await stage.overlay.says('Done and verified');
  await expect.poll(clicks).toEqual(['Options', 'Close choices']);
});

test('a run that the person declines, stops or ends at a limit says so in their language', async () => {
  const { overlay } = stage;
  const says = (text: string) => overlay.page.getByText(text, { exact: true }).waitFor();
  await stage.reset({ mode: 'supervised', language: 'zh-CN' });
  stage.script(...[1, 2, 3].map(() => planCode(clickOn('Refresh').repeat(2))));
  await overlay.instruct('Decline');
  await overlay.approve('按此计划执行？');
  await card('Refresh').getByRole('button', { name: '拒绝', exact: true }).click();
  await says('这一步被拒绝，未予执行：点击“Refresh”。');

  await overlay.instruct('Stop');
  await card('按此计划执行？').waitFor();
  await overlay.press(STOP_KEY);
  await says('运行在完成之前被停止。');

  await overlay.page.evaluate(() => window.oscar.call('changeSettings', { mode: 'auto', maxSteps: 1 }));
  await overlay.instruct('Limit');
  await card('已达步数上限').getByRole('button').last().click();
  await says('已达到 1 步的上限。');
  await overlay.page.evaluate(() => window.oscar.call('changeSettings', { language: 'en', maxSteps: 1000 }));
  await says('The limit of 1 step was reached.');
});

test('the approve key does nothing until the request is armed, and is not kept for later', async () => {
  const { overlay } = stage;
  const { page } = overlay;
  await page.evaluate(() => window.oscar.call('changeSettings', { mode: 'supervised' }));
  stage.script(planCode(clickOn('Next')), passes());
  await overlay.instruct('Go on');
  await card('Follow this plan?').locator('[data-look=needs][aria-disabled=false]').waitFor();
  // With the page's timers held back, the next request stays unarmed however slow the machine is.
  const timers = await page.evaluateHandle(() => {
    const real = window.setTimeout;
    const held: [act: () => void, ms?: number][] = [];
    Object.assign(window, { setTimeout: (...timer: (typeof held)[number]) => void held.push(timer) });
    const keys = { heard: 0 };
    window.oscar.listen(({ type }) => type === 'approve-key' && keys.heard++);
    const release = () => {
      window.setTimeout = real;
      for (const [act, ms] of held) window.setTimeout(act, ms);
    };
    return { keys, release };
  });
  await overlay.approve('Follow this plan?');
  await card('Click Next').locator('[data-look=needs][aria-disabled=true]').waitFor();
  await overlay.press(APPROVE_KEY);
  await expect.poll(() => timers.evaluate(({ keys }) => keys.heard)).toBe(2);
  await timers.evaluate(({ release }) => release());
  await ticks(3);
  expect(clicks()).toEqual([]);
  await overlay.approve('Click Next');
  await expect.poll(clicks).toEqual(['Next']);
});

test('after a restart in the middle of a run nothing resumes by itself', async () => {
  const { overlay, desktop, model } = stage;
  stage.script(planCode(`for (let n = 0; n < 500; n++) ${clickOn('Next')}`), passes());
  await overlay.instruct('Page through it all');
  await expect.poll(() => clicks().length).toBeGreaterThan(0);
  overlay.app.process().kill('SIGKILL');
  stage.overlay = await launchOverlay(desktop, { model });
  const sent = clicks().length;
  await stage.overlay.summon();
  await stage.overlay.press('ctrl+h');
  await stage.overlay.page.getByRole('option', { name: /Page through it all/ }).click();
  await stage.overlay.button('Try again').waitFor();
  await ticks(3);
  expect([clicks().length, model.requests.length]).toEqual([sent, 1]);
  expect(await stage.overlay.button('Stop').count()).toBe(0);
});
