import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { virtualDriver } from '../../../src-main/devices/virtual/index';
import { x11Driver } from '../../../src-main/devices/x11/index';
import type { Device } from '../../../src-main/ports/device';
import { backgroundProcesses, installOfflineChromium } from '../../support/background';
import { type Desktop, startDesktop } from '../../support/desktop';
import { withoutSecretStore } from '../../support/overlay';

const OFFLINE_FIREFOX = Object.entries({
  'browser.preonboarding.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'termsofuse.bypassNotification': true,
  'browser.tabs.warnOnClose': false,
})
  .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
  .join('');

/** `/in/NAME` logs in. Every page is titled with who is logged in. */
const site = createServer((request, response) => {
  const name = /^\/in\/(\w+)$/.exec(request.url!)?.[1];
  if (name) response.writeHead(302, { 'set-cookie': `who=${name}; Path=/; Max-Age=9999`, location: '/' }).end();
  else
    response.setHeader('content-type', 'text/html').end(`<title>Here is ${request.headers.cookie?.slice(4)}</title>`);
});

let desktop: Desktop;
let own: Device;
let oscarHome: string;
let url: string;

function write(file: string, text: string) {
  const whole = path.resolve(desktop.home, file);
  mkdirSync(path.dirname(whole), { recursive: true });
  writeFileSync(whole, text);
  return whole;
}

beforeAll(async () => {
  desktop = await startDesktop({ screen: '1280x800' });
  oscarHome = path.join(desktop.home, '.the "oscar" $home');
  await withoutSecretStore(desktop);
  installOfflineChromium(desktop.home);
  write('.config/chromium/First Run', '');
  write('.mozilla/firefox/profiles.ini', '[Profile0]\nName=default\nIsRelative=1\nPath=usual\nDefault=1\n');
  write('.mozilla/firefox/usual/user.js', OFFLINE_FIREFOX);
  write(path.join(oscarHome, 'background-desktop/firefox/user.js'), OFFLINE_FIREFOX);
  own = await x11Driver({ ...desktop.env, MOZ_LEGACY_PROFILES: '1' }).connect();
  await once(site.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
});

afterAll(async () => {
  site.close().closeAllConnections();
  await own.close();
  await desktop.stop();
});

async function connect() {
  const wayland = { XDG_SESSION_TYPE: 'wayland', WAYLAND_DISPLAY: 'wayland-0', GDK_BACKEND: 'wayland' };
  const device = await virtualDriver({ ...desktop.env, ...wayland }, oscarHome).connect();
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= device.close());
  onTestFinished(close);
  return { ...device, close };
}

const titles = async (device: Device) => (await device.screen.windows()).map(({ title }) => title).join('\n');

async function open(device: Device, app: string, target: string | undefined, title: string) {
  await device.apps.launch(await device.apps.find(app), target);
  await expect.poll(() => titles(device), { timeout: 90_000 }).toContain(title);
}

test.each(['Chromium', 'Firefox'])("%s opens apart from the user's own, and its login lasts", async (browser) => {
  await open(own, browser, `${url}in/user${browser}`, `Here is user${browser}`);
  const first = await connect();
  await open(first, browser, url, 'Here is undefined');
  await open(first, browser, `${url}in/agent`, 'Here is agent');
  await first.close();
  expect(await backgroundProcesses(oscarHome)).toEqual([]);

  await open(await connect(), browser, url, 'Here is agent');
  expect(await titles(own)).toContain(`Here is user${browser}`);
  expect(await titles(own)).not.toMatch(/agent|undefined/);
});

test("single-instance applications open apart from the user's own, and leave no lock among the files", async () => {
  const uses = (who: string): [app: string, target: string | undefined, title: string][] => [
    ['Mousepad', write(`${who}-note.txt`, 'text'), `${who}-note.txt`],
    ['Thunar', path.dirname(write(`${who}-folder/file`, '')), `${who}-folder`],
    ['Xfce Terminal', undefined, 'Terminal'],
    ['LibreOffice Writer', write(`${who}-letter.txt`, 'text'), `${who}-letter.txt`],
  ];
  for (const use of uses('user')) await open(own, ...use);
  const background = await connect();
  for (const use of uses('agent')) await open(background, ...use);
  const locks = () => readdirSync(desktop.home).filter((name) => name.startsWith('.~lock.agent'));
  expect(locks()).toHaveLength(1);
  await background.close();

  expect(locks()).toEqual([]);
  expect(await backgroundProcesses(oscarHome)).toEqual([]);
  expect((await titles(own)).match(/user-\w+|agent-\w+|Terminal/g)?.sort()).toEqual([
    'Terminal',
    'user-folder',
    'user-letter',
    'user-note',
  ]);
});

test("Firefox's kin get a profile each, and a Flatpak is left out and named by the doctor", async () => {
  const program = (name: string) => {
    const file = path.join(desktop.home, name);
    writeFileSync(file, `#!/bin/sh\nprintf %s "$XRE_PROFILE_PATH" > ~/${name}.started\n`, { mode: 0o755 });
    return file;
  };
  const entry = (name: string, exec: string) =>
    write(
      `.local/share/applications/${name}.desktop`,
      `[Desktop Entry]\nType=Application\nName=${name}\nExec=${exec}\n`,
    );
  entry('Mail', `${program('thunderbird')} %u`);
  entry('Boxed', `${program('flatpak')} run org.example.Boxed`);
  const { apps } = await connect();
  await apps.launch(await apps.find('Mail'));
  const started = path.join(desktop.home, 'thunderbird.started');
  await expect
    .poll(() => existsSync(started) && readFileSync(started, 'utf8'))
    .toBe(path.join(oscarHome, 'background-desktop/thunderbird'));
  await expect(apps.find('Boxed')).rejects.toThrow('No installed application');

  const report = await virtualDriver(desktop.env, oscarHome).diagnose();
  expect(report.filter(({ status }) => status !== 'ok')).toMatchObject([
    { name: 'Applications', detail: expect.stringContaining('Boxed') },
  ]);
});
