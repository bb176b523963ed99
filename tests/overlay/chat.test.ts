import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { call, httpError, say, stall, think, withUsage } from '../support/model-server';
import { violationsOf } from '../support/overlay-audit';
import { nameFile } from '../support/overlay-dialog';
import { plan, verdict } from '../support/oscar';
import { clickOn, fill, openStage, planCode, type Stage, passes } from '../support/overlay-stage';

let stage: Stage;
beforeAll(
  async () => void (stage = await openStage({ savedInstructions: [{ text: 'Note the city', hotkey: 'ctrl+alt+1' }] })),
);
beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => console.log(await stage.describe()));
  return stage.reset({ maxCost: 2, maxSteps: 1000, mode: 'guarded' });
});
afterAll(() => stage?.close());

const reply = (text: string) => call('answer', { text });
const panel = () => stage.overlay.page.locator('main').innerText();

test('from the hotkey to a verified result, its evidence, and a follow-up', async () => {
  const { overlay, portal, model } = stage;
  const { page } = overlay;
  const save = {
    goal: 'Save the customer',
    done_when: 'Ada is listed',
    code: clickOn('Save'),
    check: "exists({ name: 'Ada' })",
  };
  const judging = stall(passes('Ada is in the portal.'));
  stage.script(
    [think('Three small steps.'), say('I will add her.'), plan(fill('Name', 'Ada'), fill('City', 'London'), save)],
    judging,
  );
  await overlay.instruct('Add Ada from London to this');
  await overlay.approve('Click Save');
  await stage.reached(judging);
  await overlay.says('Checking the result');
  expect(await overlay.hasKeyboard()).toBe(false);

  await expect
    .poll(panel)
    .toMatch(/Verify[^]*3 of 3[^]*Fill in Name[^]*Passed[^]*I will add her\.[^]*2 calls · \$0\.\d\d/);
  expect(await page.locator('[aria-current=step]').innerText()).toBe('Verify');
  expect(await page.getByText('Three small steps.').isVisible()).toBe(false);
  expect(await violationsOf(overlay)).toEqual([]);
  judging.release();
  await overlay.says('Done and verified');
  expect(portal.all('customer')).toEqual([{ Name: 'Ada', Email: '', City: 'London' }]);
  expect(await panel()).toMatch(/3 calls[^]*Ada is in the portal\.[^]*the model’s opinion/);
  expect(await violationsOf(overlay)).toEqual([]);

  await overlay.button('Review steps').click();
  await overlay.button(/Fill in City/).click();
  await overlay.button(/Type “London” into City/).click();
  const picture = page.locator('.screen-view image');
  await expect.poll(() => picture.count()).toBe(1);
  const before = await picture.getAttribute('href');
  await page.locator('[data-kind=target] .box').hover({ force: true });
  await page.getByText(/\d+ · City \(textbox\)/).waitFor();
  await overlay.button('After').click();
  await expect.poll(() => picture.last().getAttribute('href')).not.toBe(before);
  expect(await page.locator('.evidence').first().innerText()).toMatch(
    /Passed[^]*read from the application[^]*Expected[^]*London[^]*Observed/,
  );
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.button('Enlarge the picture').click();
  await expect.poll(overlay.bounds).toMatchObject({ width: 1200 });
  await overlay.button('Next mark').click();
  await expect.poll(() => page.locator('.caption').innerText()).toMatch(/^\d+ · /);
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.button('Close').click();

  stage.script(plan(fill('Name', 'Alan')), passes('Alan is typed in.'));
  await overlay.summon();
  await overlay.type('Now the same for Alan');
  await overlay.press('Return');
  await page.getByText('Alan is typed in.').waitFor();
  expect(portal.last('Name')).toBe('Alan');
  expect(model.requests[2]!.allText).toContain('Add Ada from London');
  expect(await panel()).toMatch(/Ada is in the portal[^]*Now the same for Alan/);
});

test('small talk is answered without input, and Enter within an IME composition does not send', async () => {
  const { overlay, model } = stage;
  stage.script(reply('你好！'));
  await overlay.summon();
  await overlay.press('ctrl+n');
  const prompt = overlay.page.getByRole('textbox', { name: 'What should I do?' });
  await prompt.waitFor();
  const ime = await overlay.page.context().newCDPSession(overlay.page);
  await ime.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
  await ime.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 13,
  });
  await ime.send('Input.insertText', { text: '你好' });
  await ime.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await overlay.type(' OSCAR');
  await overlay.press('Return');
  await overlay.says('Answered');
  expect(model.requests.map(({ allText }) => allText.includes('你好 OSCAR'))).toEqual([true]);
  expect(await panel()).toContain('你好！');
  expect(stage.portal.all('click')).toEqual([]);
});

