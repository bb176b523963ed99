import { expect, test } from 'vitest';
import { Files } from '../../../src-main/script/files';
import type { Disk } from '../../../src-main/ports/device';

const WINDOWS = 'C:\\Users\\me';
const MAC = '/Users/me';

function filesAt(home: string) {
  const looked: string[] = [];
  const facts = { isFolder: false, size: 1, modified: 0 };
  const inspect = async (real: string) => (looked.push(real), { real, facts });
  return { files: new Files(home, [], { inspect } as unknown as Disk), looked };
}

test.each([
  [WINDOWS, '~/Documents/a.txt', 'C:\\Users\\me\\Documents\\a.txt'],
  [WINDOWS, 'D:/Windows stuff/a.txt', 'D:\\Windows stuff\\a.txt'],
  ['\\\\server\\homes\\me', 'a.txt', '\\\\server\\homes\\me\\a.txt'],
  [MAC, '~/Library/Mobile Documents/a.txt', '/Users/me/Library/Mobile Documents/a.txt'],
  ['/home/me', 'Library/a.txt', '/home/me/Library/a.txt'],
])('from %s, %s is in reach', async (home, written, path) => {
  expect(await filesAt(home).files.stat(written)).toMatchObject({ name: 'a.txt', path });
});

test.each([
  [WINDOWS, 'c:\\users\\ME\\appdata\\Local\\OSCAR\\settings.json'],
  [WINDOWS, '~\\.ssh\\id_rsa'],
  [WINDOWS, 'NTUSER.DAT'],
  [WINDOWS, 'a.txt:stream'],
  [WINDOWS, 'C:/Windows/System32/config/SAM'],
  [MAC, '~/library/Keychains/login.keychain-db'],
  [MAC, '/System/Volumes/Data/Users/me/Library/Cookies'],
])('from %s, %s is hidden', async (home, written) => {
  await expect(filesAt(home).files.stat(written)).rejects.toMatchObject({ problem: { code: 'hidden-file' } });
});

test.each(['\\\\host\\share\\a.txt', '//host/share', '\\\\.\\pipe\\x'])('%s is not even looked at', async (written) => {
  const { files, looked } = filesAt(WINDOWS);
  await expect(files.stat(written)).rejects.toMatchObject({ problem: { code: 'remote-file' } });
  expect(looked).toEqual([]);
});
