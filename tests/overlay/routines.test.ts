import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { patch, plan } from '../support/oscar';
import { launchOverlay, STOP_KEY } from '../support/overlay';
import { violationsOf } from '../support/overlay-audit';
import { addCustomer, findRoutine, writeRoutine } from '../support/overlay-routines';
import { clickOn, openStage, passes, type Stage, typeInto } from '../support/overlay-stage';

let stage: Stage;
beforeAll(async () => void (stage = await openStage()));
beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => console.log(await stage.describe()));
  rmSync(path.join(stage.overlay.home, 'routines'), { recursive: true, force: true });
  return stage.reset();
});
afterAll(() => stage?.close());

const shown = () => stage.overlay.page.locator('main').innerText();
const customers = () => stage.portal.all('customer').map((one) => Object.values(one as object).join());

async function giveValues(...values: string[]) {
  const { overlay } = stage;
  await overlay.page.locator('[data-keyboard=true] .values textarea:focus').waitFor();
  await overlay.press('ctrl+a');
  await overlay.type(`${values.join('\t')}\n`);
  await overlay.page.locator('[data-surface=routine]').waitFor({ state: 'detached' });
}

test('a verified run is saved, named, given a key, replayed without the model, and deleted', async () => {
  const { overlay, portal, model } = stage;
  const { page } = overlay;
  stage.script(
    plan({
      goal: 'Enter the customer',
      done_when: 'the customer is listed',
      code: [typeInto('Name', 'Ada'), typeInto('City', 'London'), clickOn('Save')].join('\n'),
      check: "exists({ role: 'listitem', name: 'Ada' })",
    }),
    passes(),
  );
  await overlay.instruct('Add Ada from London');
  await overlay.approve('Click Save');
  await overlay.says('Done and verified');
  await overlay.click(overlay.button('Save as routine'));
  await page.getByText('Draft', { exact: true }).waitFor();
  expect(await page.locator('.code').innerText()).toMatch(/routine\(\{[^]*type\(params\./);
  expect(await violationsOf(overlay)).toEqual([]);

  await overlay.tabTo(page.locator('.title-field'), 'shift+Tab');
  await overlay.type('New customer\n');
  await page.getByRole('heading', { name: 'New customer' }).waitFor({ state: 'attached' });
  await overlay.click(overlay.button(/Key for Hotkey/));
  await page.getByText('Press the keys…').waitFor();
  await overlay.press('ctrl+alt+7');
  await page.getByText('Ctrl Alt 7').waitFor();
  await overlay.press('Escape', 'Escape');
  await expect.poll(overlay.isShowing).toBe(false);

  await stage.reset();
  await overlay.press('ctrl+alt+7');
  await giveValues('Grace', 'Arlington');
  await overlay.says('Done and verified');
  expect(portal.all('customer')).toEqual([{ Name: 'Grace', Email: '', City: 'Arlington' }]);
  expect(model.requests).toEqual([]);
  expect(await shown()).toContain('without a model');

  await overlay.click(overlay.button('Open the routine'));
  await page.locator('[data-surface=routine]').waitFor();
  await expect.poll(shown).not.toContain('Draft');
  await overlay.click(overlay.button('Delete'));
  await page.getByText('Delete this routine?').waitFor();
  await overlay.press('Tab', 'Return');
  await page.locator('[data-surface=bar]').waitFor();
  expect(await page.locator('[data-routine]').count()).toBe(0);
  expect(await overlay.app.evaluate(({ globalShortcut }) => globalShortcut.isRegistered('ctrl+alt+7'))).toBe(false);
});

test('a verified repair is offered as an update, after which the routine needs no model', async () => {
  const { overlay, model } = stage;
  const file = writeRoutine(overlay, 'old', addCustomer('Old portal', 'Store'));
  stage.script(
    patch('The button is called Save now.', {
      goal: 'Fill in and save the form',
      done_when: 'the customer is listed',
      code: clickOn('Save'),
      check: "exists({ role: 'listitem', name: params.company })",
    }),
  );
  await findRoutine(overlay, 'Old portal');
  await overlay.press('Down', 'Return');
  await giveValues('Ada', 'London');
  await overlay.approve('Change the plan?');
  await overlay.approve('Click Save');
  const offer = overlay.page.locator('.card', { hasText: 'Keep this repair?' });
  expect(await offer.locator('del').innerText()).toContain("'Store'");
  expect(await offer.locator('ins').innerText()).toContain("'Save'");
  expect(await violationsOf(overlay)).toEqual([]);
  expect(readFileSync(file, 'utf8')).toContain("'Store'");
  await overlay.click(overlay.button('Update the routine'));
  await overlay.page.getByText('The routine is updated.').waitFor();

  await stage.reset();
  await findRoutine(overlay, 'Old portal');
  await overlay.press('Down', 'Return');
  await giveValues('Grace', 'Arlington');
  await expect.poll(customers).toHaveLength(1);
  await overlay.says('Done and verified');
  expect(model.requests).toEqual([]);
});

test('a routine that does not parse says why, and its text stays text', async () => {
  const { overlay } = stage;
  writeRoutine(overlay, 'broken', "routine({ version: 1, name: 'Half done' });\nsubtask('<img src=x>', () => {");
  await findRoutine(overlay, 'Half done');
  await overlay.press('Down', 'Return');
  await overlay.page.locator('[data-surface=routine]').waitFor();
  expect(await shown()).toMatch(/Cannot run[^]*broken\.js[^]*<img src=x>/);
  expect(await overlay.button('Run').count()).toBe(0);
  expect(await violationsOf(overlay)).toEqual([]);
});

test('with no key, a dropped table runs once for each row, and goes on after a stop', async () => {
  const { desktop } = stage;
  await stage.overlay.quit();
  const overlay = (stage.overlay = await launchOverlay(desktop));
  const { page } = overlay;
  await stage.reset();
  const pause = "\n    while (params.company === 'Edsger' && !files.stat('cue')) wait(100);";
  writeRoutine(overlay, 'add', addCustomer('Add a customer', 'Save', pause));
  const [table, wrong] = ['customers.csv', 'prices.csv'].map((name) => path.join(desktop.home, name));
  writeFileSync(table, 'CITY;company\nLondon;Ada\nArlington;Grace\nAustin;Edsger\n00123;Alan\n');
  writeFileSync(wrong, 'item,price\nPen,2\n');

  const row = await findRoutine(overlay, 'Add a customer');
  const drop = await overlay.hold(row, wrong);
  await page.getByText('Drop a table to run “Add a customer” for each row').waitFor();
  await drop();
  await page.locator('[type=submit]:focus').waitFor();
  await overlay.press('Return');
  await page
    .getByRole('alert')
    .getByText(/column/)
    .waitFor();
  await page.getByLabel('City').fill('Left over');
  await (
    await overlay.hold(page.locator('.page'), table)
  )();
  await overlay.button('Remove customers.csv').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.press('Return');
  await expect.poll(shown, { timeout: 60_000 }).toMatch(/2 of 4/);
  await overlay.press(STOP_KEY);
  await overlay.says('Stopped');
  expect(await violationsOf(overlay)).toEqual([]);

  writeFileSync(path.join(desktop.home, 'cue'), '');
  await overlay.click(overlay.button('Go on with the rest'));
  await overlay.says('Done and verified');
  expect(customers()).toEqual(['Ada,,London', 'Grace,,Arlington', 'Edsger,,Austin', 'Alan,,00123']);
  expect(await shown()).toContain('4 of 4 rows done');
  expect(existsSync((await overlay.button('Open the results').getAttribute('title'))!)).toBe(true);
});

test('rows that nothing checked show as entered, and the next export of them is asked about', async () => {
  const { overlay, desktop } = stage;
  writeRoutine(overlay, 'blind', addCustomer('Add unchecked').replace(/.*listitem.*\n/, ''));
  const table = path.join(desktop.home, 'month.csv');
  const runOnNewExport = async () => {
    writeFileSync(table, 'company,city\nAda,London\nGrace,Arlington\n');
    await (
      await overlay.hold(await findRoutine(overlay, 'Add unchecked'), table)
    )();
    await overlay.page.locator('[type=submit]:focus').waitFor();
    await overlay.press('Return');
  };
  await runOnNewExport();
  await expect.poll(shown, { timeout: 60_000 }).toMatch(/2 of 2 rows entered, not verified[^]*Open the results/);
  expect(await violationsOf(overlay)).toEqual([]);

  await runOnNewExport();
  await overlay.click(overlay.button(/Enter them again/));
  await expect.poll(customers, { timeout: 60_000 }).toHaveLength(4);
  await overlay.button('Open the results').waitFor();
});
