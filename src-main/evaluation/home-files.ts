import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** By path from the home folder. A path that ends in "/" is an empty folder. */
export type Files = Record<string, string | Uint8Array>;

const OFFICE_SETTINGS = [
  ['Office.Common/Misc', 'ShowTipOfTheDay', 'false'],
  ['Office.Common/Misc', 'FirstRun', 'false'],
  // From any later version than its own, LibreOffice has no news to announce.
  ['Setup/Product', 'ooSetupLastVersion', '99.9'],
].map(
  ([group, name, value]) =>
    `<item oor:path="/org.openoffice.${group}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`,
);

/** With these LibreOffice does not greet. */
export const OFFICE_FILES = {
  '.config/libreoffice/4/user/registrymodifications.xcu': `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${OFFICE_SETTINGS.join('')}</oor:items>`,
};

export async function writeFiles(home: string, files: Files, isProgram: (file: string) => boolean): Promise<void> {
  for (const [file, content] of Object.entries(files)) {
    const isFolder = file.endsWith('/');
    await mkdir(path.join(home, isFolder ? file : path.dirname(file)), { recursive: true });
    if (!isFolder) await writeFile(path.join(home, file), content, { mode: isProgram(file) ? 0o700 : 0o600 });
  }
}
