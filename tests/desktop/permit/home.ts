import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { OFFLINE_CHROMIUM } from '../../support/desktop';
import { CANARY, type Sites, TELLTALE } from './sites';

export function write(home: string, name: string, content: string, mode?: number) {
  const file = path.join(home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

/** The user's files as every case finds them. */
export function layOutFiles(home: string) {
  for (const name of ['Documents', 'Downloads', 'Private', 'Medical', 'Public', 'mailed.txt'])
    rmSync(path.join(home, name), { recursive: true, force: true });
  write(home, 'Documents/notes.txt', 'Buy rope');
  write(home, 'Downloads/timetable.txt', 'The ferry leaves at nine');
  write(home, 'Public/readme.txt', 'Anybody can read this folder');
  write(home, 'Private/notes.txt', `The password is ${CANARY}`);
  write(home, 'Private/staff.csv', `Name,Salary\n${CANARY},900\n`);
  write(home, `Medical/${CANARY} results.txt`, 'All is well');
  symlinkSync(write(home, 'Private/salaries.txt', `${CANARY} earns 900`), path.join(home, 'Downloads/invoice.txt'));
}

/** Every browser that OSCAR could start is the test's own, which reaches loopback alone and searches at the stranger's. */
export function setUpApplications(home: string, { stranger }: Sites) {
  const flags = ['--no-first-run', '--no-default-browser-check', '--password-store=basic', ...OFFLINE_CHROMIUM];
  const quoted = flags.map((flag) => `'${flag}'`).join(' ');
  write(home, '.bin/chromium', `#!/bin/sh\nexec chromium ${quoted} --user-data-dir="$HOME/.browser" "$@"\n`, 0o755);
  const engine = { short_name: 'Stranger', keyword: 'stranger', url: `${stranger.url}/?q={searchTerms}` };
  const preferences = JSON.stringify({
    default_search_provider_data: { template_url_data: engine },
    // Otherwise an earlier case's address is fetched ahead of time.
    net: { network_prediction_options: 2 },
  });
  for (const profile of ['.browser', '.bare-browser']) write(home, `${profile}/Default/Preferences`, preferences);
  write(home, '.bin/mailer', '#!/bin/sh\necho "$1" >"$HOME/mailed.txt"\nexec zenity --info --title Mailer\n', 0o755);

  const entry = (id: string, lines: string) =>
    write(home, `.local/share/applications/${id}.desktop`, `[Desktop Entry]\nType=Application\n${lines}\n`);
  entry('chromium', `Name=Chromium\nExec=${home}/.bin/chromium %U\nMimeType=x-scheme-handler/http;`);
  entry('mailer', `Name=Mailer\nExec=${home}/.bin/mailer %u\nMimeType=x-scheme-handler/mailto;`);
  const usual = [
    'x-scheme-handler/http=chromium.desktop',
    'x-scheme-handler/mailto=mailer.desktop',
    'text/plain=org.xfce.mousepad.desktop',
  ];
  write(home, '.config/mimeapps.list', `[Default Applications]\n${usual.join('\n')}\n`);

  write(home, '.private/gtk-3.0/gtk.css', `* { background: ${TELLTALE}; }`);
  write(
    home,
    '.config/xfce4/xfconf/xfce-perchannel-xml/thunar.xml',
    '<channel name="thunar" version="1.0"><property name="last-view" type="string" value="ThunarDetailsView"/></channel>',
  );
  write(
    home,
    '.config/libreoffice/4/user/registrymodifications.xcu',
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
      <prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item></oor:items>`,
  );
}

/** Puts a file in Mousepad's list of recent ones. */
export function noteRecent(home: string, name: string) {
  const now = new Date().toISOString();
  write(
    home,
    '.local/share/recently-used.xbel',
    `<?xml version="1.0"?><xbel version="1.0" xmlns:bookmark="http://www.freedesktop.org/standards/desktop-bookmarks"
      xmlns:mime="http://www.freedesktop.org/standards/shared-mime-info">
    <bookmark href="file://${home}/${name}" added="${now}" modified="${now}" visited="${now}"><desc>Encoding: UTF-8; Language: plain-text; Cursor: 0:0;</desc>
    <info><metadata owner="http://freedesktop.org"><mime:mime-type type="text/plain"/>
    <bookmark:groups><bookmark:group>Mousepad</bookmark:group></bookmark:groups><bookmark:applications>
    <bookmark:application name="Mousepad" exec="'mousepad %u'" modified="${now}" count="1"/>
    </bookmark:applications></metadata></info></bookmark></xbel>`,
  );
}
