import type { ChildProcess } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AppWindow } from '../../src-main/ports/device';
import type { Stage } from './contract-stage';
import { root } from './desktop';

const script = path.join(root, 'tests/fixtures/contract/window.py');
const third = (index: number) => (window: AppWindow) => ({
  x: Math.round(window.bounds.x + window.bounds.width / 2),
  y: Math.round(window.bounds.y + (window.bounds.height * (2 * index + 1)) / 6),
});
const titled = (title: string) => (window: AppWindow) => window.title === title;

/** All of a stage but its device, for any Linux desktop: `spawn` starts a program that ends with that desktop. */
export function gtkWindows(desktop: {
  home: string;
  spawn(command: string, args: string[]): ChildProcess;
}): Omit<Stage, 'device' | 'stop'> {
  const file = path.join(desktop.home, '.contract.jsonl');
  writeFileSync(file, '');
  const received = (kind: string) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((report) => report.kind === kind)
      .map((report) => report.value);
  const count = (value: string) => received('pointer').filter((one) => one === value).length;

  const entries = path.join(desktop.home, '.local/share/applications');
  mkdirSync(entries, { recursive: true });
  writeFileSync(
    path.join(entries, 'contract-pad.desktop'),
    `[Desktop Entry]\nType=Application\nName=Contract Pad\nExec=/usr/bin/python3 "${script}" /dev/null Launched\n`,
  );

  desktop.spawn('/usr/bin/python3', [script, file, 'Contract ü谢']);
  return {
    isWindow: titled('Contract ü谢'),
    swatch: {
      at: third(0),
      rgb: [224, 112, 16],
      presses: () => ({ down: count('down'), up: count('up') }),
      scrolls: () => received('scroll'),
    },
    button: { name: 'Count', at: third(1), clicks: () => received('click').length },
    field: { name: 'Notes', at: third(2), text: () => received('text').at(-1) ?? '' },
    openOther() {
      desktop.spawn('/usr/bin/python3', [script, '/dev/null', 'Other']);
      return titled('Other');
    },
    app: { name: 'contract pad', isWindow: titled('Launched') },
  };
}
