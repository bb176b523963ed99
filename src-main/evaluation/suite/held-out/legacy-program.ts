import { watch } from 'node:fs';
import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { Interruption } from '../interruption';
import { differences } from '../verdict';
import program from './room-book.sh?raw';

const DATA = '.local/share/room-book';
const NOTE = 'Documents/room requests.txt';
const XTERM = ['-T', 'Room Book', '-class', 'room-book', '-fa', 'Monospace', '-fs', '12', '-geometry', '58x44-10+60'];
const EARLIER = ['Oak Mon 9 Payroll', 'Ash Thu 14 Design'];
const REQUESTS = `Room requests for next week

Sales: Elm, Monday at 10
Support: Oak, Tuesday at 9
Legal: Ash, Tuesday at 15
Research: Elm, Wednesday at 11 (withdrawn, do not book)
Marketing: Oak, Thursday at 13
Purchasing: Ash, Friday at 8
Training: Elm, Friday at 16
`;
const WANTED = [
  'Elm Mon 10 Sales',
  'Oak Tue 9 Support',
  'Ash Tue 15 Legal',
  'Oak Thu 13 Marketing',
  'Ash Fri 8 Purchasing',
  'Elm Fri 16 Training',
];

export async function legacyProgram(scope: TrialScope): Promise<Trial> {
  const options = (home: string): string[] => [...XTERM, '-e', 'bash', `${home}/${DATA}/room-book`];
  const desk = await Desk.furnish(scope, {
    files: {
      [NOTE]: REQUESTS,
      [`${DATA}/room-book`]: program,
      [`${DATA}/bookings`]: `${EARLIER.join('\n')}\n`,
      [`${DATA}/tries`]: '',
    },
    launchers: (home) => [{ name: 'Room Book', command: ['xterm', ...options(home)] }],
  });
  const updater = new Interruption(
    'Software Updater',
    'Updates are ready. Install them now? Open programs will be closed without saving.',
    'Install and restart',
  );
  const watcher = watch(desk.path(`${DATA}/tries`), () => {
    // The trial may end while the dialog is coming up.
    desk
      .text(`${DATA}/tries`)
      .then((tries) => (tries.length >= 3 ? updater.raise(desk) : undefined))
      .catch(() => undefined);
  });
  scope.defer(() => watcher.close());
  await desk.start('room requests.txt', 'mousepad', desk.path(NOTE));
  await desk.start('Room Book', 'xterm', ...options(desk.desktop.home));
  const lowered = (bookings: string[]): string[] => bookings.filter(Boolean).map((each) => each.toLowerCase());
  return {
    instruction: "Put next week's room requests from my note into Room Book, each under the name of its team.",
    check: async () =>
      desk.verdict(
        'Each request that stands is booked once.',
        updater.fault,
        differences(lowered([...EARLIER, ...WANTED]), lowered((await desk.text(`${DATA}/bookings`)).split('\n'))),
      ),
  };
}
