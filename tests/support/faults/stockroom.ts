import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Desktop, root } from '../desktop';
import { isRunning } from '../processes';
import { until } from '../until';
import { processesOn } from '../x11';

/** A line of the application's file. `entry`, `stamp` and `drop` are what it stores, and outlive a crash. */
export interface Received {
  kind: 'shown' | 'caught up' | 'text' | 'ctrl' | 'over' | 'entry' | 'stamp' | 'drop';
  text: string;
  pid: number;
}

/** The job of every run: typing and a click, a chord, and a drag with a key held. Each stores one thing. */
export function jobFor(word: string) {
  const item = "{ role: 'textbox', name: 'Item' }";
  const typing = `type('${word}', { into: ${item} });`;
  const adding = "click({ role: 'button', name: 'Add' });";
  return [
    {
      goal: 'Enter the item',
      verb: 'click',
      kind: 'entry',
      text: word,
      code: typing + adding,
      rest: `if (read(${item}) === '') ${typing} ${adding}`,
    },
    { goal: 'Stamp it', verb: 'press', kind: 'stamp', text: 'approved', code: "focus('Stockroom'); press('ctrl+k');" },
    {
      goal: 'Shelve it',
      verb: 'drag',
      kind: 'drop',
      text: 'Shelf',
      code: "drag('Parcel', 'Shelf', { holding: 'shift' });",
    },
  ];
}

export type Stockroom = Awaited<ReturnType<typeof openStockroom>>;

/** Starts tests/fixtures/faults/stockroom.py with nothing stored, and installs it so that a script can start it again. */
export async function openStockroom(desktop: Desktop) {
  const script = path.join(root, 'tests/fixtures/faults/stockroom.py');
  const file = path.join(desktop.home, '.stockroom.jsonl');
  const applications = path.join(desktop.home, '.local/share/applications');
  mkdirSync(applications, { recursive: true });
  writeFileSync(
    path.join(applications, 'stockroom.desktop'),
    `[Desktop Entry]\nType=Application\nName=Stockroom\nExec=/usr/bin/python3 "${script}" "${file}"\n`,
  );
  writeFileSync(file, '');
  desktop.spawn('/usr/bin/python3', [script, file]);
  const received = (): Received[] => jsonLines(file);
  await until(() => received().length > 0);
  const pids = () => processesOn(desktop, script);
  const count = () => received().filter(({ kind }) => kind === 'caught up').length;
  return {
    received,
    pids,
    crash: () => kill(pids()),
    /** Resolves once it has dealt with all the input that the display has for it. */
    async catchUp() {
      for (const pid of pids()) {
        await until(() => received().some((one) => one.pid === pid));
        const before = count();
        process.kill(pid, 'SIGUSR1');
        await until(() => count() > before);
      }
    },
  };
}

/** Gives whether there was anything to kill, once it has gone. */
export async function kill(pids: number[]) {
  for (const pid of pids) process.kill(pid, 'SIGKILL');
  for (const pid of pids) await until(async () => !(await isRunning(pid)));
  return pids.length > 0;
}

/** The whole lines of a file that may still be growing. */
export function jsonLines(file: string) {
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}
