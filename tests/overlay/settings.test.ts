import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Desktop, startDesktop } from '../support/desktop';
import { call, type ModelServer, startModelServer } from '../support/model-server';
import { launchOverlay, type Overlay } from '../support/overlay';
import { violationsOf } from '../support/overlay-audit';

let desktop: Desktop;
let model: ModelServer;
let overlay: Overlay;
const saved = () => JSON.parse(readFileSync(path.join(overlay.home, 'settings.json'), 'utf8'));

beforeAll(async () => {
  desktop = await startDesktop({ screen: '1280x720' });
  model = await startModelServer(
    ({ toolNames }) =>
      toolNames.includes('answer') ? call('answer', { text: 'Hello.' }) : call('report', { word: 'blue' }),
    { permit: {} },
  );
  overlay = await launchOverlay(desktop, { model: { url: model.url } });
});

afterAll(async () => {
  await overlay?.quit();
  await desktop?.stop();
  await model?.close();
});

async function openSection(name: string) {
  await overlay.summon();
  await overlay.press('ctrl+comma');
  await overlay.page.getByRole('radio', { name, exact: true }).click();
}

async function activate(name: string | RegExp) {
  await overlay.tabTo(overlay.button(name));
  await overlay.press('Return');
}

test('the first run, by keyboard alone: a wrong key is explained, and the right one is kept where the person says', async () => {
  const { page } = overlay;
  await page.getByText('What is sent to the model').waitFor();
  await page.getByText(/Display.*Accessibility bus/).waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  const { y, height } = await overlay.bounds();
  expect(y + height).toBeLessThanOrEqual(720);

  await overlay.summon();
  await overlay.type('sk-wrong');
  await activate('Test the connection');
  await expect.poll(() => page.locator('.test-result').innerText()).toMatch(/^Failed:[^]*key/);
  await overlay.tabTo(page.getByLabel('API key'), 'shift+Tab');
  await overlay.type(model.apiKey);
  await overlay.press('Return');
  await page.getByText('This desktop has no secret store.').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await activate('In a file that only I can read');
  await page.getByPlaceholder('Kept in a private file').waitFor();
  expect(await page.getByLabel('API key').inputValue()).toBe('');
  expect(await page.locator(':user-invalid').count()).toBe(0);
  await page.getByText('There is no API key').waitFor({ state: 'detached' });
  expect(statSync(path.join(overlay.home, 'secrets.json')).mode & 0o777).toBe(0o600);
  await activate('Test the connection');
  await expect.poll(() => page.locator('.test-result').innerText()).toMatch(/^OK:/);

  await activate('Get started');
  await overlay.instruct('Hi');
  await overlay.says('Answered');
  expect(saved().welcomed).toBe(true);
});

test.each(['Model', 'Hotkeys', 'Safety', 'General', 'Checks'])('axe finds nothing in the section %s', async (name) => {
  await openSection(name);
  await overlay.page.locator('.page button, .page input').first().waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
});

test('a limit is saved, an impossible one is not, and the history is cut to its limit', async () => {
  const { page } = overlay;
  await openSection('Safety');
  await page.getByLabel('Steps').fill('0');
  await page.getByLabel('Spending (US$)').fill('0.5');
  await overlay.press('Escape');
  await expect.poll(saved).toMatchObject({ maxCost: 0.5 });
  expect(saved().maxSteps).toBeUndefined();

  await openSection('General');
  await page.getByLabel('Keep at most (runs)').fill('1');
  await overlay.press('Return');
  await expect.poll(saved).toMatchObject({ keepRuns: 1 });
  const runs = () => readdirSync(path.join(overlay.home, 'runs'));
  const [oldest] = runs();
  for (const greeting of ['Hi again', 'And again']) {
    await overlay.instruct(greeting);
    await page.locator('.turn', { hasText: greeting }).waitFor();
  }
  await expect.poll(runs).not.toContain(oldest);
});

test('a key is rebound, and a conflict or an unusable key is reported', async () => {
  const { page } = overlay;
  const rebind = async (name: string, chord: string) => {
    await activate(new RegExp(`^Key for ${name}`));
    await page.getByText('Press the keys…').waitFor();
    await expect
      .poll(() => overlay.app.evaluate(({ globalShortcut }) => globalShortcut.isRegistered('ctrl+shift+backspace')))
      .toBe(false);
    await overlay.press(chord);
  };
  await openSection('Hotkeys');
  await rebind('Pause', 'ctrl+shift+BackSpace');
  await page.getByText('OSCAR uses this key for something else.').waitFor();
  await rebind('Pause', 'p');
  await page.getByText('Use Ctrl, Alt or Super with a key').waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await rebind('Pause', 'F8');
  await rebind('Open', 'ctrl+shift+1');
  await expect.poll(saved).toMatchObject({ hotkeys: { pause: 'f8', open: 'ctrl+shift+1' } });
  await overlay.press('Escape');
  await page.locator('[data-surface=bar]').waitFor();
  await overlay.press('Escape');
  await expect.poll(overlay.isShowing).toBe(false);
  await overlay.press('ctrl+shift+1');
  await expect.poll(overlay.hasKeyboard).toBe(true);
});

test('when another program holds the stop key, OSCAR says so and runs only supervised', async () => {
  const { page } = overlay;
  // Openbox holds this one.
  await page.evaluate(() => window.oscar.call('changeSettings', { mode: 'auto', hotkeys: { stop: 'super+d' } }));
  await page.getByText('The stop key does not work, so OSCAR runs only supervised.').waitFor();
  await overlay.press('ctrl+k');
  await page.getByRole('option', { name: /Run the example/ }).click();
  await overlay.says('Needs your approval');
  await overlay.button('Mode: Supervised').click();
  await page.getByRole('option', { name: /Auto/ }).click();
  await page.getByRole('alert').getByText('The stop key does not work').waitFor();
  await overlay.button('Mode: Supervised').waitFor();
  await overlay.button('Stop').click();
  await overlay.says('Stopped');
});

test('the theme and the language change at once', async () => {
  const { page } = overlay;
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await openSection('General');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect.poll(background).toBe('rgb(28, 29, 33)');
  await page.getByRole('radio', { name: 'Light' }).click();
  await expect.poll(background).toBe('rgb(251, 251, 252)');
  await page.getByRole('radio', { name: '简体中文' }).click();
  await overlay.button('返回').click();
  await page.getByRole('textbox', { name: '需要我做什么？' }).waitFor();
  expect(await page.locator('html').getAttribute('lang')).toBe('zh-CN');
  expect(await violationsOf(overlay)).toEqual([]);
});
