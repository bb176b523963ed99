import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { stall } from '../support/model-server';
import { plan } from '../support/oscar';
import { PAUSE_KEY } from '../support/overlay';
import { violationsOf } from '../support/overlay-audit';
import { fill, openStage, passes, type Stage } from '../support/overlay-stage';

let stage: Stage;
let site: string;
beforeAll(async () => {
  stage = await openStage();
  site = new URL(stage.portal.url).origin;
});
beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => console.log(await stage.describe()));
  return stage.reset({ mode: 'auto' });
});
afterAll(() => stage?.close());

const permit = () => stage.overlay.page.getByRole('region', { name: 'Permit' });
const chip = (row: string, name: string) =>
  permit().getByRole('list', { name: row }).getByRole('listitem').filter({ hasText: name });

/** A run that may change the portal, and whose plan is to fill in a name. Gives the way to let that plan come. */
async function beginRun(): Promise<() => void> {
  const code = "type('Ada', { into: { role: 'textbox', name: 'Name', window: 'Portal' } })";
  const thinking = stall(plan({ ...fill('Name', 'Ada'), code }));
  stage.permit = { change: [site] };
  stage.script(thinking, passes());
  await stage.overlay.instruct('Enter a name');
  await stage.reached(thinking);
  await chip('May change', site).waitFor();
  return () => thinking.release();
}

test('a step in a place whose chip was removed asks, and a yes brings the chip back', async () => {
  const { overlay, portal } = stage;
  const release = await beginRun();
  expect(await overlay.hasKeyboard()).toBe(false);
  await overlay.press(PAUSE_KEY);
  await overlay.says('Paused');
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.click(overlay.button(`Remove ${site}`));
  await chip('May change', site).waitFor({ state: 'detached' });
  release();
  await overlay.click(overlay.button('Resume'));

  const card = overlay.page.locator('.card', { hasText: `Let OSCAR change things on ${site}?` });
  expect(await card.innerText()).toMatch(/This is outside the task.*rest of this run/s);
  expect(await card.getByRole('button', { name: /^Allow (this|for)/ }).count()).toBe(0);
  expect(await violationsOf(overlay)).toEqual([]);
  expect(portal.all('Name')).toEqual([]);
  await overlay.approve('This is outside the task');
  await overlay.says('Done and verified');
  expect(portal.last('Name')).toBe('Ada');
  await chip('May change', site).waitFor();
  expect(await permit().getByRole('button').count()).toBe(0);
});

test('places are removed and added by keyboard alone, and an added one is not asked about', async () => {
  const { overlay, portal, desktop } = stage;
  const add = async (access: string, entry: string) => {
    await overlay.tabTo(overlay.button(`Add a place that OSCAR may ${access}`), 'shift+Tab');
    await overlay.press('space');
    await permit().locator('input:focus').waitFor();
    await overlay.type(entry);
    await overlay.press('Return');
  };
  const release = await beginRun();
  await overlay.summon();
  await overlay.tabTo(overlay.button(`Remove ${site}`), 'shift+Tab');
  await overlay.press('space');
  await chip('May change', site).waitFor({ state: 'detached' });
  await add('change', portal.url);
  await chip('May change', site).waitFor();
  await add('read', `${desktop.home}/notes.txt`);
  await chip('May read', '~/notes.txt').waitFor();
  release();
  await overlay.press(PAUSE_KEY);
  await overlay.says('Done and verified');
  expect(portal.last('Name')).toBe('Ada');
});
