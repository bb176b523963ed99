import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { redacted } from '../../src-main/devices/trees/android/raw';
import { Connections } from '../../src-main/devices/connections';
import type { Sight } from '../../src-main/screen/sight';
import type { Device } from '../../src-main/ports/device';
import { namesOfBlocked, rawLook } from '../../src-main/assistant/raw-look';
import { root } from '../support/desktop';
import type { FakeDesktop } from '../support/fake-device';
import { runOn } from '../support/fake-run';
import { driverOn } from '../support/macos/driver';
import { Mac } from '../support/macos/mac';
import { listingIn, sightOn } from '../support/raw';
import { uia } from '../support/windows/elements';
import { Excel } from '../support/windows/excel';
import { Pc, pcWith } from '../support/windows/pc';
import { failure, scratchFolder } from './storage/scratch';

const FOLDER = path.join(root, 'tests/fixtures/stored/raw');
const SECRET = 'correct "horse" & staple';

const load = (file: string) => new Connections({ variables: {}, dataFolder: '' }).get(`raw:${file}`);

async function written(text: string | Buffer) {
  const file = path.join(await scratchFolder(), 'look.json');
  writeFileSync(file, text);
  return file;
}

async function saved(sight: Sight) {
  const raw = await rawLook(sight);
  const text = JSON.stringify(raw);
  const { data, info } = await sharp(Buffer.from(raw.picture, 'base64')).raw().toBuffer({ resolveWithObject: true });
  const isPaintedOver = (x: number, y: number) => data[3 * (y * info.width + x)] === 0x80;
  return { text, isPaintedOver, device: await load(await written(text)) };
}

function run(device: Device, script: string) {
  const desktop = { releases: 0, device: () => ({ ...device, input: { ...device.input, release } }) };
  const release = async () => {
    desktop.releases++;
  };
  return runOn(desktop as unknown as FakeDesktop, { script });
}

// Each file in the folder is a test. CONTRIBUTING.md says how to add one.
test.each(readdirSync(FOLDER).filter((name) => name.endsWith('.json')))(
  '%s is listed as it should be',
  async (name) => {
    const listing = await listingIn(sightOn(await load(path.join(FOLDER, name))));
    await expect(`${listing}\n`).toMatchFileSnapshot(path.join(FOLDER, name.replace(/json$/, 'txt')));
  },
);

describe('a look at Windows', () => {
  test('is listed as it was, answers a script, and takes no input', async () => {
    const pc = new Pc();
    const excel = new Excel(pc, { A1: 'Tea', B2: 3, C40: 'far' });
    const { device, text } = await saved(sightOn(pc.device('/')));
    expect(await listingIn(sightOn(device))).toBe(await listingIn(sightOn(pc.device('/'))));
    // The walk leaves out the grid's headings.
    expect(text).toContain('XLGridColumnHeader');
    const calls = [`read('B2')`, `read('Formula Bar')`, `read('C40')`, `click('A1')`];
    const ran = await run(device, calls.map((call) => `try { log(${call}) } catch (e) { log(e.message) }`).join('\n'));
    expect(ran.logs).toEqual(['3', 'Tea', expect.stringContaining('cannot tell'), 'This device cannot click().']);
    expect(excel.cursor).toEqual({ row: 0, column: 0 });
  });

  test('holds no secret, password or blocked application, in its text or its picture', async () => {
    const at = (y: number) => ({ bounds: [10, y, 200, 20] });
    const pc = pcWith('notes', () => [
      uia('Edit', 'Note', { value: `the key is ${SECRET}`, ...at(100) }),
      uia('Edit', 'Log', { text: `${'line\r'.repeat(300)}${SECRET}`, ...at(130) }),
      uia('Edit', 'Key', { isPassword: true, value: 'hunter2', text: 'hunter2', ...at(160) }),
      uia('Spinner', 'PIN', { rangeValue: 48_151, ...at(190) }),
      uia('Button', 'Family vault - 1 running window', at(220)),
      uia('Button', 'Save', at(250)),
    ]);
    pc.show({
      title: 'Family vault',
      app: 'KeePass',
      box: [500, 0, 400, 300],
      inside: () => [uia('Text', 'Bank login')],
    });
    const device = pc.device('/');
    const blocked = ['KeePass'];
    const names = namesOfBlocked(await device.screen.windows(), sightOn(device, { blocked }).blocklist);
    const secrets = {
      bank: SECRET,
      pin: '48151',
      ...Object.fromEntries(names.map((name, at) => [`blocked${at}`, name])),
    };
    const look = await saved(sightOn(device, { blocked, secrets }));
    expect(look.text.replace(/"picture":".*"/, '')).not.toMatch(/horse|hunter2|48151|KeePass|Family vault|Bank login/);
    expect([110, 140, 170, 200, 230, 260].map((y) => look.isPaintedOver(20, y))).toEqual([
      ...Array(5).fill(true),
      false,
    ]);
    expect(look.isPaintedOver(850, 100)).toBe(true);
    expect(await listingIn(sightOn(look.device))).toMatch(/painted over: 1 window.*the key is \{\{secret:bank\}\}/s);
  });

  test('does not call empty a window that was covered', async () => {
    const pc = pcWith('notes', () => [uia('Button', 'Save')]);
    pc.show({ title: 'Above', app: 'mail', inside: () => [uia('Button', 'Reply')] });
    const { device } = await saved(sightOn(pc.device('/')));
    const ran = await run(device, `try { exists({ name: 'Save', window: 'Main' }) } catch (e) { log(e.code) }`);
    expect(ran.logs).toEqual(['incomplete']);
  });
});

