import path from 'node:path';
import pyautogui from '../../../resources/osworld/local/pyautogui.py?raw';
import { QUIET_FLAGS } from '../../base/chromium';
import { OFFICE_FILES, writeFiles } from '../home-files';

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
    ...OFFICE_FILES,
    ...Object.fromEntries(
      ['Desktop/', 'Documents/', 'Downloads/', 'Music/', 'Pictures/', 'Videos/'].map((name) => [name, '']),
    ),
  };
  await writeFiles(home, files, (file) => file.startsWith(`${KIT}/bin/`));
}
