import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startAndroid, type StandInPhone } from '../support/android/index';
import { backgroundProcesses, installOfflineChromium } from '../support/background';
import { call, stall } from '../support/model-server';
import { APPROVE_KEY, STOP_KEY } from '../support/overlay';
import { violationsOf } from '../support/overlay-audit';
import { chooseDevice, clickRemote, remoteOf, shownAt } from '../support/overlay-devices';
import { clickOn, field, openStage, passes, planCode, type Stage, typeInto } from '../support/overlay-stage';

let stage: Stage;
let android: Awaited<ReturnType<typeof startAndroid>>;
let phone: StandInPhone;

beforeAll(async () => {
  android = await startAndroid();
  phone = await android.plugIn({ model: 'Pixel 8' });
  await android.plugIn({ unauthorized: true });
  stage = await openStage({}, '1440x900', android.adbEnv);
  installOfflineChromium(stage.desktop.home);
});
beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => console.log(await stage.describe()));
  return stage.reset({ mode: 'guarded' });
});
afterAll(() => stage?.close().finally(() => android.stop()));

const openPortal = () => `open('${stage.portal.url}'); waitFor(${field('Name')}, { timeout: 60000 });`;

function latestRecord() {
  const runs = path.join(stage.overlay.home, 'runs');
  return readFileSync(path.join(runs, readdirSync(runs).sort().at(-1)!, 'events.jsonl'), 'utf8');
}

test('a phone that cannot be used says why, and cannot be chosen', async () => {
  const { overlay } = stage;
  await overlay.summon();
  await overlay.click(overlay.button('Device: This desktop'));
  const unusable = overlay.page.getByRole('option', { disabled: true });
  expect(await unusable.innerText()).toMatch(/debugging/i);
  expect(await overlay.page.getByRole('option').count()).toBe(4);
  expect(await violationsOf(overlay)).toEqual([]);
  await unusable.click({ force: true });
  await overlay.press('Escape');
  await overlay.button('Device: This desktop').waitFor();
});

test("a background run leaves the person's desktop to them, and the stop key stops it", async () => {
  const { overlay, desktop, portal } = stage;
  await chooseDevice(overlay, 'Background desktop');
  const wait = "while (!files.stat('cue')) wait(100);";
  stage.permit = { change: [portal.url] };
  stage.script(planCode(`${openPortal()} ${typeInto('Name', 'Ada')} ${wait} ${clickOn('Delete all')}`));
  await overlay.instruct('Put Ada into the portal, and empty it');
  await overlay.page.locator('.live-preview canvas').waitFor();
  const place = await overlay.bounds();
  await expect.poll(() => portal.last('Name'), { timeout: 90_000 }).toBe('Ada');
  expect(await violationsOf(overlay)).toEqual([]);

  await desktop.run('xdotool', 'mousemove', '20', '850', 'mousemove', '60', '820');
  expect((await desktop.run('xdotool', 'getwindowfocus')).trim()).toBe(portal.windowId);
  await expect(desktop.run('xdotool', 'search', '--onlyvisible', '--name', 'OSCAR edge')).rejects.toThrow();
  expect(await overlay.bounds()).toMatchObject({ x: place.x, width: place.width });
  writeFileSync(path.join(desktop.home, 'cue'), '');

  // The approve key is the person's own until they turn to the overlay.
  await overlay.page.locator('.card [data-look=needs][aria-disabled=false]').waitFor();
  await overlay.press(APPROVE_KEY);
  await expect.poll(() => portal.all('key')).toEqual(['Enter']);
  await overlay.press(STOP_KEY);
  await overlay.says('Stopped');
  expect(portal.all('click')).toEqual([]);
  expect(latestRecord()).not.toContain('"paused"');
  expect(stage.model.requests[0]!.latestText).not.toContain('Customer portal');
});

