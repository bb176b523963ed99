import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { API_KEY } from '../../src-main/ports/storage';
import { readEnvironment } from '../../src-main/base/environment';
import { openStorage } from '../../src-main/storage';
import { type Desktop, startDesktop } from '../support/desktop';
import { failure } from '../unit/storage/scratch';

const PASSWORD = 'madeup';
const SECRET = 'sk-made-up-é密';

let desktop: Desktop;
beforeEach(async () => {
  desktop = await startDesktop({ screen: '1024x768' });
});
afterEach(() => desktop.stop());

const vaultOf = (name = 'a') =>
  openStorage(readEnvironment({ ...desktop.env, OSCAR_HOME: path.join(desktop.home, name) })).vault;
const send = (...args: string[]) => desktop.run('dbus-send', '--session', '--print-reply', ...args);
const askKeyring = (method: string, argument: string) =>
  send(
    '--dest=org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    `org.freedesktop.Secret.Service.${method}`,
    argument,
  );
const isAwake = async () =>
  (await send('--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames')).includes(
    'org.freedesktop.secrets',
  );
const lock = () => askKeyring('Lock', 'array:objpath:/org/freedesktop/secrets/aliases/default');
const stored = async () =>
  (await askKeyring('SearchItems', 'dict:string:string:application,oscar')).split('object path').length - 1;

/** As at login. */
async function startKeyring() {
  execFileSync('gnome-keyring-daemon', ['--unlock', '--components=secrets'], {
    env: desktop.env,
    input: PASSWORD,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await expect.poll(isAwake).toBe(true);
}

async function answerPrompt(...keys: string[]) {
  const focusedProgram = async () =>
    readFile(`/proc/${(await desktop.run('xdotool', 'getactivewindow', 'getwindowpid')).trim()}/comm`, 'utf8');
  await expect.poll(focusedProgram).toContain('gcr-prompter');
  await desktop.run('xdotool', 'key', ...keys);
}

test('a secret goes into the keyring, for one home only, and out of it again', async () => {
  await startKeyring();
  expect(await vaultOf().hasSystemStore()).toBe(true);
  await vaultOf().set(API_KEY, 'on disk', 'file');
  await vaultOf().set(API_KEY, 'first', 'system');
  await vaultOf().set(API_KEY, SECRET, 'system');
  await vaultOf('b').set(API_KEY, 'other', 'system');
  expect([await vaultOf().get(API_KEY), await vaultOf('b').get(API_KEY), await stored()]).toEqual([SECRET, 'other', 2]);
  expect(await readFile(path.join(desktop.home, 'a/secrets.json'), 'utf8')).not.toMatch(/made-up|on disk/);

  await vaultOf().delete(API_KEY);
  await vaultOf('b').set(API_KEY, 'moved', 'memory');
  expect(await stored()).toBe(0);
});

test('a locked keyring asks for its password, and a dismissed prompt is a clear failure', async () => {
  await startKeyring();
  await vaultOf().set('pin', SECRET, 'system');
  await lock();
  expect(await vaultOf().list()).toEqual([{ name: 'pin', place: 'system' }]);

  const [value] = await Promise.all([vaultOf().get('pin'), answerPrompt(...PASSWORD.split(''), 'Return')]);
  expect(value).toBe(SECRET);

  await lock();
  await Promise.all([
    expect(vaultOf().get('pin')).rejects.toMatchObject(failure('keyring-locked')),
    answerPrompt('Escape'),
  ]);
});

test('the keyring is not woken until it is needed, and is then created if there is none', async () => {
  await vaultOf().set('kept', 'x', 'file');
  await Promise.all([vaultOf().list(), vaultOf().get(API_KEY), vaultOf().get('kept'), vaultOf().delete('never')]);
  expect(await isAwake()).toBe(false);

  await Promise.all([
    vaultOf().set(API_KEY, SECRET, 'system'),
    answerPrompt(...PASSWORD.split(''), 'Tab', ...PASSWORD.split(''), 'Return'),
  ]);
  expect(await vaultOf().get(API_KEY)).toBe(SECRET);
});

test('a bus without a secret service has no system store', async () => {
  // This desktop's accessibility bus is a real one that can start no keyring.
  const reply = await send('--dest=org.a11y.Bus', '/org/a11y/bus', 'org.a11y.Bus.GetAddress');
  const { vault } = openStorage(
    readEnvironment({ HOME: desktop.home, DBUS_SESSION_BUS_ADDRESS: /"(.*)"/.exec(reply)![1] }),
  );
  expect(await vault.hasSystemStore()).toBe(false);
  await expect(vault.set('a', 'b', 'system')).rejects.toMatchObject(
    failure('no-secret-store', 'org.freedesktop.secrets'),
  );
  expect(await vault.list()).toEqual([]);
});
