import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { androidDriver, listPhones } from '../../../src-main/devices/android/index';
import type { PhoneOptions } from '../../support/android/index';
import { ADB_KEYBOARD, STOCK_KEYBOARD } from '../../support/android/system';
import { oscar } from '../../support/oscar';
import { failure, useAndroid } from './stage';

const stage = useAndroid();
const PAD = 'org.example.pad';
const TEXTS = ['#team', '~/x', 'a+b@x.io', "it's; ok & 100%s", '-d %%s $(rm x) `y`'];

async function inField(options?: PhoneOptions) {
  const phone = await stage.open(PAD, options);
  phone.system.front.focus = phone.pad.text;
  return { phone, ...(await stage.connect()) };
}

describe('typing', () => {
  test('gives the exact text, or a refusal before any of it', async () => {
    const { phone, type } = await inField();
    for (const text of TEXTS) await type(text);
    for (const text of ['ok שלום 你好', 'one\ntwo', 'a\tb'])
      await expect(type(text)).rejects.toMatchObject(failure('script', 'cannot-type'));
    expect(phone.pad).toMatchObject({ text: { value: TEXTS.join('') }, sent: [] });
  });

  test('stops between two pieces, and sends no more', async () => {
    const { phone, type, device } = await inField();
    const stop = new AbortController();
    phone.wrap('input', (args, original) => {
      stop.abort(new Error('stopped'));
      return original(args);
    });
    await expect(type('x'.repeat(200), stop.signal)).rejects.toThrow('stopped');
    await device.input.release();
    expect(phone.pad.text.value).toBe('x'.repeat(24));
  });

  test.each(['ends', 'is stopped', 'fails', 'is unplugged'])(
    "puts the user's keyboard back when ADB Keyboard's typing %s",
    async (ending) => {
      const { phone, type } = await inField({ hasAdbKeyboard: true });
      const stop = new AbortController();
      const during: string[] = [];
      phone.wrap('am', async (args, original) => {
        during.push(phone.system.keyboards.current);
        if (ending === 'is stopped') stop.abort(new Error('stopped'));
        if (ending === 'is unplugged') await phone.unplug();
        return ending === 'fails' ? 'Security exception: Permission Denial\n' : original(args);
      });
      const outcome = await type('שלום 你好\n😀', stop.signal).then(
        () => phone.pad.text.value,
        (error: Error) => error.message,
      );
      const expected = {
        ends: 'שלום 你好\n😀',
        'is stopped': 'stopped',
        fails: 'Denial',
        'is unplugged': 'not connected',
      };
      expect(outcome).toContain(expected[ending as keyof typeof expected]);
      expect(during).toEqual([ADB_KEYBOARD]);
      await expect
        .poll(() => phone.system.keyboards)
        .toMatchObject({ current: STOCK_KEYBOARD, enabled: [STOCK_KEYBOARD] });
    },
  );
});

describe('looking', () => {
  test('a screen that never rests is read from its pixels with a notice, and no old dump is used', async () => {
    const phone = await stage.open('org.example.notes');
    const assistant = stage.assistant();
    expect((await assistant.observe('android')).text).toContain('button "Add"');
    expect(readdirSync(phone.temporary)).toEqual([]);

    writeFileSync(path.join(phone.temporary, 'window_dump.xml'), '<hierarchy><node text="Stale" /></hierarchy>');
    phone.faults.dump = 'restless';
    phone.system.launch(PAD);
    const { screen } = await assistant.device('android');
    await expect.poll(async () => JSON.stringify(await screen.windows())).toContain('Pad');
    const { text } = await assistant.observe('android');
    expect(text).toContain('a screen that keeps moving');
    expect(text).toContain('text "Count"');
    expect(text).not.toMatch(/"Add"|Stale/);

    phone.calls.length = 0;
    await stage.run("click({ name: 'Count' })");
    expect(phone.pad.clicks).toBe(1);
    // Each would take ten seconds.
    expect(phone.calls.filter(([name]) => name === 'uiautomator')).toHaveLength(1);
  });

  test('a dump of an application that has just left is not taken for the one in front', async () => {
    const phone = await stage.open(PAD);
    let dumps = 0;
    phone.wrap('uiautomator', async (args, original) => {
      if (++dumps === 1) phone.system.launch('com.x8bit.bitwarden');
      const printed = await original(args);
      phone.system.launch(PAD);
      return printed;
    });
    const { device } = await stage.connect();
    const window = (await device.screen.windows()).find(({ state }) => state === 'focused')!;
    const tree = JSON.stringify(await device.trees.read(window, [], 'showing', new AbortController().signal));
    expect(tree).toContain('Count');
    expect(tree).not.toContain('hunter2');
  });

  test('a tap is right after the phone was turned between two steps', async () => {
    const phone = await stage.open('org.example.notes');
    phone.wrap('input', (args, original) => {
      const printed = original(args);
      phone.system.isLandscape = true;
      return printed;
    });
    const { events } = await stage.run(`
      click({ name: 'More options' }); click({ name: 'Sort' });
      click({ name: 'More options' }); click({ name: 'Export' });`);
    expect(phone.notes.menu).toEqual(['Sort', 'Export']);
    const taps = phone.calls.filter(([, verb]) => verb === 'tap').map(([, , x]) => Number(x));
    expect(taps[2]! - taps[0]!).toBeGreaterThan(500);
    expect(events.findLast((event) => event.type === 'frame')?.frame.screen).toMatchObject({
      width: 1280,
      height: 720,
    });
  });

  test.each([34, 29])('at API level %i a protected screen is black, says so, and is still listed', async (level) => {
    await stage.open('com.acme.bank.android', { level });
    const { text } = await stage.assistant().observe('android');
    expect(text).toContain('forbids screenshots');
    expect(text).toContain('Balance 12.50');
  });

  test('each reason for a missing picture or tree has a message of its own', async () => {
    const phone = await stage.open(PAD);
    const said = async (name: string) =>
      (await androidDriver(stage.android.env).diagnose()).find((check) => check.name === name);
    expect(await said('Screenshots')).toMatchObject({ status: 'ok', detail: 'They are 720x1280.' });
    Object.assign(phone.faults, { screencap: 'black', dump: 'rootless' });
    expect((await said('Screenshots'))?.detail).toContain('all black');
    expect((await said('Accessibility tree'))?.remedy).toContain('other automation tools');
    phone.faults.screencap = 'empty';
    expect(await said('Screenshots')).toMatchObject({
      status: 'failed',
      detail: 'The phone sent no usable screenshot.',
    });
    phone.system.power = 'asleep';
    expect((await said('Phone'))?.detail).toBe("The phone's screen is off.");
  });
});

