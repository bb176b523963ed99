import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { call, type ModelRequest, stall } from '../support/model-server';
import { APPROVE_KEY, PAUSE_KEY } from '../support/overlay';
import { violationsOf } from '../support/overlay-audit';
import { plan } from '../support/oscar';
import { clickOn, field, fill, openStage, planCode, type Stage, typeInto, passes } from '../support/overlay-stage';

let stage: Stage;
beforeAll(async () => void (stage = await openStage()));
beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => console.log(await stage.describe()));
  return stage.reset({ mode: 'supervised' });
});
afterAll(() => stage?.close());

const card = (text: string) => stage.overlay.page.locator('.card', { hasText: text });
const entered = () => ['Name', 'Email', 'City'].map((name) => stage.portal.last(name));

/** Gives code to the subtasks that the planner was shown, as the person left them. */
const actOn =
  (...names: [name: string, text: string][]) =>
  ({ latestText }: ModelRequest) =>
    call('act', {
      subtasks: names.map(([name, text]) => ({
        ...fill(name, text),
        id: Number(new RegExp(`(\\d+)\\D*Fill in ${name}`).exec(latestText.slice(latestText.search(/plan/i)))?.[1]),
      })),
    });

test('after approvals by mouse the text is in its field, and the message box is empty', async () => {
  const { overlay, portal } = stage;
  stage.script(planCode(`click(${field('Email')}); type('ada@example.org');`), passes());
  await overlay.instruct('Enter the address');
  await card('Follow this plan?').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.click(overlay.button('Approve'));
  await overlay.click(overlay.button('Click Email'));
  await card('Type “ada@example.org” into Email').waitFor();
  await overlay.page.locator('.screen-view [data-kind=target]').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  expect(portal.all('Email')).toEqual([]);
  await overlay.click(overlay.button('Type'));
  await overlay.says('Done and verified');
  expect(portal.last('Email')).toBe('ada@example.org');
  expect(await overlay.page.getByRole('textbox').inputValue()).toBe('');
});

test('a window that takes the focus between an approval and the typing gets no keys', async () => {
  const { overlay, portal, desktop } = stage;
  stage.script(planCode(`click(${field('City')}); type('Paris');`), passes());
  await overlay.instruct('Enter the city');
  await overlay.approve('Follow this plan?');
  await overlay.approve('Click City');
  await card('Type “Paris”').waitFor();
  const editor = desktop.spawn('mousepad');
  const title = () => desktop.run('xdotool', 'search', '--onlyvisible', '--name', 'Mousepad', 'getwindowname');
  await expect.poll(() => desktop.run('xdotool', 'getactivewindow', 'getwindowname')).toContain('Mousepad');
  await overlay.approve('Type “Paris”');
  await overlay.says('Done and verified');
  expect(portal.last('City')).toBe('Paris');
  // Mousepad puts a star before the title of a document that has changed.
  expect(await title()).toMatch(/^Untitled/);
  editor.kill();
});

test('steps are edited, given another target, skipped and declined by keyboard alone', async () => {
  const { overlay } = stage;
  const { page } = overlay;
  const choose = async (name: string) => {
    await overlay.summon();
    await overlay.tabTo(page.locator('.card').getByRole('button', { name, exact: true }), 'shift+Tab');
    await overlay.press('space');
  };
  stage.script(planCode(['wrong', 'moved', 'skipped', 'declined'].map((text) => typeInto('Name', text)).join('\n')));
  await overlay.instruct('Four steps');
  await overlay.approve('Follow this plan?');

  await card('“wrong”').waitFor();
  await choose('Edit');
  await page.locator('.card textarea:focus').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.press('ctrl+a');
  await overlay.type('right');
  // It would approve the step as it was before the edit.
  await overlay.press(APPROVE_KEY);
  await overlay.tabTo(overlay.button('Do it this way'));
  await overlay.press('Return');

  await card('“moved”').waitFor();
  await choose('Edit');
  const target = page.getByRole('combobox', { name: 'Target' });
  await overlay.tabTo(target);
  await overlay.type((await target.getByRole('option', { name: 'Email (textbox)' }).getAttribute('value'))!);
  await overlay.tabTo(overlay.button('Do it this way'));
  await overlay.press('Return');

  await card('“skipped”').waitFor();
  await choose('Skip');
  await card('“declined”').waitFor();
  await choose('Decline');
  await overlay.says('Declined');
  expect(entered()).toEqual(['right', 'moved', undefined]);
  expect(stage.portal.all('Name')).not.toContain('wrong');
});

