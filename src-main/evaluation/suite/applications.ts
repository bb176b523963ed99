import { access, constants } from 'node:fs/promises';
import path from 'node:path';
import { setupFailure } from '../../../src-shared/failure';

/** Every task has the same desktop, so all of these are needed for any. By program, its Debian package. */
const PACKAGES = {
  chromium: 'chromium',
  localc: 'libreoffice-calc libreoffice-gtk3',
  lowriter: 'libreoffice-writer',
  mousepad: 'mousepad',
  thunar: 'thunar',
  'xfce4-terminal': 'xfce4-terminal',
  xterm: 'xterm',
  ristretto: 'ristretto',
  mtpaint: 'mtpaint libgail-common libatk-adaptor',
  wish: 'tk',
  zenity: 'zenity',
  tint2: 'tint2',
  xdotool: 'xdotool',
  gio: 'libglib2.0-bin',
  gsettings: 'dconf-gsettings-backend libglib2.0-bin',
};
export type Program = keyof typeof PACKAGES;

/** A button of the panel. */
export interface Launcher {
  name: string;
  command: string[];
}

export const LAUNCHERS: readonly Launcher[] = [
  { name: 'Files', command: ['thunar'] },
  { name: 'Calc', command: ['localc'] },
  { name: 'Writer', command: ['lowriter'] },
  { name: 'Mousepad', command: ['mousepad'] },
  { name: 'Terminal', command: ['xfce4-terminal'] },
];

/** The system's menu entries that stay. The others are hidden, so that the desktop is the same on every machine. */
export const KEPT_ENTRY = /^(libreoffice-|thunar|org\.xfce\.(mousepad|ristretto)|xfce4-terminal|mtpaint)/;

/** Gives each program's path. */
export async function findPrograms(searchPath: string): Promise<Record<Program, string>> {
  const found: Record<string, string> = {};
  for (const program of Object.keys(PACKAGES)) {
    for (const file of searchPath.split(path.delimiter).map((folder) => path.join(folder, program))) {
      await access(file, constants.X_OK).then(
        () => (found[program] ??= file),
        () => undefined,
      );
    }
  }
  const missing = Object.entries(PACKAGES).filter(([program]) => !found[program]);
  if (missing.length === 0) return found as Record<Program, string>;
  throw setupFailure(
    'missing-application',
    `The suite needs programs that are not installed: ${missing.map(([program]) => program).join(', ')}.`,
    `Install them: sudo apt install ${missing.map(([, packages]) => packages).join(' ')}`,
  );
}