test('a question is answered by one of its options or in words', async () => {
  const { overlay, model } = stage;
  stage.script(
    call('ask_user', { question: 'Which city?', options: ['Berlin', 'Hamburg'] }),
    call('ask_user', { question: 'Which name?' }),
    reply('Thanks.'),
  );
  await overlay.instruct('Ask me things');
  await overlay.says('Needs your answer');
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.click(overlay.button('Hamburg'));
  await overlay.page.locator('.card').getByText('Which name?').waitFor();
  await overlay.summon();
  await overlay.type('Grace');
  await overlay.press('Return');
  await overlay.says('Answered');
  expect(model.requests[1]!.latestText).toContain('Hamburg');
  expect(model.requests[2]!.latestText).toContain('Grace');
});

test('a dropped file and one chosen by keyboard are read without asking', async () => {
  const { overlay, desktop, portal } = stage;
  const [dropped, chosen] = ['name.txt', 'city.txt'].map((name) => path.join(desktop.home, name)) as [string, string];
  writeFileSync(dropped, 'Edsger');
  writeFileSync(chosen, 'Austin');
  await overlay.summon();
  await overlay.press('ctrl+n');
  await overlay.page.locator('[data-surface=bar]').waitFor();
  const drop = await overlay.hold(overlay.page.locator('header'), dropped);
  await drop();
  await overlay.button('Remove name.txt').waitFor();
  await overlay.press('ctrl+o');
  await nameFile(stage, chosen);
  await overlay.button('Remove city.txt').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await expect.poll(overlay.hasKeyboard).toBe(true);

  stage.script(
    planCode(`type(files.read('~/name.txt') + files.read('~/city.txt'), { into: { name: 'Notes' } })`),
    passes(),
  );
  await overlay.instruct('Copy these into the notes');
  await overlay.says('Done and verified');
  expect(portal.last('Notes')).toBe('EdsgerAustin');
});

test('a saved instruction runs from its own key, about the window that had the focus', async () => {
  const { overlay, portal, model } = stage;
  stage.script(plan(fill('City', 'Oslo')), passes('Oslo it is.'));
  await overlay.press('ctrl+alt+1');
  await overlay.page.getByText('Oslo it is.').waitFor();
  expect(portal.last('City')).toBe('Oslo');
  expect(model.requests[0]!.latestText).toMatch(/Note the city[^]*in the window "Portal"/);
  expect(await overlay.hasKeyboard()).toBe(false);
});

test('the spending limit stops the calls and offers to go on', async () => {
  const { overlay, model } = stage;
  await stage.reset({ maxCost: 0.1 });
  stage.permit = {};
  // Three cents each.
  const costly = (part: ReturnType<typeof call>) =>
    withUsage(part, {
      input_tokens: 0,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 1500,
    });
  stage.script(...[1, 2, 3].map(() => costly(call('screenshot'))), costly(reply('Seen enough.')));
  await overlay.instruct('Look closely');
  await overlay.page.getByText('This run has used $0.09 of $0.10.').waitFor();
  expect(await panel()).toContain('4 calls · $0.09');
  expect(model.requests).toHaveLength(3);
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.approve('Spending limit reached');
  await overlay.says('Answered');
  expect(await panel()).toContain('5 calls · $0.12');
});

test('a rate limit is a visible wait, and no action is repeated', async () => {
  const { overlay, portal } = stage;
  stage.script(planCode(clickOn('Refresh')), httpError(429, 'Slow down', { 'retry-after': '4' }), passes());
  await overlay.instruct('Refresh it');
  await overlay.says(/^Trying the model again in \d s$/);
  await overlay.says('Done and verified');
  expect(portal.all('click')).toEqual(['Refresh']);
});