test('the person takes over in the live view to log in, and nothing of that is recorded', async () => {
  const { overlay, portal, model, desktop } = stage;
  await overlay.page.evaluate(() => window.oscar.call('closeBackground', undefined));
  await chooseDevice(overlay, 'Background desktop');
  stage.permit = { change: [portal.url] };
  const goingOn = stall(planCode(clickOn('Delete all')));
  const locate = "log(JSON.stringify(find({ name: 'Password' }).bounds));";
  stage.script(
    call('plan', {
      subtasks: [
        { goal: 'Open', done_when: 'it is open', code: openPortal() + locate, check: "exists({ name: 'Save' })" },
        { goal: 'Empty it', done_when: 'it is empty' },
      ],
    }),
    call('ask_user', { question: 'Please log in.', options: [] }),
    goingOn,
    passes(),
  );
  await overlay.instruct('Log in and empty the portal');
  await overlay.page.getByText('Please log in.').waitFor({ timeout: 90_000 });
  const events = () =>
    latestRecord()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const password = JSON.parse(events().find(({ type }) => type === 'script.log').text);
  await overlay.click(overlay.button('Take over'));
  await remoteOf(overlay).waitFor();
  await overlay.says('You are in control');
  expect(await violationsOf(overlay)).toEqual([]);

  await clickRemote(overlay, password.x + 20, password.y + password.height / 2);
  await overlay.type('Hunter 2!x');
  await overlay.press('BackSpace');
  desktop.spawn('sh', ['-c', 'printf Größe | xclip -selection clipboard']);
  await expect.poll(() => desktop.run('xclip', '-o', '-selection', 'clipboard')).toBe('Größe');
  await overlay.press('ctrl+v', 'shift+Tab', 'o', 'k');
  await expect.poll(() => [portal.last('Password'), portal.last('Notes')]).toEqual(['Hunter 2!Größe', 'ok']);
  const during = events().slice(events().findIndex(({ type }) => type === 'paused'));
  expect(during.filter(({ type }) => /frame|step/.test(type))).toEqual([]);

  await overlay.click(overlay.button('Hand back'));
  await stage.reached(goingOn);
  goingOn.release();
  await overlay.approve('Change the plan?');
  await overlay.approve('Click Delete all');
  await overlay.says('Done and verified');
  expect(portal.all('click')).toEqual(['Delete all']);
  expect(latestRecord() + JSON.stringify(model.requests) + overlay.output()).not.toContain('Hunter');
});

test('between runs the person opens an application there and uses it, and closing leaves nothing running', async () => {
  const { overlay, desktop } = stage;
  await overlay.page.evaluate(() => window.oscar.call('closeBackground', undefined));
  await chooseDevice(overlay, 'Background desktop');
  await overlay.press('ctrl+b');
  await remoteOf(overlay).waitFor();
  const empty = overlay.page.getByText('Nothing is open here.');
  await empty.waitFor();
  await overlay.press('ctrl+shift+o');
  await overlay.page.getByRole('option', { name: 'Xfce Terminal', exact: true }).waitFor();
  await overlay.type('Xfce Terminal\n');
  await remoteOf(overlay).waitFor();
  await empty.waitFor({ state: 'detached' });
  await overlay.type('echo $DISPLAY > typed\n');
  const typed = () => desktop.run('cat', 'typed');
  await expect.poll(typed).toMatch(/^:\d+\n$/);
  expect((await typed()).trim()).not.toBe(desktop.env.DISPLAY);

  await overlay.click(overlay.button('Close the desktop'));
  await overlay.page.getByText('unsaved work is not').waitFor();
  await overlay.click(overlay.button('Close the desktop'));
  await overlay.page.locator('[data-surface=bar]').waitFor();
  await expect.poll(() => backgroundProcesses(overlay.home)).toEqual([]);
});

test("a run on a phone shows the phone's screen live, and a tap in it takes over", async () => {
  const { overlay, desktop } = stage;
  phone.system.launch('org.example.pad');
  await chooseDevice(overlay, 'Pixel 8');
  const thinking = stall(passes());
  stage.script(planCode("click({ name: 'Count' }); log(JSON.stringify(find({ name: 'Message' }).bounds));"), thinking);
  await overlay.instruct('Count once');
  await stage.reached(thinking);
  expect(phone.pad.clicks).toBe(1);
  await expect.poll(() => shownAt(overlay, 0.5, 0.2)).toEqual([224, 112, 16]);
  const message = JSON.parse(JSON.parse(/^.*"script\.log".*$/m.exec(latestRecord())![0]).text);

  await overlay.click(overlay.page.locator('.live-preview'));
  await remoteOf(overlay).waitFor();
  await overlay.says('Checking the result');
  await clickRemote(overlay, message.x + 20, message.y + message.height / 2);
  await overlay.says('You are in control');
  await overlay.type('By hand');
  await expect.poll(() => phone.pad.text.value).toBe('By hand');
  await clickRemote(overlay, 360, 250);
  await desktop.run('xdotool', 'click', '5');
  await expect.poll(() => phone.pad.scrolls).toEqual(['down']);
  await overlay.click(overlay.button('Home'));
  await expect.poll(() => shownAt(overlay, 0.5, 0.2)).not.toEqual([224, 112, 16]);
  expect(await violationsOf(overlay)).toEqual([]);

  await overlay.press(STOP_KEY);
  await overlay.says('Stopped');
  await phone.unplug();
  await overlay.button('Try again').waitFor();
});

test('quitting ends the background desktop', async () => {
  const { overlay } = stage;
  await chooseDevice(overlay, 'Background desktop');
  await overlay.press('ctrl+b');
  await remoteOf(overlay).waitFor();
  expect(await backgroundProcesses(overlay.home)).not.toEqual([]);
  await overlay.quit();
  await expect.poll(() => backgroundProcesses(overlay.home)).toEqual([]);
});
