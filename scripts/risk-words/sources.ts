import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';

export const LANGUAGES =
  'de fr es pt it nl pl ru uk cs sv da nb fi tr el hu ro id vi th hi ar he ja ko zh-CN zh-TW'.split(' ');

export interface Source {
  name: string;
  licence: string;
  format: 'mo' | 'pak' | 'adyen' | 'paypal' | 'yaml' | 'dictionary';
  debian?: string[];
  npm?: string;
  git?: string;
}

const gettext = (name: string, licence: string, ...debian: string[]): Source => ({
  name,
  licence,
  format: 'mo',
  debian,
});
const office = LANGUAGES.map((one) => `libreoffice-l10n-${one === 'pt' ? 'pt-br' : one.toLowerCase()}`);

export const SOURCES: Source[] = [
  { name: 'Chromium', licence: 'BSD-3-Clause', format: 'pak', debian: ['chromium-l10n', 'chromium-common'] },
  gettext('LibreOffice', 'MPL-2.0', ...office),
  gettext('GTK', 'LGPL-2.0-or-later', 'libgtk-3-common'),
  gettext('Thunar', 'GPL-2.0-or-later', 'thunar-data'),
  gettext('Mousepad', 'GPL-2.0-or-later', 'mousepad'),
  gettext('GNOME Files', 'GPL-3.0-or-later', 'nautilus-data'),
  gettext('GNOME Software', 'GPL-2.0-or-later', 'gnome-software-common'),
  gettext('Evolution', 'LGPL-2.0-or-later', 'evolution-common'),
  gettext('Geary', 'LGPL-2.1-or-later', 'geary'),
  gettext('WordPress', 'GPL-2.0-or-later', 'wordpress-l10n'),
  gettext('Freeciv', 'GPL-2.0-or-later', 'freeciv-data'),
  gettext('GnuCash', 'GPL-2.0-or-later', 'gnucash-common'),
  { name: 'Adyen Web', licence: 'MIT', format: 'adyen', npm: '@adyen/adyen-web@5.72.0' },
  { name: 'PayPal Checkout', licence: 'Apache-2.0', format: 'paypal', npm: '@paypal/checkout-components@5.0.347' },
  { name: 'Spree', licence: 'BSD-3-Clause', format: 'yaml', git: 'https://github.com/spree-contrib/spree_i18n' },
  { name: 'SCOWL', licence: 'SCOWL (permissive)', format: 'dictionary', debian: ['wamerican'] },
];

/** Only for measuring. The generator never reads them. */
export const HELD_OUT: Source[] = [
  gettext('Dolphin', 'GPL-2.0-or-later', 'dolphin'),
  gettext('KMail', 'GPL-2.0-or-later', 'kmail'),
  gettext('Pidgin', 'GPL-2.0-or-later', 'pidgin-data'),
];

function output(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd, encoding: 'utf8' }).trim();
}

/** Downloads and unpacks the source, unless it is there already. Nothing is installed. */
export function unpacked({ name, debian, npm, git }: Source, folder: string): string {
  const root = path.join(folder, name.replaceAll(' ', '-'));
  if (existsSync(root)) return root;
  const draft = `${root}.part`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  if (git) output(draft, 'git', 'clone', '--depth=1', git, '.');
  if (npm) output(draft, 'tar', 'xzf', output(draft, 'npm', 'pack', '--silent', npm));
  if (debian) {
    output(draft, 'apt-get', 'download', '-qq', ...debian);
    for (const file of readdirSync(draft)) output(draft, 'dpkg', '-x', file, '.');
  }
  renameSync(draft, root);
  return root;
}

export function creditOf(source: Source, folder: string): string {
  const root = unpacked(source, folder);
  const [file = ''] = readdirSync(root).filter((one) => one.endsWith('.deb'));
  const from = source.debian
    ? `Debian ${source.debian[0]?.replace(/-de$/, '-*')} ${output(root, 'dpkg-deb', '-f', file, 'Version')}`
    : source.git
      ? `${source.git} at ${output(root, 'git', 'rev-parse', '--short=12', 'HEAD')}`
      : `npm ${source.npm}`;
  return `${source.name}, ${from}, ${source.licence}`;
}
