import { expect, test } from 'vitest';
import { readSession } from '../../src-main/devices/freedesktop/session';
import { quirksBy } from '../../src-main/devices/quirks/linux';

test('what a session leaves unsaid follows from its home and runtime folders', () => {
  expect(readSession({ HOME: '/home/ann', XDG_RUNTIME_DIR: '/run/user/7', LANG: 'de_AT.UTF-8@euro' })).toMatchObject({
    display: { name: '', authority: '/home/ann/.Xauthority' },
    bus: 'unix:path=/run/user/7/bus',
    ibus: { folder: '/home/ann/.config/ibus/bus' },
    trees: 'unsaid',
    locales: ['de_AT@euro', 'de_AT', 'de@euro', 'de'],
    dataFolders: ['/home/ann/.local/share', '/usr/local/share', '/usr/share'],
    configFolders: ['/home/ann/.config', '/etc/xdg'],
  });
});

test('what a session says wins, unless it is a relative folder', () => {
  const said = { XAUTHORITY: '/cookie', DBUS_SESSION_BUS_ADDRESS: 'unix:path=/bus', XDG_DATA_DIRS: 'here:/there' };
  expect(readSession({ HOME: '/h', XDG_RUNTIME_DIR: '/run', XDG_DATA_HOME: '/data', ...said })).toMatchObject({
    display: { authority: '/cookie' },
    bus: 'unix:path=/bus',
    dataFolders: ['/data', '/there'],
  });
});

test('an application has quirks only by a sign of its own', () => {
  expect(quirksBy('siblingName', 'Code', 'Chromium clipboard')).toMatchObject({ keepsKeys: true });
  expect(quirksBy('wmClass', '', 'libreoffice\0libreoffice-calc')).toMatchObject({ rewritesTyping: true });
  expect(quirksBy('wmClass', 'Chromium clipboard')).toEqual({});
  expect(quirksBy('program', 'operator')).toEqual({});
});