test('plain Enter approves nothing, and the approve key held down approves one step', async () => {
  const { overlay, portal, desktop } = stage;
  stage.script(planCode(`click(${field('Name')}); press('5'); press('6');`));
  await overlay.instruct('Press keys');
  await overlay.approve('Follow this plan?');
  await overlay.approve('Click Name');
  await card('Press 5').locator('[aria-disabled=false][data-look=needs]').waitFor();
  await overlay.summon();
  await overlay.press('Return', 'Escape');
  await expect.poll(overlay.hasKeyboard).toBe(false);
  expect(await card('Press 5').isVisible()).toBe(true);
  await desktop.run('xdotool', 'keydown', APPROVE_KEY, 'sleep', '1.5', 'keyup', 'Return', 'keyup', 'ctrl');
  await card('Press 6').locator('[aria-disabled=false][data-look=needs]').waitFor();
  await expect.poll(() => portal.all('Name')).toEqual(['5']);
  expect(portal.all('key')).toEqual([]);
});

test('a proposed plan is reworded, reordered, shortened and added to; then the mode changes', async () => {
  const { overlay, model } = stage;
  const { page } = overlay;
  stage.script(plan(fill('Name', 'Ada'), fill('Notes', 'no'), { ...fill('Email', 'x'), goal: 'Something' }));
  stage.script(actOn(['Email', 'a@b.c'], ['Name', 'Ada'], ['City', 'Rome']), passes());
  await overlay.instruct('Fill in the form');
  await card('Follow this plan?').waitFor();
  await overlay.summon();
  await overlay.press('ctrl+e');
  await overlay.button('Drop subtask 2').click();
  await page.getByRole('textbox', { name: 'Subtask 2' }).fill('Fill in Email');
  await overlay.button('Move subtask 2 up').click();
  await overlay.button('Add a subtask').click();
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.type('Fill in City');
  await overlay.press('Return');

  await card('Type “a@b.c” into Email').waitFor();
  expect(model.requests[1]!.latestText).toContain('"Fill in Email", "Fill in Name", "Fill in City"');
  await overlay.click(overlay.button('Mode: Supervised'));
  await overlay.click(page.getByRole('option', { name: /Guarded/ }));
  await overlay.button('Mode: Guarded').waitFor();
  await overlay.approve('into Email');
  await overlay.says('Done and verified');
  expect([...entered(), stage.portal.last('Notes')]).toEqual(['Ada', 'a@b.c', 'Rome', undefined]);
});

test('a re-plan shows its evidence and its change, and is redirected in words, then approved', async () => {
  const { overlay, portal, model } = stage;
  await stage.reset({ mode: 'guarded' });
  const save = {
    goal: 'Save her',
    done_when: 'Ada is listed',
    code: clickOn('Save'),
    check: "exists({ role: 'listitem' })",
  };
  const patch = (city: string) =>
    call('patch', {
      reason: 'The portal wants a city.',
      subtasks: [fill('City', city), { ...save, goal: 'Save again' }],
    });
  stage.script(plan(fill('Name', 'Ada'), save), patch('Paris'), patch('London'), passes());
  await overlay.instruct('Add Ada');
  await overlay.approve('Click Save');
  await card('Change the plan?').waitFor();
  expect(await overlay.page.locator('main').innerText()).toMatch(
    /1 subtask done[^]*Failed: expected “Ada is listed”[^]*attempt 2 of 4[^]*The portal wants a city[^]*Dropped:\s+Save her[^]*Added:\s+Fill in City/,
  );
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.summon();
  await overlay.type('She lives in London');
  await overlay.press('Return');
  await expect.poll(() => model.requests[2]?.latestText).toContain('She lives in London');
  await expect.poll(() => card('Change the plan?').textContent()).toContain('"London"');
  await overlay.approve('Change the plan?');
  await overlay.approve('Click Save');
  await overlay.says('Done and verified');
  expect(portal.all('customer')).toEqual([{ Name: 'Ada', Email: '', City: 'London' }]);
});

test('the person takes over, works by hand, and hands back', async () => {
  const { overlay, portal, model } = stage;
  stage.script(planCode(`click(${field('Name')}); type('robot');`), call('finish'), passes());
  await overlay.instruct('Enter a name');
  await overlay.approve('Follow this plan?');
  await overlay.approve('Click Name');
  await card('“robot”').waitFor();
  await overlay.click(overlay.button('Take over'));
  await overlay.says('You are in control');
  await expect.poll(overlay.hasKeyboard).toBe(false);
  await expect.poll(overlay.bounds).toMatchObject({ height: 48 });
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.type('By hand');
  await expect.poll(() => portal.last('Name')).toBe('By hand');
  await overlay.click(overlay.button('Hand back'));
  await overlay.says('Done and verified');
  expect(model.requests[1]!.latestText).toContain('By hand');
  expect(portal.last('Name')).toBe('By hand');
});