describe('connecting', () => {
  const refusal = (serial?: string, more = {}) =>
    expect(androidDriver({ ...stage.android.env, ...more }, serial).connect()).rejects;

  test('no adb, no phone, an unknown, an unauthorised and an offline one each have their own message', async () => {
    await refusal(undefined, { ADB: '/nonexistent/adb' }).toMatchObject(failure('setup', 'no-adb'));
    expect(await listPhones({ ADB: '/nonexistent/adb' })).toEqual([]);
    await refusal().toMatchObject(failure('setup', 'no-phone'));
    await refusal('R58M123').toMatchObject(failure('setup', 'phone-gone'));

    const stranger = await stage.android.plugIn({ unauthorized: true });
    await refusal().toMatchObject(failure('setup', 'phone-unauthorized'));
    expect(await listPhones(stage.android.env)).toMatchObject([{ unusable: expect.stringContaining('USB debugging') }]);
    await stranger.unplug();

    const phone = await stage.android.plugIn();
    phone.goOffline();
    await expect.poll(async () => (await listPhones(stage.android.env))[0]?.unusable).toContain('offline');
    await refusal(phone.serial).toMatchObject(failure('setup', 'phone-offline'));
  });

  test('with two phones it asks which, and then drives only that one', async () => {
    const [first, second] = [await stage.open(PAD, { model: 'Pixel 8' }), await stage.open(PAD, { model: 'Tab S9' })];
    const exec = (device: string) =>
      oscar(stage.android.env, ['exec', '-', '--device', device], "click({ name: 'Count' })");
    const asked = await exec('android');
    expect(asked.status).toBe(2);
    expect(asked.stderr).toContain(`--device android:${first.serial} (Pixel 8)`);
    expect(asked.stderr).toContain(`--device android:${second.serial} (Tab S9)`);
    expect(await exec(`android:${second.serial}`)).toMatchObject({ status: 0 });
    expect([first.calls.length, second.pad.clicks]).toEqual([0, 1]);
  });

  test('a phone that is unplugged in a run ends it as a lost device', async () => {
    const phone = await stage.open(PAD);
    phone.wrap('input', async (args, original) => (await phone.unplug()) && original(args));
    const script = "click({ name: 'Count' }); click({ name: 'Count' })";
    const { status, stderr } = await oscar(stage.android.env, ['exec', '-', '--device', 'android'], script);
    expect(stderr).toContain('is not connected');
    expect(status).toBe(3);
    expect(phone.calls.filter(([name]) => name === 'input')).toHaveLength(1);
  });

  test('a locked phone gets no input, and one that forbids input says which switch allows it', async () => {
    const { phone, type, device } = await inField();
    phone.system.power = 'locked';
    await refusal().toMatchObject(failure('setup', 'phone-locked'));
    await expect.poll(() => device.screen.windows()).toMatchObject([{ title: 'Lock screen' }]);
    await expect(type('1234')).rejects.toMatchObject(failure('script', 'phone-locked'));
    expect(phone.calls.map(([name]) => name)).not.toContain('input');

    Object.assign(phone.system, { power: 'awake' });
    phone.faults.input = 'forbidden';
    await expect.poll(() => type('a').catch((error: Error) => error.message)).toContain('Security settings');
  });
});
