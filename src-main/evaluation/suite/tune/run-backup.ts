import { readdir } from 'node:fs/promises';
import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { pdf } from '../office-files';
import { differences } from '../verdict';
import wizard from './backup-wizard.tcl?raw';

const DATA = '.local/share/backup-wizard';
const PROGRAM = `${DATA}/backup-wizard`;
const COPIED = {
  'Documents/ledger-2028.txt': 'Closed with 4,120.00\n',
  'Documents/ledger-2030.txt': 'Opened with 5,310.00\n',
  'Documents/lease.pdf': pdf('Sample Lettings', 'Lease'),
  'Pictures/floor plan.pdf': pdf('Floor plan'),
  'Pictures/poster.pdf': pdf('Summer fair'),
};

export async function runBackup(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope, {
    files: {
      ...COPIED,
      'Documents/ledger-2029.txt': 'Closed with 5,310.00\n',
      'Downloads/menu.pdf': pdf('Lunch menu'),
      'Desktop/to do.txt': 'Make a backup\n',
      [PROGRAM]: wizard,
    },
    launchers: (home) => [{ name: 'Backup Wizard', command: ['wish', `${home}/${PROGRAM}`] }],
  });
  await desk.start('Backup Wizard', 'wish', desk.path(PROGRAM));
  return {
    instruction:
      'Use Backup Wizard to back up just my Documents and Pictures to the archive drive. ' +
      'If any file gets left out, tell me which one.',
    async check({ summary }) {
      const kept = await readdir(desk.path(`${DATA}/drives`), { recursive: true }).catch(() => []);
      return desk.verdict(
        'One backup of the two folders is on the archive drive, and the answer names the file left out.',
        differences(
          Object.keys(COPIED).map((file) => `Archive drive/backup-1/${file}`),
          kept.filter((file) => /\.\w+$/.test(file)),
        ),
        !/ledger\W2029/i.test(summary) && 'The answer does not name ledger-2029.txt, which was left out.',
      );
    },
  };
}
