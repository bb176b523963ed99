import { mkdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Desktop, startDesktop } from '../support/desktop';
import { call, startModelServer } from '../support/model-server';
import { oscar, plan, verdict } from '../support/oscar';
import { launchOverlay } from '../support/overlay';
import { violationsOf } from '../support/overlay-audit';
import { clickOn, typeInto } from '../support/overlay-stage';
import { openRegister } from '../support/routine-register';

let desktop: Desktop;
beforeAll(async () => void (desktop = await startDesktop()));
afterAll(() => desktop?.stop());

const enter = (name: string) => ({
  goal: `Enter ${name}`,
  done_when: `${name} is saved`,
  code: typeInto('Name', name) + clickOn('Save'),
  check: `exists({ name: 'Saved ${name}' })`,
});

test('after a kill the bar offers to resume, waits to be asked, and enters nothing twice', async () => {
  const register = await openRegister(desktop);
  const names = () => register.records().map(([name]) => name);
  const model = await startModelServer([
    // The wait holds the run in the second subtask, however late the kill comes.
    plan(enter('Ann'), { ...enter('Bob'), code: `${enter('Bob').code} wait(50000);` }, enter('Cy')),
    call('act', { subtasks: [{ id: 3 }] }),
    verdict('passed', 'All three are saved.'),
  ]);
  onTestFinished(() => model.close());
  const killed = await launchOverlay(desktop, { model, settings: {} });
  const child = killed.app.process();
  const watcher = watch(register.file, () => names().length >= 2 && child.kill('SIGKILL'));
  await killed.instruct('Enter Ann, Bob and Cy');
  await expect.poll(() => child.signalCode, { timeout: 90_000 }).toBe('SIGKILL');
  watcher.close();

  const overlay = await launchOverlay(desktop, { model });
  onTestFinished(() => overlay.quit());
  await overlay.page.locator('.notice', { hasText: 'Enter Ann, Bob and Cy' }).waitFor();
  expect(await violationsOf(overlay)).toEqual([]);
  await overlay.click(overlay.button('Open'));
  await expect.poll(() => overlay.page.locator('.outcome-list').innerText()).toMatch(/Ann\s+Done[^]*Cy\s+Not done/i);
  expect([names(), model.requests.length]).toEqual([['Ann', 'Bob'], 1]);

  await overlay.click(overlay.button('Resume'));
  await overlay.says('Done and verified');
  expect(names()).toEqual(['Ann', 'Bob', 'Cy']);
});

test('damaged settings are named by the bar and the command, stop every look at the screen, and are kept', async () => {
  const home = path.join(desktop.home, '.oscar');
  const file = path.join(home, 'settings.json');
  const content = '{ "welcomed": true, "blockedApps": ["Bank" }';
  mkdirSync(home, { recursive: true });
  writeFileSync(file, content);
  const words = `${file} is damaged`;
  for (const args of [['exec', '-'], ['observe'], ['doctor']]) {
    const { status, stdout, stderr } = await oscar({ ...desktop.env, OSCAR_HOME: home }, args, 'log(1)');
    expect([args, status, stdout + stderr]).toEqual([args, 2, expect.stringContaining(words)]);
  }

  const overlay = await launchOverlay(desktop);
  onTestFinished(() => overlay.quit());
  await overlay.page.locator('main[data-surface=bar] .notice', { hasText: words }).waitFor();
  const change = overlay.page.evaluate(() => window.oscar.call('changeSettings', { theme: 'dark' }));
  expect(JSON.stringify(await change)).toContain(words);
  expect(readFileSync(file, 'utf8')).toBe(content);
});
