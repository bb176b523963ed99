import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Device, Gesture } from '../../src-main/ports/device';
import { proveOnPage } from '../../src-main/assistant/self-test/desktop';
import { openPage } from '../../src-main/devices/test-page';
import { proveOnPhone } from '../../src-main/assistant/self-test/phone';
import type { Diagnosis } from '../../src-shared/failure';
import { centre } from '../../src-shared/geometry';
import { startGnome } from '../support/gnome';
import { sharedDevice } from '../support/gnome-person';
import { oscar } from '../support/oscar';
import { electronCommand } from '../support/overlay';
import { useDevice } from '../support/x11';
import { useAndroid } from './android/stage';

const ALL = ['capture', 'tree', 'click', 'typing'];
const named = (checks: Diagnosis[], status: string) =>
  checks.flatMap((check) => (check.status === status && /^Self-test, (.*)/.exec(check.name)?.[1]) || []);

async function doctor(env: Record<string, string>, ...flags: string[]): Promise<Diagnosis[]> {
  const { stdout } = await oscar(env, ['doctor', '--self-test', '--json', ...flags]);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

describe('on X11', () => {
  const bench = useDevice({ screen: '1280x900' });
  const withoutElectron = () => ({ ...bench.desktop.env, ELECTRON_OVERRIDE_DIST_PATH: '/nonexistent' });

  test.each(['Electron', 'a browser'])('it passes in %s, touches nothing else and leaves nothing', async (program) => {
    const bystander = await bench.openPad({ x: 0, y: 0, width: 1280, height: 900 });
    const own = { ELECTRON_OVERRIDE_DIST_PATH: path.dirname(electronCommand()[0]) };
    const checks = await doctor(
      program === 'Electron' ? { ...bench.desktop.env, ...own, PATH: '' } : withoutElectron(),
    );
    expect(named(checks, 'ok'), JSON.stringify(checks)).toEqual(ALL);
    expect(bystander.received('down', 'key')).toEqual([]);
    await expect.poll(async () => (await bench.device.screen.windows()).map(({ id }) => id)).toEqual([bystander.id]);
    expect(readdirSync(bench.desktop.env.TMPDIR!).filter((name) => name.includes('self-test'))).toEqual([]);
  });

  const sending = (change: (gesture: Gesture) => Gesture | undefined) => (device: Device) => ({
    input: {
      perform: async (gesture: Gesture, signal: AbortSignal) => {
        const changed = change(gesture);
        if (changed) await device.input.perform(changed, signal);
      },
    },
  });
  const moving = (by: number) =>
    sending((one) => ('point' in one ? { ...one, point: { ...one.point, x: one.point.x + by } } : one));
  const FAULTS: [string, string, (device: Device) => object][] = [
    [
      'capture',
      'does not show the window',
      ({ screen }) => ({
        screen: {
          ...screen,
          capture: (region: never) => screen.capture(region).then((one) => ({ ...one, pixels: one.pixels.fill(0) })),
        },
      }),
    ],
    [
      'tree',
      'does not list its button',
      () => ({ trees: { read: async () => ({ absent: 'off', omissions: [], coverage: { kind: 'whole' } }) } }),
    ],
    ['click', 'pixels from its aim', moving(40)],
    ['click', 'so no click was sent', moving(600)],
    ['typing', 'Größe', sending((one) => (one.kind === 'type' ? { ...one, text: one.text.replace('@', '2') } : one))],
  ];

  test.each(FAULTS)('%s alone fails, saying "%s", on a device with that fault', async (name, words, spoil) => {
    const bystander = await bench.openPad({ x: 0, y: 0, width: 1280, height: 900 });
    const page = await openPage(withoutElectron());
    onTestFinished(() => page.close());
    // Where the user has left the pointer must not pass for OSCAR's having moved it there.
    const { x, y } = centre((await bench.window(({ title }) => title.includes(page.mark))).bounds);
    let nudge = 0;
    const rest = () => bench.xdotool(`mousemove ${x + (++nudge % 9)} ${y}`).then(() => page.received().pointer);
    await expect.poll(rest).toBeDefined();
    const checks = await proveOnPage({ ...bench.device, ...spoil(bench.device) }, page);
    expect(named(checks, 'failed'), JSON.stringify(checks)).toEqual([name]);
    expect(checks[ALL.indexOf(name)]!.detail).toContain(words);
    expect(bystander.received('down', 'key')).toEqual([]);
  });

  test('a window that stays on top of its own gets no input', async () => {
    const page = await openPage(withoutElectron());
    onTestFinished(() => page.close());
    await bench.window(({ title }) => title.includes(page.mark));
    const cover = await bench.openPad({ x: 0, y: 0, width: 1280, height: 900, above: true });
    // It keeps the keyboard too.
    const device = { ...bench.device, screen: { ...bench.device.screen, activate: async () => {} } };
    expect(named(await proveOnPage(device, page, 0), 'failed')).toEqual(expect.arrayContaining(['click', 'typing']));
    expect(cover.received('down', 'key')).toEqual([]);
  });

  test('with nothing to show a page, it says what to install', async () => {
    await expect(openPage({ ...withoutElectron(), PATH: '' })).rejects.toThrow(/there is no Electron.*install/);
  });
});

test('on GNOME under Wayland it passes in a browser', async () => {
  const gnome = await startGnome();
  onTestFinished(() => gnome.stop());
  const device = await sharedDevice(gnome);
  onTestFinished(() => device.close());
  const page = await openPage({ ...gnome.env, ELECTRON_OVERRIDE_DIST_PATH: '/nonexistent' });
  onTestFinished(() => page.close());
  const checks = await proveOnPage(device, page);
  expect(named(checks, 'ok'), JSON.stringify(checks)).toEqual(ALL);
});

describe('on a phone', () => {
  const stage = useAndroid();

  test("it passes in the settings' search", async () => {
    const phone = await stage.open('org.example.pad');
    phone.system.front.focus = phone.pad.text;
    const checks = await doctor(stage.android.env, '--device', 'android');
    expect(named(checks, 'ok'), JSON.stringify(checks)).toEqual(ALL);
    expect(phone.pad).toMatchObject({ clicks: 0, text: { value: '' } });
  });

  test.each(ALL)('%s fails on a phone with that fault', async (name) => {
    const phone = await stage.open('com.android.settings');
    if (name === 'capture') phone.faults.screencap = 'black';
    if (name === 'tree') phone.faults.dump = 'rootless';
    const lost = { click: 'tap', typing: 'text' }[name];
    phone.wrap('input', (args, original) => (args[0] === lost ? '' : original(args)));
    expect(named(await proveOnPhone((await stage.connect()).device, 0), 'failed')).toEqual([name]);
  });
});
