import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import pyautogui from '../../../resources/osworld/local/pyautogui.py?raw';
import { QUIET_FLAGS } from '../../base/chromium';

/** Inside the home folder. It holds the programs that stand in for those of OSWorld's machine. */
export const KIT = '.osworld';

const BROWSER_FLAGS = [
  ...QUIET_FLAGS,
  '--disable-gpu',
  '--start-maximized',
  // Otherwise a bar warns of the next flag.
  '--test-type',
  "'--host-resolver-rules=MAP * ~NOTFOUND'",
];
/** The system's, since a version manager's lacks the accessibility bindings. */
const PYTHON = `#!/bin/sh\nPYTHONPATH="$HOME/${KIT}/python" exec /usr/bin/python3 "$@"\n`;

function officeSetting(group: string, name: string, value: string): string {
  return `<item oor:path="/org.openoffice.${group}"><prop oor:name="${name}"><value>${value}</value></prop></item>`;
}

/** Gives an empty home folder what OSWorld's has: the usual folders, and applications that were started once before. */
export async function furnish(home: string): Promise<void> {
  const browser = path.join(home, KIT, 'bin/google-chrome');
  const files = {
    // The shell stays, as the parent by which the browser is known to be this desktop's.
    [`${KIT}/bin/google-chrome`]: `#!/bin/sh\nchromium ${BROWSER_FLAGS.join(' ')} "$@"\nexit\n`,
    [`${KIT}/bin/python`]: PYTHON,
    [`${KIT}/bin/python3`]: PYTHON,
    [`${KIT}/python/pyautogui.py`]: pyautogui,
    '.local/share/applications/chromium.desktop': [
      '[Desktop Entry]',
      'Type=Application',
      'Name=Chromium',
      'GenericName=Web Browser',
      'Keywords=Chrome;Google Chrome;',
      'TryExec=chromium',
      `Exec="${browser}" %U`,
      'StartupWMClass=chromium',
      'Categories=Network;WebBrowser;',
      'MimeType=text/html;x-scheme-handler/http;x-scheme-handler/https;\n',
    ].join('\n'),
    '.config/vlc/vlcrc': '[qt]\nqt-privacy-ask=0\n[core]\nmetadata-network-access=0\n',
    '.config/libreoffice/4/user/registrymodifications.xcu': [
      '<oor:items xmlns:oor="http://openoffice.org/2001/registry">',
      officeSetting('Office.Common/Misc', 'ShowTipOfTheDay', 'false'),
      officeSetting('Office.Common/Misc', 'FirstRun', 'false'),
      officeSetting('Setup/Product', 'ooSetupLastVersion', '99.9'),
      '</oor:items>\n',
    ].join('\n'),
  };
  for (const name of ['Desktop', 'Documents', 'Downloads', 'Music', 'Pictures', 'Videos'])
    await mkdir(path.join(home, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(home, name)), { recursive: true });
    await writeFile(path.join(home, name), text, { mode: text.startsWith('#!') ? 0o700 : 0o600 });
  }
}
