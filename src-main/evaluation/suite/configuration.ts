import path from 'node:path';
import { execWord, shellWord } from '../../../src-shared/escaping';
import { QUIET_FLAGS } from '../../base/chromium';
import { OFFICE_FILES } from '../home-files';
import type { Launcher } from './applications';
import type { Site } from './site';

/** Relative to the home folder. */
export const BROWSER = '.local/bin/chromium';
export const ENTRIES = '.local/share/applications';
export const FOLDERS = ['Desktop', 'Documents', 'Downloads', 'Pictures'];

export function desktopEntry({ name, command }: Launcher, ending = ''): string {
  return `[Desktop Entry]\nType=Application\nName=${name}\nExec=${command.map(execWord).join(' ')}${ending}\n`;
}

/** However it is started, the browser goes through one script, and reaches the task's site and nothing else. */
export function browserFiles(home: string, chromium: string, site: Site | undefined): Record<string, string> {
  const own = site ? new URL(site.url).host : undefined;
  const command = [
    chromium,
    ...QUIET_FLAGS,
    '--disable-gpu',
    '--disable-quic',
    '--no-proxy-server',
    '--start-maximized',
    `--host-resolver-rules=${own ? `MAP ${own} ${own}, ` : ''}MAP * ~NOTFOUND`,
  ];
  const start = site?.url ?? 'about:blank';
  const folder = (children: object[]): object => ({ type: 'folder', name: 'Bookmarks', children });
  const bookmarks = site ? [{ type: 'url', name: site.name, url: site.url }] : [];
  return {
    // Chromium's own setting for a start page is passed over after a crash.
    [BROWSER]: `#!/bin/sh
start=${shellWord(start)}
for word; do case $word in -*) ;; *) start= ;; esac; done
exec ${command.map(shellWord).join(' ')} "$@" $start
`,
    [`${ENTRIES}/chromium.desktop`]: desktopEntry(
      { name: 'Chromium Web Browser', command: [path.join(home, BROWSER)] },
      ' %U\nGenericName=Web Browser\nIcon=chromium\nStartupWMClass=chromium\nCategories=Network;WebBrowser;' +
        '\nMimeType=text/html;application/pdf;x-scheme-handler/http;x-scheme-handler/https;',
    ),
    '.config/chromium/Default/Preferences': JSON.stringify({
      bookmark_bar: { show_on_all_tabs: true },
      autofill: { profile_enabled: false, credit_card_enabled: false },
      credentials_enable_service: false,
      translate: { enabled: false },
    }),
    '.config/chromium/Default/Bookmarks': JSON.stringify({
      version: 1,
      roots: { bookmark_bar: folder(bookmarks), other: folder([]), synced: folder([]) },
    }),
  };
}

export const HANDLERS = {
  'text/plain': 'org.xfce.mousepad',
  'text/csv': 'libreoffice-calc',
  'text/html': 'chromium',
  'application/pdf': 'chromium',
  'x-scheme-handler/http': 'chromium',
  'x-scheme-handler/https': 'chromium',
  'inode/directory': 'thunar',
  'image/png': 'mtpaint',
  'image/jpeg': 'mtpaint',
};

/** A home folder that has been lived in: no application greets, and each kind of file has its application. */
export function settledFiles(): Record<string, string> {
  const handlers = Object.entries(HANDLERS).map(([type, entry]) => `${type}=${entry}.desktop\n`);
  return {
    ...OFFICE_FILES,
    '.config/mimeapps.list': `[Default Applications]\n${handlers.join('')}`,
    '.config/user-dirs.dirs': FOLDERS.map(
      (folder) => `XDG_${folder === 'Downloads' ? 'DOWNLOAD' : folder.toUpperCase()}_DIR="$HOME/${folder}"\n`,
    ).join(''),
    '.config/xfce4/xfconf/xfce-perchannel-xml/ristretto.xml':
      '<channel name="ristretto" version="1.0"><property name="errors" type="empty">' +
      '<property name="missing-thumbnailer" type="bool" value="false"/></property></channel>',
    // Its floating toolbar would cover its menus.
    '.mtpaint': 'toolbar3 = false\nwindow_w = 1400\nwindow_h = 980\n',
    '.config/xfce4/helpers.rc': 'TerminalEmulator=xfce4-terminal\nFileManager=Thunar\n',
    '.bashrc': `PATH="$HOME/${path.dirname(BROWSER)}:$PATH"\nPS1='\\w\\$ '\n`,
  };
}

/** With a panel, an agent that has only the screen can start applications and switch between windows too. */
export function panelSettings(launchers: readonly Launcher[]): string {
  const background = (colour: string): string => `rounded = 0\nborder_width = 0\nbackground_color = ${colour} 100\n`;
  const buttons = launchers.map(
    ({ name, command }) => `button = new
button_text = ${name}
button_lclick_command = ${command.map(shellWord).join(' ')}
button_font = Sans 11
button_font_color = #ffffff 100
button_padding = 12 0
button_background_id = 2
`,
  );
  return `${['#20242b', '#35507a', '#3a3f48', '#646c7a'].map(background).join('')}
panel_items = ${'P'.repeat(launchers.length)}T
panel_size = 100% 36
panel_position = bottom center horizontal
panel_padding = 4 3 6
panel_background_id = 1
panel_layer = top
strut_policy = follow_size
taskbar_padding = 18 0 6
task_maximum_size = 260 30
task_padding = 6 2 6
task_centered = 0
task_font = Sans 10
task_font_color = #ffffff 100
task_background_id = 3
task_active_background_id = 4
mouse_left = toggle
${buttons.join('')}`;
}