test('the open key pauses the run; a message steers it; its plan can be edited as it goes', async () => {
  const { overlay, model } = stage;
  await stage.reset({ mode: 'auto' });
  const thinking = stall(plan(fill('Name', 'never')));
  const waiting = { goal: 'Wait', done_when: 'Never', code: 'wait(60000)' };
  stage.script(thinking, plan(fill('City', 'Lima'), waiting), actOn(['Email', 'a@b.c']), passes());
  await overlay.instruct('Enter a name');
  await stage.reached(thinking);
  await overlay.summon();
  await overlay.says('Paused');
  await overlay.type('No, the city');
  await overlay.press('Return');
  await thinking.dropped;
  await overlay.page.getByText('2 of 2').waitFor();
  expect(model.requests[1]!.latestText).toContain('No, the city');

  await overlay.summon();
  await overlay.press('ctrl+e');
  await overlay.page.locator('.card input:focus').waitFor();
  await overlay.press('ctrl+a');
  await overlay.type('Fill in Email');
  await overlay.press('Return');
  await overlay.says('Done and verified');
  expect(entered()).toEqual([undefined, 'a@b.c', 'Lima']);
});

test('the mouse and the pause key pause the run, and nothing is sent until it resumes', async () => {
  const { overlay, portal, desktop } = stage;
  await stage.reset({ mode: 'auto' });
  const thinking = stall(plan(fill('Name', 'Ada')));
  stage.script(thinking, passes());
  await overlay.instruct('Enter a name');
  await stage.reached(thinking);
  await overlay.press(PAUSE_KEY);
  await overlay.says('Paused');
  await overlay.press(PAUSE_KEY);
  await overlay.says('Planning');
  await overlay.click(overlay.button('Pause'));
  await overlay.says(/^Paused/);
  await overlay.press(PAUSE_KEY);
  await overlay.says('Planning');
  let x = 1000;
  const nudged = async () => {
    await desktop.run('xdotool', 'mousemove', `${(x += 2)}`, '20');
    return overlay.page.locator('main > output').textContent();
  };
  await expect.poll(nudged, { interval: 200 }).toBe('Paused by your mouse');
  thinking.release();
  await overlay.button(/Fill in Name/).waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  expect(portal.all('Name')).toEqual([]);
  await overlay.click(overlay.button('Resume'));
  await overlay.says('Done and verified');
  expect(portal.last('Name')).toBe('Ada');
});

test('what is allowed for the subtask or the run is shown, covers a loop, and can be revoked', async () => {
  const { overlay, portal } = stage;
  const deleting = `for (const n of [1, 2, 3]) { type(String(n), { into: ${field('Notes')} }); ${clickOn('Delete all')} }`;
  stage.script(
    plan(
      { ...fill('Notes', ''), code: deleting },
      { ...fill('Name', 'Ada'), code: typeInto('Name', 'Ada') + clickOn('Delete all') },
    ),
  );
  await overlay.instruct('Clear it three times');
  await overlay.approve('Follow this plan?');
  await overlay.click(overlay.button('Allow this subtask'));
  await card('This may delete something').waitFor();
  await overlay.page.getByText('The ordinary steps of “Fill in Notes”').waitFor();
  await overlay.click(overlay.button('Allow for this run'));
  await card('“Ada”').waitFor();
  expect(portal.all('click')).toHaveLength(3);
  expect(await overlay.page.locator('.grants').innerText()).toMatch(/^Allowed: Click Delete all\s+Revoke$/);
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.click(overlay.button('Revoke'));
  await overlay.approve('“Ada”');
  await card('This may delete something').waitFor();
  expect(portal.all('click')).toHaveLength(3);
});

test('a click that changes nothing is questioned before it is sent a third time', async () => {
  const { overlay, portal } = stage;
  await stage.reset({ mode: 'auto' });
  stage.script(planCode(`for (let n = 0; n < 20; n++) ${clickOn('Refresh')}`));
  await overlay.instruct('Refresh until it changes');
  await card('This changes nothing').waitFor();
  const sent = portal.all('click').length;
  expect(sent).toBeLessThanOrEqual(3);
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.approve('This changes nothing');
  await expect.poll(() => portal.all('click').length).toBeGreaterThan(sent);
  await overlay.click(overlay.button('End here'));
  await overlay.says('Stuck in a loop');
});

test('the page reported no error', () => expect(stage.overlay.output()).not.toContain('Page error'));
