import { copyFile, mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execWord } from '../../../src-shared/escaping';
import type { Variables } from '../../base/environment';
import { type Entry, readEntries } from '../freedesktop/entries';
import { readIfThere } from '../freedesktop/files';
import type { Session } from '../freedesktop/session';
import { MOZILLA_KIN } from '../quirks/firefox';
import { ALL_QUIRKS } from '../quirks/linux';

/** Too many variables lead to a running instance (of a terminal, an editor, a compositor) to list those instead. */
const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|\w+_proxy|SSL_CERT_\w+|SSH_AUTH_SOCK|LD_LIBRARY_PATH|XDG_(RUNTIME_DIR|CONFIG_DIRS|CURRENT_DESKTOP))$/i;
/** Left to itself, a toolkit may look for a Wayland socket by its usual name. */
const ON_X11 = { GDK_BACKEND: 'x11', QT_QPA_PLATFORM: 'xcb', MOZ_ENABLE_WAYLAND: '0' };
/** A keyring would wait for a password where nobody looks, and a portal for a desktop shell that is not there. */
const UNWANTED_SERVICES = [
  'org.freedesktop.secrets',
  'org.kde.kwalletd5',
  'org.kde.kwalletd6',
  'org.freedesktop.portal.Desktop',
];

/** A Flatpak or a snap has one profile for each user, so a second instance would hand over to the first or harm it. */
export const isConfined = ({ command }: Entry): boolean =>
  command.some((word) => /(^|\/)(flatpak|snap)$|\/snap\/bin\//.test(word));

/**
 * Gives applications settings and logins of their own, in `folder`, while the home folder stays the user's. An
 * application finds its running instance through its profile, so this also keeps it away from the user's.
 */
export async function prepareProfile(user: Session, folder: string): Promise<Variables> {
  const within = (...names: string[]): string => path.join(folder, ...names);
  for (const name of ['config/gtk-3.0', 'data', 'state', 'cache']) await mkdir(within(name), { recursive: true });
  // They keep an application from greeting the agent with a tour, or from taking over as the default browser.
  const firstFiles = ALL_QUIRKS.flatMap((quirks) => Object.entries(quirks.firstFiles ?? {}));
  for (const [name, text] of firstFiles) await create(within(name), text);
  await borrow(user, folder);
  await override(user, folder);
  return {
    ...Object.fromEntries(Object.entries(user.variables).filter(([name]) => INHERITED.test(name))),
    ...ON_X11,
    XDG_CONFIG_HOME: within('config'),
    XDG_DATA_HOME: within('data'),
    XDG_STATE_HOME: within('state'),
    XDG_CACHE_HOME: within('cache'),
    XDG_DATA_DIRS: [within('overrides'), ...user.dataFolders].join(':'),
    XRE_PROFILE_PATH: within('firefox'),
  };
}

/** What makes the user's files look and open as they do on their own desktop. Any of it may be missing. */
async function borrow(user: Session, folder: string): Promise<void> {
  const [[config = ''], [data = '']] = [user.configFolders, user.dataFolders];
  const lists = user.desktops.map((desktop) => `${desktop.toLowerCase()}-mimeapps.list`);
  await mkdir(path.join(data, 'Trash'), { recursive: true, mode: 0o700 }).catch(() => {});
  await Promise.allSettled([
    ...['user-dirs.dirs', 'gtk-3.0/bookmarks', 'mimeapps.list', ...lists].map((name) =>
      copyFile(path.join(config, name), path.join(folder, 'config', name)),
    ),
    ...['fonts', 'Trash'].map((name) => symlink(path.join(data, name), path.join(folder, 'data', name))),
  ]);
}

/** Entries and services that take the place of installed ones, also when one application starts another. */
async function override(user: Session, folder: string): Promise<void> {
  const overrides = path.join(folder, 'overrides');
  await rm(overrides, { recursive: true, force: true });
  for (const name of UNWANTED_SERVICES) {
    const service = `[D-BUS Service]\nName=${name}\nExec=/bin/false\n`;
    await create(path.join(overrides, 'dbus-1/services', `${name}.service`), service);
  }
  for (const entry of await readEntries(user)) {
    const file = path.join(overrides, 'applications', `${entry.id}.desktop`);
    if (isConfined(entry)) await create(file, '[Desktop Entry]\nHidden=true\n');
    else if (MOZILLA_KIN.test(entry.program)) {
      const profile = path.join(folder, entry.program);
      await mkdir(profile, { recursive: true });
      const prefix = `Exec=env ${execWord(`XRE_PROFILE_PATH=${profile}`)} `;
      const text = (await readIfThere(entry.file)).replaceAll(/^Exec\s*=\s*/gm, () => prefix);
      await create(file, text);
    }
  }
}

/** Leaves a file that is there as it is. */
async function create(file: string, text: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, text, { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
}