test('a run that is partly done lists the verifier’s parts, is not green, and can be resumed', async () => {
  const { overlay } = stage;
  const parts = { done: ['The name Ada'], not_done: ['The city, which the portal refuses'] };
  const answer = 'Ada is entered. The portal does not take Atlantis as a city.';
  stage.script(
    plan(fill('Name', 'Ada'), fill('City', 'Atlantis')),
    call('verdict', { status: 'partly-done', observed: 'The city was refused.', answer, ...parts }),
  );
  await overlay.instruct('Enter Ada of Atlantis');
  await overlay.says('Partly done');
  expect(await panel()).toMatch(/The name Ada\s+Done\s+The city, which the portal refuses\s+Not done/);
  expect(await overlay.page.locator('[data-tone=good]').count()).toBe(0);
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.button('Resume').waitFor();
});

test('garbage, giving up, the step limit and a doubtful result each end in their own words', async () => {
  const { overlay } = stage;
  await stage.reset({ maxSteps: 1 });
  stage.script(...[1, 2, 3].map(() => call('plan', { subtasks: 'nonsense' })));
  await overlay.instruct('Garbage');
  await overlay.says('No usable reply');

  stage.script(call('infeasible', { reason: 'There is no printer.' }));
  await overlay.button('Try again').click();
  await overlay.says('Cannot be done');
  expect(await panel()).toContain('There is no printer.');

  stage.script(plan(fill('Name', 'Ada'), fill('City', 'London')));
  await overlay.instruct('Two steps');
  await overlay.click(overlay.button('End here'));
  await overlay.says('Partly done');
  expect(await panel()).toMatch(/Step limit reached[^]*Fill in Name\s+Done\s+Fill in City\s+Not done/);
  expect(await violationsOf(overlay)).toEqual([]);

  stage.script(call('finish'), verdict('unknown', 'Perhaps.'));
  await overlay.instruct('Doubtful');
  await overlay.page.getByText('Is this done?').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.click(overlay.button('No'));
  await overlay.says('Finished, but not verified');

  stage.script(call('finish'), verdict('unknown', 'Perhaps.'));
  await overlay.instruct('Doubtful again');
  await overlay.approve('Is this done?');
  await overlay.says('Done and verified');
  expect(await panel()).toContain('your word');
});

test('the history is searched, reopened, followed up, exported and deleted by keyboard alone', async () => {
  const { overlay, model, desktop } = stage;
  const { page } = overlay;
  stage.script(reply('It is teal.'), reply('It is Friday.'), reply('Still teal.'));
  for (const [question, answer] of [
    ['What colour is the heron?', 'teal'],
    ['What day is it?', 'Friday'],
  ]) {
    await overlay.instruct(question!);
    await page.getByText(`It is ${answer}.`).waitFor();
  }
  const search = async (words: string, found: number) => {
    await overlay.summon();
    await overlay.press('ctrl+k');
    await page.getByRole('option', { name: /History/ }).waitFor();
    expect(await violationsOf(overlay)).toEqual([]);
    await overlay.type('hist');
    await overlay.press('Return');
    await page.getByRole('textbox', { name: 'Search history' }).waitFor();
    await overlay.type(words);
    await expect
      .poll(() => page.getByRole('option').allInnerTexts())
      .toEqual(Array(found).fill(expect.stringContaining(words)));
  };
  await search('heron', 1);
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.press('Return');
  await page.getByText('It is teal.').waitFor();
  await overlay.type('And now?');
  await overlay.press('Return');
  await page.getByText('Still teal.').waitFor();
  expect(model.requests[2]!.allText).toContain('What colour is the heron?');

  await search('What day', 1);
  const report = path.join(desktop.home, 'day.html');
  await overlay.press('ctrl+e');
  await nameFile(stage, report);
  await page.getByText(`Saved to ${report}`).waitFor();
  expect(readFileSync(report, 'utf8')).toMatch(/What day is it\?[^]*data:image\/jpeg/);

  const runs = path.join(overlay.home, 'runs');
  const doomed = readdirSync(runs).sort().at(-2)!;
  await expect.poll(overlay.hasKeyboard).toBe(true);
  await overlay.press('ctrl+d');
  await page.getByText('Delete this run and its pictures?').waitFor();
  expect(existsSync(path.join(runs, doomed))).toBe(true);
  await overlay.press('Return');
  await page.getByText('Nothing matches.').waitFor();
  expect(existsSync(path.join(runs, doomed))).toBe(false);
});

test('the page reported no error', () => expect(stage.overlay.output()).not.toContain('Page error'));