test('a look at macOS is listed as it was, with its menu bar', async () => {
  const mac = new Mac();
  mac.open('Letter', undefined, { text: `Dear Ada, ${SECRET}` });
  const live = await driverOn(mac).connect();
  onTestFinished(() => live.close());
  const sight = sightOn(live, { secrets: { bank: SECRET } });
  onTestFinished(() => sight.close());
  await expect.poll(() => listingIn(sight)).toContain('menuitem "File"');
  const { device, text } = await saved(sight);
  const withoutIds = (listing: string) => listing.replace(/\[\d+\]/g, '');
  expect(withoutIds(await listingIn(sightOn(device)))).toBe(withoutIds(await listingIn(sight)));
  expect(text).not.toContain('horse');
});

test("a phone's answers lose their secrets however those are written, and stay as they are otherwise", () => {
  const { redactor } = sightOn(new Pc().device('/'), { secrets: { bank: SECRET } });
  const nodes = [
    `<node text='correct "horse" &amp; staple' />`,
    '<node text="hunter2" password="true" />',
    '<node text="&#55357;&#56832;" />',
  ];
  const dump = `<hierarchy><node>${nodes.join('')}</node></hierarchy>`;
  const discretion = { hide: (text: string) => redactor.text(text), isBlocked: () => false };
  expect(redacted({ level: 34, layout: '', dump }, discretion).dump).toBe(
    `<hierarchy><node><node text="{{secret:bank}}" /><node text="•••••••" password="true" />${nodes[2]}</node></hierarchy>`,
  );
});

describe('a file that cannot be used is refused with its cause', () => {
  const sample = () => readFileSync(path.join(FOLDER, 'stand-in-excel.json'), 'utf8');
  const changed = (fields: object) => JSON.stringify({ ...JSON.parse(sample()), ...fields });

  test.each([
    ['another kind of file', () => '{"version":1}', 'not-a-raw-file', 'is not a raw file'],
    ['an empty one', () => '', 'not-a-raw-file', 'is not a raw file'],
    ['one that was cut short', () => sample().slice(0, 900), 'damaged-file', 'cut short'],
    ['one of a newer OSCAR', () => changed({ version: 2 }), 'newer-format', 'format 2'],
    ['one without windows', () => changed({ windows: 3 }), 'damaged-file', '"windows"'],
    ['one with other trees', () => changed({ trees: { source: 'ax', answers: { a: 1 } } }), 'damaged-file', '"a"'],
    ['one without a picture', () => changed({ picture: 'AAAA' }), 'damaged-file', 'image format'],
  ])('%s', async (_what, text, code, words) => {
    await expect(load(await written(text()))).rejects.toMatchObject(failure(code, words));
  });

  test('a missing one', async () => {
    await expect(load(path.join(FOLDER, 'none.json'))).rejects.toMatchObject(
      failure('not-a-raw-file', 'does not exist'),
    );
  });
});

test('a file that an editor of Windows has saved again is the same', async () => {
  const file = path.join(FOLDER, 'stand-in-excel.json');
  const text = `\ufeff${JSON.stringify(JSON.parse(readFileSync(file, 'utf8')), null, 2).replaceAll('\n', '\r\n')}`;
  const listing = await listingIn(sightOn(await load(file)));
  for (const bytes of [text, Buffer.from(text, 'utf16le')])
    expect(await listingIn(sightOn(await load(await written(bytes))))).toBe(listing);
});
