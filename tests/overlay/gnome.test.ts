import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waylandDriver } from '../../src-main/devices/wayland';
import type { Rect } from '../../src-shared/geometry';
import { type Gnome, startGnome } from '../support/gnome';
import { oscarHome, personAt } from '../support/gnome-person';
import { type ModelServer, startModelServer } from '../support/model-server';
import { modelEnv, plan, verdict } from '../support/oscar';
import { APPROVE_KEY, electronCommand, OPEN_KEY, PAUSE_KEY, STOP_KEY } from '../support/overlay';
import { type Fixture, openFixture } from '../support/toolkits';

let gnome: Gnome;
let person: ReturnType<typeof personAt>;
let server: ModelServer;
let fixture: Fixture;
let app: ElectronApplication;
let page: Page;

const planOf = (code: string) => plan({ goal: 'Fill in the form', done_when: 'It is filled in', code, check: 'true' });
const says = (status: string | RegExp) =>
  page.locator('main > output').getByText(status).waitFor({ state: 'attached' });
/** As the shell has it. */
const overlay = () =>
  gnome.inShell<{ isOnTop: boolean; hasKeyboard: boolean; rect: Rect } | undefined>(`
    const windows = global.get_window_actors().filter((actor) => actor.visible).map((actor) => actor.meta_window);
    const own = windows.find((window) => window.title === 'OSCAR');
    if (!own) return undefined;
    const { x, y, width, height } = own.get_frame_rect();
    const isOnTop = !windows.slice(windows.indexOf(own)).some(({ title }) => title?.startsWith('Fixture'));
    return { isOnTop, hasKeyboard: own.has_focus(), rect: { x, y, width, height } };`);

async function instruct(text: string) {
  if (!(await overlay())?.hasKeyboard) await person.press(OPEN_KEY);
  await page.locator('main[data-keyboard=true]').waitFor();
  await person.press('ctrl+n');
  await page.locator('main[data-surface=bar] textarea:focus').waitFor();
  await person.type(text);
  await person.press('Return');
}

beforeAll(async () => {
  gnome = await startGnome();
  person = personAt(gnome);
  server = await startModelServer([
    planOf(`type('Größe', { into: 'Name' }); press('ctrl+shift+backspace'); click('Save');`),
    verdict('passed', 'It is saved.'),
    planOf(`click({ role: 'menuitem', name: 'File' }); for (;;) wait(1000);`),
  ]);
  fixture = await openFixture(gnome, 'gtk3');
  const home = oscarHome(gnome);
  mkdirSync(home);
  writeFileSync(
    `${home}/settings.json`,
    JSON.stringify({ version: 1, welcomed: true, mode: 'supervised', theme: 'dark' }),
  );
  const [executablePath, ...args] = electronCommand();
  const env = { ...gnome.env, ...modelEnv(server), OSCAR_HOME: home };
  app = await _electron.launch({ executablePath, args, env, cwd: gnome.home, colorScheme: null, timeout: 90_000 });
  page = await app.firstWindow({ timeout: 90_000 });
  page.setDefaultTimeout(45_000);
  await page.locator('main').waitFor();
});
afterAll(async () => {
  await app?.close();
  await server?.close();
  await gnome?.stop();
});

async function approve(text: string) {
  const armed = await page
    .locator('.card', { hasText: text })
    .locator('[data-look=needs][aria-disabled=false]')
    .elementHandle();
  await person.press(APPROVE_KEY);
  await page.waitForFunction((button) => !button?.isConnected, armed);
}

test('the open key brings the bar over the window in use, with the keyboard', async () => {
  const device = await waylandDriver(gnome.env, gnome.home).connect();
  await expect.poll(async () => (await device.screen.windows()).map(({ title }) => title)).toEqual([fixture.title]);
  const [window] = await device.screen.windows().finally(() => device.close());
  await expect.poll(overlay).toBeDefined();
  await person.click({ x: window.bounds.x + 20, y: window.bounds.y + 10 });
  await expect.poll(overlay).toMatchObject({ hasKeyboard: false, isOnTop: true });
  for (const state of [{ hasKeyboard: true, isOnTop: true }, undefined, { hasKeyboard: true, isOnTop: true }]) {
    await person.press(OPEN_KEY);
    await expect.poll(overlay).toEqual(state && expect.objectContaining(state));
    if (state) await page.locator('main[data-keyboard=true]').waitFor();
  }
});

test("a supervised run goes by the approve key, and OSCAR's own stop chord does not stop it", async () => {
  await instruct('fill in the form');
  await person.answer('share');
  for (const text of ['Follow this plan?', 'Größe', 'Press', 'Click Save']) await approve(text);
  await says('Done and verified');
  expect([fixture.last('Name'), fixture.last('Save')]).toEqual(['Größe', expect.anything()]);
  expect(await overlay()).toMatchObject({ isOnTop: true });
});

test('the overlay is on the monitor, and in none of the pictures of that run', async () => {
  const darkness = async (file: string) => {
    const pixels = await sharp(file).removeAlpha().raw().toBuffer();
    const isOverlay = (at: number) =>
      [0x1c, 0x1d, 0x21].every((value, channel) => Math.abs(pixels[at + channel] - value) < 8);
    return pixels.filter((_, at) => at % 3 === 0 && isOverlay(at)).length / (pixels.length / 3);
  };
  await person.look(`${gnome.home}/monitor.png`);
  expect(await darkness(`${gnome.home}/monitor.png`)).toBeGreaterThan(0.03);
  const runs = `${oscarHome(gnome)}/runs`;
  const pictures = readdirSync(runs, { recursive: true, encoding: 'utf8' }).filter((name) => /\.jpe?g$/.test(name));
  expect(pictures.length).toBeGreaterThan(2);
  for (const name of pictures) expect(await darkness(`${runs}/${name}`)).toBeLessThan(0.005);
});

test('with a menu open the pause and stop keys work', async () => {
  await instruct('open the menu');
  for (const text of ['Follow this plan?', 'Click File']) await approve(text);
  await expect
    .poll(() =>
      gnome.inShell(`return global.get_window_actors().some((actor) => actor.meta_window.get_transient_for());`),
    )
    .toBe(true);
  await person.press(PAUSE_KEY);
  await says(/Paused/);
  await person.press(STOP_KEY);
  await says(/Stopped/);
});
