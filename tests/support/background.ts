import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { OFFLINE_CHROMIUM } from './desktop';
import { processesWith } from './processes';

/** Everything that runs on the background desktop of that `OSCAR_HOME`, and its keeper. */
export const backgroundProcesses = (oscarHome: string) =>
  processesWith(`XDG_CONFIG_HOME=${path.join(oscarHome, 'background-desktop/config')}`);

/** The environment of the open background desktop, as its window manager got it. */
export async function backgroundEnv(oscarHome: string): Promise<Record<string, string>> {
  for (const pid of await backgroundProcesses(oscarHome)) {
    if (readFileSync(`/proc/${pid}/comm`, 'utf8') !== 'openbox\n') continue;
    const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').filter(Boolean);
    const { DESKTOP_SERVICE: _, ...env } = Object.fromEntries(variables.map((line) => line.split(/=(.*)/s, 2)));
    return env;
  }
  throw new Error('No background desktop is open.');
}

/** The user's own menu entry for a Chromium that makes no connections of its own. It names no profile. */
export function installOfflineChromium(home: string) {
  const folder = path.join(home, '.local/share/applications');
  mkdirSync(folder, { recursive: true });
  const flags = OFFLINE_CHROMIUM.map((flag) => `"${flag}"`).join(' ');
  const entry = readFileSync('/usr/share/applications/chromium.desktop', 'utf8');
  writeFileSync(path.join(folder, 'chromium.desktop'), entry.replace(/^Exec=\S+/m, `$& ${flags}`));
  writeFileSync(path.join(folder, 'mimeapps.list'), '[Default Applications]\nx-scheme-handler/http=chromium.desktop\n');
}
